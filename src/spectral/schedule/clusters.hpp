#pragma once

#include <vector>

#include "spectral/schedule/carry.hpp"
#include "spectral/schedule/schedule.hpp"

namespace nablacl::spectral {

/// The sets of fields in an update that share no value, such as the velocity's and the magnetic field's. Separate
/// work-groups can take them, each with fewer fields in its registers.
struct Clusters {
  /// A single one.
  explicit Clusters(std::size_t forwards = 0, std::size_t next = 0) : of_forward(forwards), of_next(next) {}

  int count = 1;
  /// The cluster of each forward transform, of each stored field, and of each field of the next inverse pass.
  std::vector<int> of_forward, of_field, of_next;

  /// The size of the largest, by one of those lists.
  int Most(const std::vector<int>& members) const;
};

/// The indices at which one of those lists has `cluster`.
std::vector<int> MembersOf(const std::vector<int>& members, int cluster);

/// `next` is the inverse pass that may follow the update. It overwrites the forward transforms, field by field, so its
/// carried fields are put in an order in which each cluster overwrites only its own.
Clusters FindClusters(const Schedule& schedule, const Round& round, Carry& next);

}  // namespace nablacl::spectral
