#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

namespace nablacl {

/// Where a process stands among those that share a job.
struct RankInfo {
  int rank = 0;
  int size = 1;
  int rank_on_node = 0;
  int ranks_on_node = 1;
  int cores = 0;  ///< the fewest that any rank has to itself; 0 if there is no telling
};

/// What a Communicator needs of a message-passing library. No call waits.
class Transport {
 public:
  class Request {
   public:
    virtual ~Request() = default;
    /// Also drives the transfer on.
    virtual bool IsDone() = 0;
  };
  using Pending = std::unique_ptr<Request>;

  /// `owner` keeps the arrays alive. A transfer that is abandoned may still touch them, and so never lets go of it.
  struct Message {
    std::shared_ptr<void> owner;
    const void* send = nullptr;
    void* receive = nullptr;
    std::size_t bytes = 0;  ///< to or from one rank; of any size
  };

  virtual ~Transport() = default;

  virtual RankInfo Info() const = 0;

  /// Both arrays hold a message for each other rank, in the order of the ranks.
  virtual Pending StartSwap(const Message& message) = 0;
  virtual Pending StartAllGather(const Message& message) = 0;
  /// From rank 0, in `receive`.
  virtual Pending StartBroadcast(const Message& message) = 0;
  virtual Pending StartSend(const Message& message, int to) = 0;
  virtual Pending StartReceive(const Message& message, int from) = 0;

  /// Leaves `notice` with all other ranks, apart from any other traffic.
  virtual Pending StartNotice(const std::string& notice) = 0;
  virtual std::optional<std::string> TakeNotice() = 0;
};

}  // namespace nablacl
