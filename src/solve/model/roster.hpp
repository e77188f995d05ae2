#pragma once

#include <string>
#include <vector>

#include "nablacl/solve/problem.hpp"
#include "nablacl/solve/stepping.hpp"

namespace nablacl::solve {

/// Which members of an ensemble are still running. They are indexed from 0, and shown with their own numbers.
class Roster {
 public:
  explicit Roster(const ProblemOptions& options)
      : is_ensemble_(options.members > 0), first_(options.first_member), is_live_(std::max(options.members, 1UZ), 1) {}

  /// Whether a blow-up stops only its member. Otherwise it is an error.
  bool IsEnsemble() const { return is_ensemble_; }
  bool IsLive(std::size_t member) const { return is_live_[member] != 0; }
  const std::vector<StoppedMember>& Stopped() const { return stopped_; }
  /// For messages: " of member 3", or nothing for a single run.
  std::string Of(std::size_t member) const {
    return is_ensemble_ ? " of member " + std::to_string(first_ + member) : "";
  }

  void Stop(std::size_t member, double time, std::string cause) {
    is_live_[member] = 0;
    stopped_.push_back({first_ + member, time, std::move(cause)});
  }
  void Revive() {
    is_live_.assign(is_live_.size(), 1);
    stopped_.clear();
  }

 private:
  bool is_ensemble_;
  std::size_t first_;
  std::vector<char> is_live_;
  std::vector<StoppedMember> stopped_;
};

}  // namespace nablacl::solve
