#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "nablacl/backend/buffer.hpp"
#include "nablacl/backend/device_info.hpp"

namespace nablacl::detail {

/// Counts device memory by name. Drivers allocate lazily and fail late, so the limits are enforced here.
class MemoryLedger : public std::enable_shared_from_this<MemoryLedger> {
 public:
  MemoryLedger(const DeviceInfo& device, std::size_t limit_bytes)
      : device_name_(device.name), buffer_limit_(device.max_allocation_bytes), limit_(limit_bytes) {}

  /// Books the bytes until the result dies. Throws an OutOfMemoryError if they do not fit, unless they exist already.
  std::shared_ptr<const Allocation> Book(const std::string& name, std::size_t bytes, cl_context context,
                                         bool exists = false);
  /// Throws an OutOfMemoryError that shows the account if `status` says that memory ran out, else as CheckOpencl.
  void Check(cl_int status, std::string_view action) const;

  std::size_t InUse() const;
  std::size_t Peak() const;
  std::size_t Limit() const { return limit_; }
  std::vector<MemoryEntry> Entries() const;
  std::string Table() const;

 private:
  friend Allocation;

  const std::string device_name_;
  const std::size_t buffer_limit_;
  const std::size_t limit_;
  mutable std::recursive_mutex mutex_;
  std::map<std::string, MemoryEntry> entries_;
  std::size_t in_use_ = 0;
  std::size_t peak_ = 0;
};

struct Allocation {
  std::shared_ptr<MemoryLedger> ledger;
  std::string name;
  std::size_t bytes;
  cl_context context;

  ~Allocation();
};

}  // namespace nablacl::detail
