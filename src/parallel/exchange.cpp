#include "parallel/exchange.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace nablacl::parallel {
namespace {

const char* LabelOf(bool outwards) { return outwards ? "to other ranks" : "from other ranks"; }

bool HasFinished(const cl::Event& event) {
  cl_int status = CL_QUEUED;
  CheckOpencl(event.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &status), "asking for the state of a transfer");
  if (status < 0) CheckOpencl(status, "the work before an exchange");
  return status == CL_COMPLETE;
}

/// A box of one piece, and its place in the packed parcel. Its axes count bytes, runs and blocks.
struct Box {
  std::size_t piece;
  std::array<std::size_t, 3> in_piece, in_packed, extent;
  std::size_t block_pitch = 0;  // if it spans several
};

/// They cover the parcel in all blocks but the rank's own.
std::vector<Box> BoxesOf(const Blocks& blocks, const Parcel& parcel, std::size_t rank, std::size_t ranks) {
  const std::size_t byte = parcel.offset % parcel.run_stride, first_run = parcel.offset / parcel.run_stride;
  std::vector<Box> boxes;
  if (blocks.pieces.size() == 1 && parcel.offset < parcel.block_bytes) {
    if (rank > 0)
      boxes.push_back({0, {byte, first_run, 0}, {}, {parcel.run_bytes, parcel.runs, rank}, parcel.block_bytes});
    if (rank + 1 < ranks)
      boxes.push_back({0,
                       {byte, first_run, rank + 1},
                       {0, 0, rank},
                       {parcel.run_bytes, parcel.runs, ranks - rank - 1},
                       parcel.block_bytes});
    return boxes;
  }
  const std::size_t piece_runs = blocks.pieces.size() == 1 ? SIZE_MAX : blocks.piece_bytes / parcel.run_stride;
  std::size_t packed = 0;
  for (std::size_t block = 0; block < ranks; ++block) {
    const std::size_t first = first_run + block * (parcel.block_bytes / parcel.run_stride);
    for (std::size_t run = first; block != rank && run < first + parcel.runs;) {
      const std::size_t count = std::min(first + parcel.runs - run, piece_runs - run % piece_runs);
      boxes.push_back({run / piece_runs, {byte, run % piece_runs, 0}, {0, packed, 0}, {parcel.run_bytes, count, 1}});
      run += count;
      packed += count;
    }
  }
  return boxes;
}

}  // namespace

Exchange::Exchange(const OpenclBackend& backend, Communicator communicator, bool shares_cores)
    : backend_(backend),
      shares_cores_(shares_cores),
      downloads_(shares_cores_ ? backend : backend.OnQueue(LabelOf(true))),
      uploads_(shares_cores_ ? backend : backend.OnQueue(LabelOf(false))),
      communicator_(std::move(communicator)) {}

// The device may still be using the pinned arrays.
Exchange::~Exchange() {
  clFinish(backend_.Queue()());
  clFinish(downloads_.Queue()());
  clFinish(uploads_.Queue()());
}

void Exchange::CopyBlocks(const Transfer& transfer, bool outwards) const {
  Staging& staging = *transfer.staging;
  cl_command_queue queue = backend_.Queue()();
  cl_mem packed = staging.packed();
  const std::size_t pitch = transfer.parcel.run_stride;
  for (const Box& box : BoxesOf(transfer.blocks, transfer.parcel, communicator_.Rank(), communicator_.Size())) {
    cl_mem piece = transfer.blocks.pieces.at(box.piece)();
    const std::size_t *in_piece = box.in_piece.data(), *in_packed = box.in_packed.data(), *extent = box.extent.data();
    const std::size_t block_pitch = box.block_pitch;
    cl::Event event;
    cl_int status = CL_SUCCESS;
    if (packed != nullptr && outwards) {
      status = clEnqueueCopyBufferRect(queue, piece, packed, in_piece, in_packed, extent, pitch, block_pitch, 0, 0, 0,
                                       nullptr, &event());
    } else if (packed != nullptr) {
      status = clEnqueueCopyBufferRect(queue, packed, piece, in_packed, in_piece, extent, 0, 0, pitch, block_pitch, 0,
                                       nullptr, &event());
    } else if (outwards) {
      status = clEnqueueReadBufferRect(queue, piece, CL_FALSE, in_piece, in_packed, extent, pitch, block_pitch, 0, 0,
                                       staging.outgoing.data(), 0, nullptr, &event());
    } else {
      status = clEnqueueWriteBufferRect(queue, piece, CL_FALSE, in_piece, in_packed, extent, pitch, block_pitch, 0, 0,
                                        staging.incoming.data(), 0, nullptr, &event());
    }
    CheckOpencl(status, "copying a parcel for other ranks");
    backend_.Record(packed != nullptr ? "packing for other ranks" : LabelOf(outwards), event);
    if (packed == nullptr) staging.copied = event;
  }
  CheckOpencl(clFlush(queue), "starting a copy for other ranks");
}

