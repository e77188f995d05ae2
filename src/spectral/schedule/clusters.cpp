#include "spectral/schedule/clusters.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace nablacl::spectral {
namespace {

constexpr int kFewForwards = 4;  // up to this many gain nothing from kernels of their own

/// Labels the round's forward transforms, and after them the stored fields, so that what is joined has one label.
class Labels {
 public:
  explicit Labels(const Round& round) : forwards_(round.forwards), labels_(forwards_.size()) {
    std::iota(labels_.begin(), labels_.end(), 0);
  }

  int Field(int field) {
    const int index = static_cast<int>(forwards_.size()) + field;
    while (std::ssize(labels_) <= index) labels_.push_back(static_cast<int>(labels_.size()));
    return index;
  }

  /// Joins all that the term reads with `index`, or with each other. Returns the index of one of them, or 0.
  int Join(Term term, std::optional<int> index = {}) {
    for (const Term& node : expr::PostOrder({term}, [](Term t) { return t.Is(Op::kForward) || t.IsUniform(); })) {
      const auto forward = std::ranges::find(forwards_, node);
      if (forward == forwards_.end() && !node.Is(Op::kModes)) continue;
      const int other =
          node.Is(Op::kModes) ? Field(FieldRefOf(node).field) : static_cast<int>(forward - forwards_.begin());
      if (!index) index = other;
      const int from = labels_[other], to = labels_[*index];
      std::ranges::replace(labels_, from, to);
    }
    return index.value_or(0);
  }

  const std::vector<int>& All() const { return labels_; }

 private:
  const std::vector<Term>& forwards_;
  std::vector<int> labels_;
};

/// Orders the next pass's fields so that each takes the place of a forward transform of its own cluster. Returns
/// whether there is such an order.
bool OrderNext(Clusters& clusters, Carry& next) {
  Carry ordered = next;
  std::vector<int>& of_next = clusters.of_next;
  for (std::size_t i = 0; i < std::min(of_next.size(), clusters.of_forward.size()); ++i) {
    std::size_t own = i;
    while (own < of_next.size() && of_next[own] != clusters.of_forward[i]) ++own;
    if (own == of_next.size()) return false;
    std::swap(of_next[i], of_next[own]);
    std::swap(ordered.carried[i], ordered.carried[own]);
    std::swap(ordered.odd[i], ordered.odd[own]);
  }
  next = {ordered.carried, ordered.odd};
  return true;
}

}  // namespace

int Clusters::Most(const std::vector<int>& members) const {
  std::ptrdiff_t most = 0;
  for (int cluster = 0; cluster < count; ++cluster) most = std::max(most, std::ranges::count(members, cluster));
  return static_cast<int>(most);
}

std::vector<int> MembersOf(const std::vector<int>& members, int cluster) {
  std::vector<int> indices;
  for (int index = 0; index < std::ssize(members); ++index) {
    if (members[index] == cluster) indices.push_back(index);
  }
  return indices;
}

Clusters FindClusters(const Schedule& schedule, const Round& round, Carry& next) {
  Clusters single(round.forwards.size(), next.carried.size()), clusters;
  const auto is_kept = [&](Term forward) { return schedule.temporaries.contains(forward); };
  if (round.variants.empty() || std::ranges::any_of(round.forwards, is_kept)) return single;
  Labels joined(round);
  for (const auto& variant : round.variants) {
    for (const auto& [target, value] : variant) joined.Join(value, joined.Field(target.field));
  }
  for (const Term& field : next.carried) clusters.of_next.push_back(joined.Join(field));

  // Sets that hold few transforms share a cluster, and those that hold none go to the first.
  const std::vector<int>& labels = joined.All();
  const auto fields = labels.begin() + std::ssize(round.forwards);
  std::map<int, int> cluster_of;
  std::ptrdiff_t filled = 0;
  for (auto label = labels.begin(); label != fields; ++label) {
    if (cluster_of.contains(*label)) continue;
    const std::ptrdiff_t size = std::count(label, fields, *label);
    if (filled > 0 && filled + size > kFewForwards) {
      ++clusters.count;
      filled = 0;
    }
    filled += size;
    cluster_of[*label] = clusters.count - 1;
  }
  if (clusters.count == 1) return single;
  for (auto label = labels.begin(); label != labels.end(); ++label)
    (label < fields ? clusters.of_forward : clusters.of_field).push_back(cluster_of[*label]);
  for (int& index : clusters.of_next) index = cluster_of[labels[index]];
  return OrderNext(clusters, next) ? clusters : single;
}

}  // namespace nablacl::spectral
