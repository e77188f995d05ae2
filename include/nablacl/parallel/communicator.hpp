#pragma once

#include <cstddef>
#include <cstring>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "nablacl/parallel/transport.hpp"

namespace nablacl {

/// A run of indices along one axis.
struct Slab {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// The processes that share a job; MpiCommunicator() makes one. This is a handle, for use from one thread. Every rank
/// makes the same calls in the same order, apart from Send, Receive and Fail.
class Communicator {
 public:
  /// This process alone, which needs no MPI.
  Communicator() = default;
  explicit Communicator(std::shared_ptr<Transport> transport);

  int Rank() const { return info_.rank; }
  int Size() const { return info_.size; }
  const RankInfo& Info() const { return info_; }
  /// Whether there are several ranks, all on one machine and able to share its memory.
  bool SharesMemory() const { return shares_memory_; }

  /// Each rank in turn takes this many of `extent` indices, so the last ones may get fewer, or none.
  std::size_t ShareOf(std::size_t extent) const { return (extent + Size() - 1) / Size(); }
  Slab SlabOf(std::size_t extent, int rank) const;
  Slab SlabOf(std::size_t extent) const { return SlabOf(extent, Rank()); }

  /// The values of all ranks, one after another. Each gives as many.
  template <class T>
  std::vector<T> AllGather(const std::vector<T>& own) const {
    static_assert(std::is_trivially_copyable_v<T>);
    const Bytes bytes = AllGatherBytes(own.data(), own.size() * sizeof(T));
    std::vector<T> all(own.size() * Size());
    if (!all.empty()) std::memcpy(all.data(), bytes.data(), bytes.size());
    return all;
  }
  /// Joins the ranks' values, element by element and in the order of the ranks, so that all get the same bits.
  std::vector<double> Join(const std::vector<double>& own,
                           const std::function<double(std::size_t index, double a, double b)>& join) const;
  void Barrier() const { AllGather(std::vector<char>(1)); }
  /// The text that rank 0 gives.
  std::string Broadcast(std::string text) const;

  using Bytes = std::vector<unsigned char>;
  /// Returns once `to` is receiving.
  void Send(Bytes bytes, int to) const;
  Bytes Receive(std::size_t bytes, int from) const;

  /// Tells the other ranks that this one gives up. Whichever then waits for it throws an Error or an InputError with
  /// this message, in place of hanging. The communicator is of no further use.
  void Fail(const std::exception& error) const;

  /// Polls until `is_done`, or until another rank has failed.
  void Await(const std::function<bool()>& is_done) const;
  Transport& GetTransport() const { return *transport_; }

 private:
  Bytes AllGatherBytes(const void* own, std::size_t bytes) const;
  void Await(const Transport::Pending& request) const;

  std::shared_ptr<Transport> transport_;
  RankInfo info_;
  bool shares_memory_ = false;
  std::shared_ptr<bool> has_failed_;
};

}  // namespace nablacl
