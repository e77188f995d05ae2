#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "nablacl/io/region.hpp"
#include "nablacl/solve/simulation.hpp"
#include "run/output/writer.hpp"
#include "spectral/runtime/point_array.hpp"

namespace nablacl::run {

/// Brings real scalars from the devices to rank 0's writer thread, in the run's precision.
class Downloader {
 public:
  /// Called on the writer thread with the numbers of `part` from point `first` on.
  using Sink = std::function<void(std::size_t part, std::size_t first, std::span<const unsigned char> bytes)>;

  Downloader(const OpenclBackend& backend, Simulation& simulation, Precision precision, Communicator communicator,
             Writer& writer);

  /// Waits for the values, and hands them over in order, in pieces of whole slabs.
  void Fetch(const std::vector<Expr>& parts, const io::Region& region, const Sink& sink);
  /// The same, but on one rank large fields stay on the device, and the writer thread draws them through two small
  /// pinned arrays on a second queue, while the run goes on.
  void Stream(const std::vector<Expr>& parts, const io::Region& region, const Sink& sink);

 private:
  using Field = spectral::PointArray;

  /// Evaluates as many parts from `first` on as `pool` holds, after growing it towards `wanted` if memory allows.
  std::vector<Field> Evaluate(const std::vector<Expr>& parts, std::size_t first, const Grid& grid, std::size_t wanted,
                              std::vector<Field>& pool);
  void Collect(const Field& field, std::size_t part, const io::Region& region, const Sink& sink);
  void Drain(const std::vector<Field>& fields, std::size_t first_part, const Sink& sink) const;

  OpenclBackend backend_;
  OpenclBackend transfers_;
  Simulation& simulation_;
  Precision precision_;
  std::size_t real_bytes_;
  Communicator communicator_;
  Writer& writer_;
  // Apart, so that a picture never waits for a snapshot that is still being written.
  std::vector<Field> fetched_;
  std::vector<Field> streamed_;
  Writer::Ticket streaming_ = 0;
  std::array<HostArray<unsigned char>, 2> pieces_;
};

}  // namespace nablacl::run
