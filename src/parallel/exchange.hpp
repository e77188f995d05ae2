#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "nablacl/backend/opencl_backend.hpp"
#include "nablacl/parallel/communicator.hpp"

namespace nablacl::parallel {

/// The same part of each block of an array that holds one block for each rank. All are in bytes.
struct Parcel {
  std::size_t offset = 0;  ///< of its part of the first block
  std::size_t run_bytes = 0;
  std::size_t runs = 1;
  std::size_t run_stride = 0;
  std::size_t block_bytes = 0;  ///< a multiple of `run_stride`

  std::size_t Bytes() const { return run_bytes * runs; }
};

/// That array. It may lie in several buffers, each but the last of `piece_bytes`: a multiple of the `run_stride`.
struct Blocks {
  std::vector<cl::Buffer> pieces;
  std::size_t piece_bytes = 0;
};

/// All-to-all exchanges in place on the device: block s of rank r changes places with block r of rank s, and a rank's
/// own block does not move. Parcels pass through pinned memory on queues of their own, while kernels run.
/// OpenCL forbids a queue to change a buffer, even in part, while another uses it. So only the backend's queue touches
/// the blocks: it packs each parcel into a device buffer of its own, which the queues hand to each other through
/// events.
class Exchange {
 public:
  Exchange(const OpenclBackend& backend, Communicator communicator)
      : Exchange(backend, std::move(communicator), backend.Info().type == DeviceType::kCpu) {}
  /// If the device `shares_cores` with the host, copies cannot overlap kernels, and polling would take time from both.
  Exchange(const OpenclBackend& backend, Communicator communicator, bool shares_cores);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange();

  /// Sends the parcel as the work now on the backend's queue will leave it. It does not wait.
  void Start(Blocks blocks, const Parcel& parcel);
  void Start(const cl::Buffer& buffer, const Parcel& parcel) { Start(Blocks{{buffer}}, parcel); }
  /// Waits for all but the last `left` parcels. Work that is queued afterwards finds them in place.
  void Finish(std::size_t left = 0);

 private:
  struct Staging {
    HostArray<unsigned char> outgoing, incoming;
    DeviceMemory packed;  ///< without it, the backend's queue copies straight to and from the host
    cl::Event copied;     ///< the last copy to or from the host
  };
  struct Transfer {
    Blocks blocks;
    Parcel parcel;
    std::shared_ptr<Staging> staging;
    Transport::Pending request;  ///< once the parcel is on the host
  };

  std::shared_ptr<Staging> TakeStaging(std::size_t bytes);
  /// On the backend's queue: between the blocks and the packed buffer, or the host.
  void CopyBlocks(const Transfer& transfer, bool outwards) const;
  /// On a queue of its own: between the packed buffer and the host.
  void CopyPacked(const Transfer& transfer, bool outwards) const;
  /// Posts the parcels that have reached the host, in order, and tells whether the oldest has arrived.
  bool Progress();

  OpenclBackend backend_;
  bool shares_cores_;
  OpenclBackend downloads_, uploads_;
  Communicator communicator_;
  std::deque<Transfer> transfers_;
  std::vector<std::shared_ptr<Staging>> idle_;
};

}  // namespace nablacl::parallel
