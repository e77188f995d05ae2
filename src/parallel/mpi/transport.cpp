#include "nablacl/parallel/mpi.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <utility>

#include "nablacl/core/error.hpp"

// An error inside MPI ends the job, so no status is checked.
namespace nablacl {
namespace {

/// One element of any number of bytes, since MPI counts in int. MPI keeps the type for as long as a transfer uses it.
class Blob {
 public:
  explicit Blob(std::size_t bytes) {
    constexpr int kBlockBytes = 1 << 30;
    std::array<MPI_Datatype, 2> types = {MPI_DATATYPE_NULL, MPI_BYTE};
    MPI_Type_contiguous(kBlockBytes, MPI_BYTE, types.data());
    const std::array counts = {static_cast<int>(bytes / kBlockBytes), static_cast<int>(bytes % kBlockBytes)};
    const std::array<MPI_Aint, 2> places = {0, static_cast<MPI_Aint>(bytes - counts[1])};
    MPI_Type_create_struct(2, counts.data(), places.data(), types.data(), &type_);
    MPI_Type_commit(&type_);
    MPI_Type_free(types.data());
  }
  Blob(const Blob&) = delete;
  Blob& operator=(const Blob&) = delete;
  ~Blob() { MPI_Type_free(&type_); }

  operator MPI_Datatype() const { return type_; }  // NOLINT(google-explicit-constructor)

 private:
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
};

class MpiRequests : public Transport::Request {
 public:
  explicit MpiRequests(std::shared_ptr<void> owner) : owner_(new std::shared_ptr<void>(std::move(owner))) {}
  // MPI cannot cancel a collective, and may go on using its arrays.
  ~MpiRequests() override {
    if (is_done_ != 0) delete owner_;
  }

  MPI_Request* Add() { return &requests_.emplace_back(MPI_REQUEST_NULL); }

  bool IsDone() override {
    MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &is_done_, MPI_STATUSES_IGNORE);
    return is_done_ != 0;
  }

 private:
  std::shared_ptr<void>* owner_;
  std::vector<MPI_Request> requests_;
  int is_done_ = 0;
};

/// The cores that this rank may run on, shared out among the ranks of its node that may too.
int OwnCores(MPI_Comm node, int ranks) {
  cpu_set_t own{};
  sched_getaffinity(0, sizeof(own), &own);
  std::vector<cpu_set_t> all(ranks);
  MPI_Allgather(&own, sizeof(own), MPI_BYTE, all.data(), sizeof(own), MPI_BYTE, node);
  const auto sharers = std::ranges::count_if(all, [&](cpu_set_t other) {
    CPU_AND(&other, &other, &own);
    return CPU_COUNT(&other) > 0;
  });
  return sharers == 0 ? 0 : std::max(CPU_COUNT(&own) / static_cast<int>(sharers), 1);
}

class MpiTransport : public Transport {
 public:
  explicit MpiTransport(MPI_Comm comm) {
    for (MPI_Comm* copy : {&comm_, &notices_}) {
      MPI_Comm_dup(comm, copy);
      MPI_Comm_set_errhandler(*copy, MPI_ERRORS_ARE_FATAL);
    }
    MPI_Comm_rank(comm_, &info_.rank);
    MPI_Comm_size(comm_, &info_.size);
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(comm_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &info_.rank_on_node);
    MPI_Comm_size(node, &info_.ranks_on_node);
    const int cores = OwnCores(node, info_.ranks_on_node);
    MPI_Allreduce(&cores, &info_.cores, 1, MPI_INT, MPI_MIN, comm_);
    MPI_Comm_free(&node);
    for (int rank = 0; rank < info_.size; ++rank) {
      counts_.push_back(rank == info_.rank ? 0 : 1);
      places_.push_back(rank > info_.rank ? rank - 1 : rank);
    }
  }

  ~MpiTransport() override {
    int is_finalized = 0;
    MPI_Finalized(&is_finalized);
    if (is_finalized != 0) return;
    MPI_Comm_free(&comm_);
    MPI_Comm_free(&notices_);
  }

  RankInfo Info() const override { return info_; }

  Pending StartSwap(const Message& m) override {
    return Start(m, [&](MPI_Datatype blob, MPI_Request* request) {
      MPI_Ialltoallv(m.send, counts_.data(), places_.data(), blob, m.receive, counts_.data(), places_.data(), blob,
                     comm_, request);
    });
  }
  Pending StartAllGather(const Message& m) override {
    return Start(m, [&](MPI_Datatype blob, MPI_Request* request) {
      MPI_Iallgather(m.send, 1, blob, m.receive, 1, blob, comm_, request);
    });
  }
  Pending StartBroadcast(const Message& m) override {
    return Start(m,
                 [&](MPI_Datatype blob, MPI_Request* request) { MPI_Ibcast(m.receive, 1, blob, 0, comm_, request); });
  }
  Pending StartSend(const Message& m, int to) override {
    return Start(m,
                 [&](MPI_Datatype blob, MPI_Request* request) { MPI_Issend(m.send, 1, blob, to, 0, comm_, request); });
  }
  Pending StartReceive(const Message& m, int from) override {
    return Start(
        m, [&](MPI_Datatype blob, MPI_Request* request) { MPI_Irecv(m.receive, 1, blob, from, 0, comm_, request); });
  }

  Pending StartNotice(const std::string& notice) override {
    // So short a message goes out whether or not anyone is receiving.
    constexpr std::size_t kLongestNotice = 3000;
    const auto text = std::make_shared<std::string>(notice.substr(0, kLongestNotice));
    auto requests = std::make_unique<MpiRequests>(text);
    for (int rank = 0; rank < info_.size; ++rank) {
      if (rank != info_.rank)
        MPI_Isend(text->data(), static_cast<int>(text->size()), MPI_CHAR, rank, 0, notices_, requests->Add());
    }
    return requests;
  }

  std::optional<std::string> TakeNotice() override {
    int is_there = 0, length = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, notices_, &is_there, &status);
    if (is_there == 0) return std::nullopt;
    MPI_Get_count(&status, MPI_CHAR, &length);
    std::string notice(length, '\0');
    MPI_Recv(notice.data(), length, MPI_CHAR, status.MPI_SOURCE, 0, notices_, MPI_STATUS_IGNORE);
    return notice;
  }

 private:
  static Pending Start(const Message& message, const std::function<void(MPI_Datatype, MPI_Request*)>& call) {
    auto requests = std::make_unique<MpiRequests>(message.owner);
    call(Blob(message.bytes), requests->Add());
    return requests;
  }

  MPI_Comm comm_ = MPI_COMM_NULL;
  MPI_Comm notices_ = MPI_COMM_NULL;
  RankInfo info_;
  std::vector<int> counts_, places_;  // of a swap, in messages
};

}  // namespace

Communicator MpiCommunicator(MPI_Comm comm) {
  int is_initialized = 0;
  MPI_Initialized(&is_initialized);
  if (is_initialized == 0) throw InputError("call MPI_Init before MpiCommunicator");
  if (comm == MPI_COMM_NULL) throw InputError("the communicator is MPI_COMM_NULL");
  return Communicator(std::make_shared<MpiTransport>(comm));
}

}  // namespace nablacl