void Exchange::CopyPacked(const Transfer& transfer, bool outwards) const {
  Staging& staging = *transfer.staging;
  const OpenclBackend& queue = outwards ? downloads_ : uploads_;
  const auto enqueue = [&](const auto& copy, void* host) {
    cl::Event event;
    CheckOpencl(copy(queue.Queue()(), staging.packed(), CL_FALSE, 0,
                     transfer.parcel.Bytes() * (communicator_.Size() - 1), host, 0, nullptr, &event()),
                "copying a parcel for other ranks");
    return event;
  };
  staging.copied = outwards ? enqueue(clEnqueueReadBuffer, staging.outgoing.data())
                            : enqueue(clEnqueueWriteBuffer, staging.incoming.data());
  queue.Record(LabelOf(outwards), staging.copied);
  CheckOpencl(clFlush(queue.Queue()()), "starting a copy for other ranks");
}

std::shared_ptr<Exchange::Staging> Exchange::TakeStaging(std::size_t bytes) {
  std::shared_ptr<Staging> staging = idle_.empty() ? std::make_shared<Staging>() : std::move(idle_.back());
  if (!idle_.empty()) idle_.pop_back();
  if (staging->outgoing.size() >= bytes) return staging;
  if (staging->copied() != nullptr) CheckOpencl(staging->copied.wait(), "copying a parcel from other ranks");
  *staging = {};
  *staging = {backend_.CreatePinned<unsigned char>(bytes), backend_.CreatePinned<unsigned char>(bytes)};
  // On a device that is nearly full, the run's own arrays come first, and the copies wait their turn among the kernels.
  const bool has_room = bytes <= backend_.Info().max_allocation_bytes &&
                        backend_.MemoryInUse() + bytes <= backend_.MemoryLimit() / 10 * 9;
  if (!shares_cores_ && has_room) staging->packed = backend_.Allocate("parcels for other ranks", bytes);
  return staging;
}

void Exchange::Start(Blocks blocks, const Parcel& parcel) {
  if (communicator_.Size() == 1) return;
  std::shared_ptr<Staging> staging = TakeStaging(parcel.Bytes() * (communicator_.Size() - 1));
  const Transfer& transfer = transfers_.emplace_back(Transfer{std::move(blocks), parcel, std::move(staging)});
  // The backend's queue has waited for every upload, so the staging's last parcel has left it by then.
  CopyBlocks(transfer, true);
  if (transfer.staging->packed() == nullptr) return;
  downloads_.WaitFor(backend_.Marker());
  CopyPacked(transfer, true);
}

bool Exchange::Progress() {
  for (Transfer& transfer : transfers_) {
    if (transfer.request) continue;
    const Staging& staging = *transfer.staging;
    if (!HasFinished(staging.copied)) break;
    transfer.request = communicator_.GetTransport().StartSwap(
        {transfer.staging, staging.outgoing.data(), staging.incoming.data(), transfer.parcel.Bytes()});
  }
  return transfers_.front().request && transfers_.front().request->IsDone();
}

void Exchange::Finish(std::size_t left) {
  if (shares_cores_) backend_.Finish();
  for (; transfers_.size() > left; transfers_.pop_front()) {
    CheckOpencl(clFlush(backend_.Queue()()), "starting the work beside an exchange");
    communicator_.Await([&] { return Progress(); });
    const Transfer& transfer = transfers_.front();
    if (transfer.staging->packed() != nullptr) {
      uploads_.WaitFor(transfer.staging->copied);
      CopyPacked(transfer, false);
      backend_.WaitFor(transfer.staging->copied);
    }
    CopyBlocks(transfer, false);
    idle_.push_back(transfer.staging);
  }
}

}  // namespace nablacl::parallel
