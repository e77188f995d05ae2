#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace nablacl::expr {

/// A number for each parameter of a graph, by the parameter's index. The time and the step are parameters too.
///
/// A problem has one set, with the values that it states. Each simulation has another, for its clock and for what it
/// sets itself, and takes all else from the problem's.
///
/// In an ensemble, a parameter may have a number for each member. Get() gives that of the member in hand, which is the
/// first outside ForMembers(). So code that reasons about one run serves each member in turn.
class Values {
 public:
  explicit Values(std::size_t members = 1) : members_(members) {}
  /// `fallback` must outlive this.
  explicit Values(const Values* fallback) : fallback_(fallback), members_(fallback->members_) {}

  std::size_t Members() const { return members_; }

  /// 0 if it was never set.
  double Get(int parameter) const {
    const std::vector<double>& numbers = Find(parameter).numbers;
    return numbers[numbers.size() == 1 ? 0 : member_];
  }
  /// Changes whenever one of the parameter's numbers does.
  std::uint64_t Revision(int parameter) const { return Find(parameter).revision; }

  /// One number for all members, or one for each.
  void Set(int parameter, std::span<const double> numbers);
  void Set(int parameter, double number) { Set(parameter, {&number, 1}); }

  /// Calls `visit(member)` with each of `count` members in hand, from `first` on.
  template <class Visit>
  void ForMembers(std::size_t first, std::size_t count, const Visit& visit) const {
    struct Restore {
      ~Restore() { place = before; }
      std::size_t &place, before;
    } const restore{member_, member_};
    for (member_ = first; member_ < first + count; ++member_) visit(std::size_t{member_});
  }
  template <class Visit>
  void ForMembers(const Visit& visit) const {
    ForMembers(0, members_, visit);
  }

 private:
  struct Entry {
    std::vector<double> numbers;
    std::uint64_t revision = 0;
  };
  const Entry& Find(int parameter) const {
    if (parameter < std::ssize(own_) && !own_[parameter].numbers.empty()) return own_[parameter];
    static const Entry unset{{0}};
    return fallback_ != nullptr ? fallback_->Find(parameter) : unset;
  }

  const Values* fallback_ = nullptr;
  std::size_t members_;
  mutable std::size_t member_ = 0;
  std::vector<Entry> own_;
};

}  // namespace nablacl::expr
