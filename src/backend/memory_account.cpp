#include "backend/memory_account.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "nablacl/backend/errors.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::detail {
namespace {

std::string SizeText(std::size_t bytes) { return FormatBytes(static_cast<double>(bytes)); }

}  // namespace

std::shared_ptr<const Allocation> MemoryLedger::Book(const std::string& name, std::size_t bytes, cl_context context,
                                                     bool exists) {
  const std::scoped_lock lock(mutex_);
  const std::size_t free = limit_ - std::min(limit_, in_use_);
  if (!exists && (bytes > free || bytes > buffer_limit_)) {
    const std::string cause = bytes > free ? fmt::format("only {} are free", SizeText(free))
                                           : fmt::format("one buffer may hold at most {}", SizeText(buffer_limit_));
    throw OutOfMemoryError(fmt::format("out of memory on '{}': '{}' needs {}, but {}\n{}", device_name_, name,
                                       SizeText(bytes), cause, Table()));
  }
  MemoryEntry& entry = entries_[name];
  entry = {name, entry.bytes + bytes, entry.count + 1};
  in_use_ += bytes;
  peak_ = std::max(peak_, in_use_);
  return std::shared_ptr<const Allocation>(new Allocation{shared_from_this(), name, bytes, context});
}

Allocation::~Allocation() {
  const std::scoped_lock lock(ledger->mutex_);
  const auto entry = ledger->entries_.find(name);
  ledger->in_use_ -= bytes;
  entry->second.bytes -= bytes;
  if (--entry->second.count == 0) ledger->entries_.erase(entry);
}

void MemoryLedger::Check(cl_int status, std::string_view action) const {
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY) {
    throw OutOfMemoryError(fmt::format("out of memory on '{}' while {}; another program may hold part of it\n{}",
                                       device_name_, action, Table()));
  }
  CheckOpencl(status, action);
}

std::size_t MemoryLedger::InUse() const {
  const std::scoped_lock lock(mutex_);
  return in_use_;
}

std::size_t MemoryLedger::Peak() const {
  const std::scoped_lock lock(mutex_);
  return peak_;
}

std::vector<MemoryEntry> MemoryLedger::Entries() const {
  const std::scoped_lock lock(mutex_);
  std::vector<MemoryEntry> entries;
  for (const auto& [name, entry] : entries_) entries.push_back(entry);
  std::ranges::stable_sort(entries, std::greater(), &MemoryEntry::bytes);
  return entries;
}

std::string MemoryLedger::Table() const {
  constexpr std::size_t kMostRows = 20;
  const std::scoped_lock lock(mutex_);
  std::string table =
      fmt::format("{} of {} in use, {} at the peak", SizeText(in_use_), SizeText(limit_), SizeText(peak_));
  std::size_t rows = 0;
  for (const auto& [name, bytes, count] : Entries()) {
    if (rows++ == kMostRows) return table + fmt::format("\n  and {} smaller ones", entries_.size() - kMostRows);
    table += fmt::format("\n{:>13}  {}{}", SizeText(bytes), name, count > 1 ? fmt::format(" ({} buffers)", count) : "");
  }
  return table;
}

}  // namespace nablacl::detail
