#include "expr/graph/graph.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_set>

#include "expr/graph/algebra.hpp"
#include "expr/graph/evaluate.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::expr {
namespace {

AxisMask WallsOf(const Grid& grid) {
  AxisMask walls = 0;
  for (int axis = 0; axis < grid.Dimensions(); ++axis)
    walls |= grid.HasWalls(axis) && !grid.IsChebyshev(axis) ? 1U << axis : 0;
  return walls;
}

std::uint64_t HashOf(const Node& node) {
  std::vector<std::uint64_t> words = {static_cast<std::uint64_t>(node.op), static_cast<std::uint64_t>(node.tag),
                                      std::bit_cast<std::uint64_t>(node.value.real()),
                                      std::bit_cast<std::uint64_t>(node.value.imag())};
  for (const Term& argument : node.arguments) words.push_back(argument->hash);
  return XXH3_64bits(words.data(), words.size() * sizeof(words[0]));
}

}  // namespace

Graph::Graph(Grid domain, std::size_t members) : grid(std::move(domain)), walls(WallsOf(grid)), stated(members) {
  time_ = ClockParameter("t");
}

Term Graph::Intern(Node node, unsigned hidden) {
  node.hash = HashOf(node);
  for (auto [it, end] = by_hash_.equal_range(node.hash); it != end; ++it) {
    const std::shared_ptr<const Node>& old = nodes_[it->second];
    if (old->op == node.op && old->tag == node.tag && old->value == node.value && old->arguments == node.arguments) {
      return Term(old);
    }
  }
  for (const Term& argument : node.arguments) {
    node.uses |= argument->uses & ~hidden;
    node.depth = std::max(node.depth, argument->depth + 1);
  }
  if (node.depth > kMostDepth) {
    throw InputError(fmt::format("with its definitions, the expression is over {} operations deep", kMostDepth));
  }
  if (nodes_.size() >= next_cleaning_) DropUnusedNodes();
  node.graph = this;
  node.id = next_id_++;
  by_hash_.emplace(node.hash, nodes_.size());
  return Term(nodes_.emplace_back(std::make_shared<const Node>(std::move(node))));
}

void Graph::DropUnusedNodes() {
  parts.clear();
  parities.clear();
  lattice_factors.clear();
  // Newest first, since a node is younger than its arguments, and dropping it may free them.
  for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
    if (node->use_count() == 1) node->reset();
  }
  std::erase(nodes_, nullptr);
  by_hash_.clear();
  for (std::size_t index = 0; index < nodes_.size(); ++index) by_hash_.emplace(nodes_[index]->hash, index);
  if (nodes_.size() >= kMostNodes) throw InputError(fmt::format("the expressions need over {} operations", kMostNodes));
  next_cleaning_ = nodes_.size() + kMostNodes / 8;
}

Term Graph::Constant(Complex value) {
  if (!std::isfinite(value.real()) || !std::isfinite(value.imag())) {
    throw InputError("the value is not a finite number");
  }
  value += Complex(0, 0);  // -0 becomes 0
  return Intern({.op = Op::kConstant, .value = value, .is_complex = value.imag() != 0});
}

Term Graph::Coordinate(int axis) { return Intern({.op = Op::kCoordinate, .tag = axis, .uses = kUsesPosition}); }

Term Graph::Wavenumber(int axis) {
  if (axis >= grid.Dimensions()) return Constant(0);
  return Intern({.op = Op::kWavenumber, .tag = axis, .uses = unsigned{kUsesKx} << axis});
}

Term Graph::SquaredWavenumber() {
  Term sum = Constant(0);
  for (int axis = 0; axis < grid.Dimensions(); ++axis) sum = sum + Wavenumber(axis) * Wavenumber(axis);
  return sum;
}

Term Graph::Array(int index) { return Intern({.op = Op::kArray, .tag = index, .uses = kUsesPosition | kUsesState}); }

Term Graph::AddParameter(std::string name, bool varies) {
  parameters.push_back({.name = std::move(name), .varies = varies});
  return Intern({.op = Op::kParameter, .tag = static_cast<int>(parameters.size()) - 1, .uses = kUsesParameter});
}

Term Graph::ClockParameter(const std::string& name) {
  const auto [entry, is_new] = clock_parameters_.try_emplace(name, static_cast<int>(parameters.size()));
  if (is_new) parameters.push_back({name});
  return Intern({.op = Op::kParameter, .tag = entry->second, .uses = kUsesClock});
}

Term Graph::MemberParameter(const std::string& name) {
  Term parameter = ClockParameter(name);
  parameters[parameter->tag].varies = stated.Members() > 1;
  return parameter;
}

Term Graph::Number(const std::string& role, double value) {
  Constant(value);  // checks that it is finite
  const auto [entry, is_new] = numbers_.try_emplace(role, static_cast<int>(parameters.size()));
  if (is_new) {
    parameters.push_back({"the " + role});
    stated.Set(entry->second, value);
  }
  return Intern({.op = Op::kParameter, .tag = entry->second});
}

Term Graph::Fundamental(int axis) { return Number(fmt::format("fundamental {}", axis), grid.Fundamental(axis)); }

Term Graph::Seed(double value) {
  return Number(fmt::format("seed {}", seeds_.try_emplace(value, seeds_.size()).first->second), value);
}

Term Graph::AddComponent(ComponentInfo component) {
  components.push_back(std::move(component));
  return Intern({.op = Op::kField,
                 .tag = static_cast<int>(components.size()) - 1,
                 .is_complex = components.back().is_complex,
                 .uses = kUsesPosition | kUsesState});
}

double Graph::Freeze(Term term) {
  for (const Term& part : PostOrder({term})) {
    if (part.Is(Op::kParameter)) parameters[part->tag].frozen = true;
  }
  return Evaluate(term);
}

bool Varies(const std::vector<Term>& roots) {
  return Contains(
      roots, [](const Term& term) { return term.Is(Op::kParameter) && term->graph->parameters[term->tag].varies; });
}

std::vector<Term> PostOrder(const std::vector<Term>& roots, const std::function<bool(Term)>& is_leaf) {
  std::vector<Term> order;
  std::unordered_set<Term, TermHash> seen;
  const auto visit = [&](const auto& self, const Term& term) -> void {
    if (!seen.insert(term).second) return;
    if (!is_leaf || !is_leaf(term)) {
      for (const Term& argument : term->arguments) self(self, argument);
    }
    order.push_back(term);
  };
  for (const Term& root : roots) visit(visit, root);
  return order;
}

bool Contains(const std::vector<Term>& roots, const std::function<bool(Term)>& is_wanted) {
  return std::ranges::any_of(PostOrder(roots), is_wanted);
}

}  // namespace nablacl::expr
