#include "parallel/exchange.hpp"

#include <array>
#include <utility>

namespace nablacl::parallel {
namespace {

bool HasFinished(const cl::Event& event) {
  cl_int status = CL_QUEUED;
  CheckOpencl(event.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &status), "asking for the state of a transfer");
  if (status < 0) CheckOpencl(status, "the work before an exchange");
  return status == CL_COMPLETE;
}

}  // namespace

Exchange::Exchange(const OpenclBackend& backend, Communicator communicator, bool shares_cores)
    : backend_(backend),
      shares_cores_(shares_cores),
      downloads_(shares_cores_ ? backend : backend.OnQueue("to other ranks")),
      uploads_(shares_cores_ ? backend : backend.OnQueue("from other ranks")),
      communicator_(std::move(communicator)) {}

// The device may still be using the pinned arrays.
Exchange::~Exchange() {
  clFinish(downloads_.Queue()());
  clFinish(uploads_.Queue()());
}

void Exchange::Copy(const Transfer& transfer, bool to_host) const {
  const OpenclBackend& queue = to_host ? downloads_ : uploads_;
  const Parcel& parcel = transfer.parcel;
  Staging& staging = *transfer.staging;
  const std::size_t rank = communicator_.Rank(), size = communicator_.Size();
  for (const auto& [first, end] : {std::pair<std::size_t, std::size_t>(0, rank), {rank + 1, size}}) {
    if (first == end) continue;
    const std::array on_device = {parcel.offset % parcel.run_stride, parcel.offset / parcel.run_stride, first};
    const std::array<std::size_t, 3> on_host = {0, 0, first == 0 ? 0 : first - 1};
    const std::array region = {parcel.run_bytes, parcel.runs, end - first};
    const auto enqueue = [&](const auto& copy, void* host) {
      cl_event event = nullptr;
      CheckOpencl(copy(queue.Queue()(), transfer.buffer(), CL_FALSE, on_device.data(), on_host.data(), region.data(),
                       parcel.run_stride, parcel.block_bytes, 0, 0, host, 0, nullptr, &event),
                  "copying a parcel for other ranks");
      staging.copied = cl::Event(event);
    };
    to_host ? enqueue(clEnqueueReadBufferRect, staging.outgoing.data())
            : enqueue(clEnqueueWriteBufferRect, staging.incoming.data());
    queue.Record(to_host ? "to other ranks" : "from other ranks", staging.copied);
  }
  CheckOpencl(clFlush(queue.Queue()()), "starting a copy for other ranks");
}

void Exchange::Start(const cl::Buffer& buffer, const Parcel& parcel) {
  if (communicator_.Size() == 1) return;
  std::shared_ptr<Staging> staging = idle_.empty() ? std::make_shared<Staging>() : std::move(idle_.back());
  if (!idle_.empty()) idle_.pop_back();
  if (const std::size_t bytes = parcel.Bytes() * (communicator_.Size() - 1); staging->outgoing.size() < bytes) {
    uploads_.Finish();
    *staging = {};
    *staging = {backend_.CreatePinned<unsigned char>(bytes), backend_.CreatePinned<unsigned char>(bytes)};
  }
  // The backend's queue waits for every upload, so this also waits until the staging's last parcel has left it.
  if (!shares_cores_) downloads_.WaitFor(backend_.Marker());
  Copy(transfers_.emplace_back(Transfer{buffer, parcel, std::move(staging)}), true);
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
    Copy(transfers_.front(), false);
    if (!shares_cores_) backend_.WaitFor(transfers_.front().staging->copied);
    idle_.push_back(transfers_.front().staging);
  }
}

}  // namespace nablacl::parallel
