#include "expr/graph/values.hpp"

#include <algorithm>
#include <atomic>

namespace nablacl::expr {

void Values::Set(int parameter, std::span<const double> numbers) {
  static std::atomic<std::uint64_t> revisions = 0;
  if (parameter >= std::ssize(own_)) own_.resize(parameter + 1);
  const Entry& before = Find(parameter);
  own_[parameter].revision = std::ranges::equal(before.numbers, numbers) ? before.revision : ++revisions;
  own_[parameter].numbers.assign(numbers.begin(), numbers.end());
}

}  // namespace nablacl::expr
