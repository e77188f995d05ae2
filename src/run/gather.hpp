#pragma once

#include <complex>
#include <functional>
#include <memory>
#include <vector>

#include "nablacl/io/checkpoint.hpp"
#include "nablacl/parallel/communicator.hpp"

// Checkpoints between their one file and the ranks' shares of the modes.
namespace nablacl::run {

/// On rank 0, calls `take` with all ranks' modes, a few slabs at a time; `first` counts modes.
void GatherModes(const Communicator& communicator, Spectrum own,
                 const std::function<void(std::size_t first, std::vector<std::complex<double>> values)>& take);

/// Rank 0 verifies the file for all.
std::unique_ptr<io::CheckpointReader> OpenOnAllRanks(const Communicator& communicator, const io::Path& checkpoint);

}  // namespace nablacl::run
