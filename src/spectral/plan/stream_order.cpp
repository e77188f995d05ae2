#include "spectral/plan/stream_order.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <tuple>

namespace nablacl::spectral {
namespace {

/// Takes the summands in a given order, and computes each node when it is first needed.
class Walk {
 public:
  explicit Walk(const StreamGraph& graph) : graph_(graph), all_reads_(graph.rows), all_summands_(graph.sums) {
    for (const StreamGraph::Node& node : graph.nodes) {
      for (const int row : node.carried) ++all_reads_[row];
    }
    for (const StreamGraph::Summand& summand : graph.summands) ++all_summands_[summand.sum];
  }

  /// Returns a cost that is ruled by the steps with the most waiting values.
  std::int64_t Take(const std::vector<int>& order) {
    times_.nodes.assign(graph_.nodes.size(), {});
    times_.sums.assign(graph_.sums, {});
    times_.summands.resize(order.size());
    times_.row_of_forward.assign(graph_.forwards, -1);
    times_.steps = 0;
    is_closed_ = true;
    reads_ = all_reads_;
    summands_ = all_summands_;
    free_rows_.clear();
    for (int row = 0; row < graph_.rows; ++row) {
      if (reads_[row] == 0) free_rows_.push_back(row);
    }
    for (const int index : order) Add(index);
    return Cost();
  }

  const StreamTimes& Times() const { return times_; }

 private:
  /// The step for more work. After its forward transform a step takes none.
  int Now() {
    times_.steps += is_closed_ ? 1 : 0;
    is_closed_ = false;
    return times_.steps - 1;
  }

  void Compute(int index) {
    if (times_.nodes[index].first >= 0) return;
    const StreamGraph::Node& node = graph_.nodes[index];
    for (const int argument : node.arguments) Compute(argument);
    is_closed_ = is_closed_ || node.inverse >= 0;
    times_.nodes[index] = {Now(), Now()};
    for (const int argument : node.arguments) times_.nodes[argument].last = Now();
    for (const int row : node.carried) {
      if (--reads_[row] == 0) free_rows_.push_back(row);
    }
  }

  void Add(int index) {
    const auto [node, sum] = graph_.summands[index];
    if (node >= 0) {
      Compute(node);
      times_.nodes[node].last = Now();
    }
    times_.sums[sum].last = times_.summands[index] = Now();
    if (times_.sums[sum].first < 0) times_.sums[sum].first = Now();
    if (--summands_[sum] == 0 && sum < graph_.forwards) complete_.push_back(sum);
    std::erase_if(complete_, [&](int each) { return Transform(each); });
  }

  /// Returns false if there is no row for it yet.
  bool Transform(int forward) {
    if (forward < graph_.rows) {
      const auto row = graph_.may_renumber ? free_rows_.begin() : std::ranges::find(free_rows_, forward);
      if (row == free_rows_.end()) return false;
      times_.row_of_forward[forward] = *row;
      free_rows_.erase(row);
    }
    times_.sums[forward].last = Now();
    is_closed_ = true;
    return true;
  }

  std::int64_t Cost() {
    changes_.assign(times_.steps, 0);
    for (const auto* lives : {&times_.nodes, &times_.sums}) {
      for (const auto [first, last] : *lives) {
        ++changes_[first];
        --changes_[last];
      }
    }
    std::int64_t waiting = 0, most = 0, squares = 0;
    for (const int change : changes_) {
      waiting += change;
      most = std::max(most, waiting);
      squares += waiting * waiting;
    }
    return squares + 8 * most * most + times_.steps;
  }

  const StreamGraph& graph_;
  std::vector<int> all_reads_, all_summands_;
  StreamTimes times_;
  bool is_closed_ = true;
  std::vector<int> reads_, summands_;  // that are left, of each row and of each sum
  std::vector<int> free_rows_, complete_, changes_;
};

}  // namespace

// Threshold accepting (Dueck and Scheuer 1990): move a run of summands, and keep the move unless it costs more than a
// threshold, which falls to zero.
StreamTimes OrderStream(const StreamGraph& graph) {
  const std::size_t count = graph.summands.size();
  const auto moves = static_cast<std::int64_t>(std::min(8 * count * count, 4'000'000 / (graph.nodes.size() + count)));
  Walk walk(graph);
  std::vector<int> order(count);
  std::ranges::iota(order, 0);
  std::int64_t cost = walk.Take(order), least = cost;
  std::vector<int> best = order, tried;
  std::minstd_rand random;
  for (std::int64_t left = moves; left > 0; --left) {
    tried = order;
    std::size_t first = random() % count, last = random() % count;
    if (first > last) std::swap(first, last);
    const std::size_t run = std::min<std::size_t>(random() % 2 == 0 ? 1 : 1 + random() % 8, last - first);
    const auto at = [&](std::size_t index) { return tried.begin() + static_cast<std::ptrdiff_t>(index); };
    std::rotate(at(first), at(random() % 2 == 0 ? first + run : last + 1 - run), at(last + 1));
    const std::int64_t tried_cost = walk.Take(tried);
    if (tried_cost > cost + least * left / (64 * moves)) continue;
    order.swap(tried);
    cost = tried_cost;
    if (cost < least) std::tie(best, least) = std::tie(order, cost);
  }
  walk.Take(best);
  return walk.Times();
}

}  // namespace nablacl::spectral
