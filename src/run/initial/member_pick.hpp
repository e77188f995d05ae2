#pragma once

#include <map>

#include "nablacl/io/array_file.hpp"
#include "nablacl/run/settings.hpp"

namespace nablacl::run {

/// Takes one time and one member from files that hold several, for the members of a turn one after another.
class MemberPick {
 public:
  /// `turn` is empty without an ensemble.
  MemberPick(const FieldFile& file, Slab turn) : file_(file), turn_(turn), member_(turn.first) {}

  /// Goes on to the next member. It is false after the last, or if the files are the same for all.
  bool Next() { return differs_ && !file_.member && ++member_ < turn_.first + turn_.count; }

  /// With the member's number in place of {member} or {member:04}. A run's folder stands for its checkpoint.
  std::vector<io::Path> Paths();
  /// Where the member lies among those that a file holds: `numbers` or, if it has none, the first `count`.
  std::size_t IndexAmong(const std::vector<double>& numbers, std::size_t count);
  /// Drops the axes of the time and the member from an array, and from the user's names for its axes. `key` tells the
  /// array from others, since each is read once for all members. Of a series that a run wrote, the last time is the
  /// default.
  io::StoredArray From(io::StoredArray array, const std::string& key, std::vector<std::string>& names, bool is_series);

 private:
  std::size_t Member();

  const FieldFile& file_;
  Slab turn_;
  std::size_t member_;
  bool differs_ = false;
  struct Held {
    std::vector<double> values;
    std::size_t first = 0;  // along the member's axis
    std::vector<std::size_t> shape;
  };
  std::map<std::string, Held> held_;
};

/// Where a time lies among those of a series; by default it is the last. Throws InputError if it is none of them.
std::size_t IndexOfTime(const std::vector<double>& times, std::optional<double> time);

}  // namespace nablacl::run
