#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "nablacl/io/region.hpp"
#include "nablacl/solve/simulation.hpp"
#include "run/analysis/workbench.hpp"
#include "run/output/writer.hpp"
#include "spectral/runtime/point_array.hpp"

namespace nablacl::run {

/// Brings real scalars from the devices to rank 0's writer thread, in the run's precision.
class Downloader {
 public:
  /// Called on the writer thread with the numbers of `part` from point `first` on.
  using Sink = std::function<void(std::size_t part, std::size_t first, std::span<const unsigned char> bytes)>;

  Downloader(Workbench& bench, Writer& writer) : bench_(bench), transfers_(bench.backend), writer_(writer) {}

  /// Waits for the values, and hands them over in order, in pieces of whole slabs. Of an ensemble it takes the member
  /// with this index or else, if the region is the whole grid, all.
  void Collect(const Field& field, std::size_t part, const io::Region& region, const Sink& sink,
               std::optional<std::size_t> member = {});
  /// The same, after evaluating them.
  void Fetch(const std::vector<Expr>& parts, const io::Region& region, const Sink& sink,
             std::optional<std::size_t> member = {});
  /// The same, but on one rank large fields stay on the device, and the writer thread draws them through two small
  /// pinned arrays on a second queue, while the run goes on.
  void Stream(const std::vector<Expr>& parts, const io::Region& region, const Sink& sink);

 private:
  void Drain(const std::vector<Field>& fields, std::size_t first_part, const Sink& sink) const;

  Workbench& bench_;
  OpenclBackend transfers_;
  Writer& writer_;
  std::vector<Field> streamed_;  // apart from the workbench's, so that no other output waits for a snapshot
  Writer::Ticket streaming_ = 0;
  std::array<HostArray<unsigned char>, 2> pieces_;
};

}  // namespace nablacl::run
