#include <map>
#include <ranges>

#include "expr/graph/evaluate.hpp"
#include "expr/graph/nonlocal.hpp"
#include "expr/language/operands.hpp"
#include "run/analysis/analysis.hpp"
#include "run/analysis/contraction.hpp"
#include "run/analysis/weights.hpp"

namespace nablacl::run {
namespace {

using expr::Term;

/// A product has modes that the grid cannot hold, so interpolating it would alias. Only the fields and their
/// derivatives are interpolated, which is exact, and the host then does the arithmetic at each probe.
class Probes : public Analysis {
 public:
  Probes(Workbench& bench, const SeriesSettings& series, const SeriesValues& values)
      : bench_(bench), places_(series.probes) {
    layout.dimensions["probe"] = places_.size();
    for (int axis = 0; axis < bench.grid.Dimensions(); ++axis)
      layout.coordinates.push_back({{AxisName(axis)}, {"probe"}, Along(axis)});
    layout.arrays = ArraysOf(series, values, {"probe"});

    const std::shared_ptr<expr::Graph> graph = expr::GraphOf(values.parts.front());
    const auto is_leaf = [](const Term& term) { return term.IsUniform() || !IsArithmetic(term); };
    expr::Terms terms;
    for (const Expr& part : values.parts) terms.push_back(expr::TermsOf(part).front());
    // Each leaf gets a stand-in, whose tag is its place among the fields or, if negative, among the uniform values.
    expr::TermMap<Term> rebuilt;
    for (const Term& term : PostOrder(terms, is_leaf)) {
      if (term.Is(expr::Op::kConstant) || term.Is(expr::Op::kCoordinate)) {
        rebuilt[term] = term;
      } else if (is_leaf(term)) {
        std::vector<Expr>& leaves = term.IsUniform() ? uniforms_ : fields_;
        const int index = static_cast<int>(leaves.size());
        leaves.push_back(expr::ToExpr(graph, {term}, false));
        rebuilt[term] = graph->Intern(
            {.op = expr::Op::kSlot, .tag = term.IsUniform() ? -1 - index : index, .uses = expr::kUsesPosition});
      } else {
        rebuilt[term] = Rebuild(term, {std::from_range, term->arguments | std::views::transform([&](const Term& each) {
                                                          return rebuilt.at(each);
                                                        })});
      }
    }
    for (Term& term : terms) term = rebuilt.at(term);
    evaluate_ = {terms, graph->stated};
  }

  Sample Take() override {
    Sample at_probes, sample(layout.arrays.size());
    bench_.ForFields(fields_, fields_.size(), [&](std::size_t index, const Field& field) {
      at_probes.push_back(InterpolationOf(SineAxesOf(fields_[index]))(field));
    });
    const std::vector<double> uniform =
        uniforms_.empty() ? std::vector<double>() : bench_.simulation.Measure(uniforms_);
    for (std::size_t at = 0; at < bench_.layout.members * places_.size(); ++at) {
      const std::vector<double>& results = evaluate_([&](const Term& leaf) {
        if (leaf.Is(expr::Op::kCoordinate)) return places_[at % places_.size()].at(leaf->tag);
        return leaf->tag >= 0 ? at_probes[leaf->tag][at]
                              : uniform[at / places_.size() * uniforms_.size() + (-1 - leaf->tag)];
      });
      for (const auto& [array, result] : std::views::zip(sample, results)) array.push_back(result);
    }
    return sample;
  }

 private:
  std::vector<double> Along(int axis) const {
    return {std::from_range, places_ | std::views::transform([axis](const auto& place) { return place.at(axis); })};
  }

  const Contraction& InterpolationOf(unsigned sine_axes) {
    if (const auto known = interpolations_.find(sine_axes); known != interpolations_.end()) return known->second;
    const Grid& grid = bench_.grid;
    Contraction::Weights weights;
    for (int axis = 0; axis < grid.Dimensions(); ++axis)
      weights.at(axis) = WeightsOfValues(grid, axis, (sine_axes >> axis & 1) != 0, Along(axis), grid.Points(axis));
    return interpolations_.try_emplace(sine_axes, bench_, weights, true).first->second;
  }

  Workbench& bench_;
  const std::vector<std::array<double, 3>>& places_;
  std::vector<Expr> fields_, uniforms_;
  expr::Evaluator evaluate_;
  std::map<unsigned, Contraction> interpolations_;
};

}  // namespace

std::unique_ptr<Analysis> MakeProbes(Workbench& bench, const SeriesSettings& series, const SeriesValues& values) {
  return std::make_unique<Probes>(bench, series, values);
}

}  // namespace nablacl::run
