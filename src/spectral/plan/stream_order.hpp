#pragma once

#include <vector>

// The search for the order of a RowStream, on plain numbers.
namespace nablacl::spectral {

/// Sums of products, as a graph.
struct StreamGraph {
  struct Node {
    std::vector<int> arguments;
    int inverse = -1;          ///< if it is the result of that transform
    std::vector<int> carried;  ///< the rows in memory that the transform reads
  };
  struct Summand {
    int node = -1;  ///< -1 if it needs no transform
    int sum = 0;
  };

  std::vector<Node> nodes;  ///< those that depend on inverse transforms
  std::vector<Summand> summands;
  int sums = 0;
  int forwards = 0;  ///< the first sums; each overwrites a row, which must have been read by then
  int rows = 0;
  bool may_renumber = false;  ///< whether a sum may take any row, or only that of its own number
};

/// When each value is made and last used, in steps. A step has at most one transform of each kind.
struct StreamTimes {
  struct Life {
    int first = -1, last = -1;
  };

  std::vector<Life> nodes, sums;
  std::vector<int> summands;
  std::vector<int> row_of_forward;  ///< -1 for one beyond the rows that are read
  int steps = 0;
};

/// The same every time.
StreamTimes OrderStream(const StreamGraph& graph);

}  // namespace nablacl::spectral
