#pragma once

#include <optional>
#include <vector>

namespace nablacl::expr {

/// A number for each parameter of a graph, by the parameter's index. The time and the step are parameters too.
///
/// A problem has one set, with the values that it states. Each simulation has another, for its clock and for what it
/// sets itself, and takes all else from the problem's.
class Values {
 public:
  /// `fallback` must outlive this.
  explicit Values(const Values* fallback = nullptr) : fallback_(fallback) {}

  /// 0 if it was never set.
  double Get(int parameter) const {
    if (parameter < std::ssize(own_) && own_[parameter]) return *own_[parameter];
    return fallback_ != nullptr ? fallback_->Get(parameter) : 0;
  }

  void Set(int parameter, double value) {
    if (parameter >= std::ssize(own_)) own_.resize(parameter + 1);
    own_[parameter] = value;
  }

 private:
  const Values* fallback_;
  std::vector<std::optional<double>> own_;
};

}  // namespace nablacl::expr
