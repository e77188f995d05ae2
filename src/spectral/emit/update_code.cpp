#include "spectral/emit/update_code.hpp"

#include <algorithm>

#include "codegen/emit.hpp"
#include "spectral/emit/load_code.hpp"

namespace nablacl::spectral {
namespace {

/// The condition under which a kernel acts on a stored field.
std::string IsOwn(const Clusters& clusters, int field) {
  return fmt::format("cluster == {}", clusters.count > 1 ? clusters.of_field[field] : 0);
}

/// What comes before a variant's block, in a chain of `if` and `else`.
std::string Branch(const UpdatePlan& plan, std::size_t variant) {
  return (variant > 0 ? "else " : "") +
         (variant + 1 < plan.variants.size() ? fmt::format("if (variant == {}) ", variant) : "");
}

// Unless all branches set the same elements, a compiler merges their stores and so keeps the array out of registers.
std::string ReadBlock(const RoundCode& code, const Clusters& clusters, const std::vector<Term>& reads) {
  std::string block = "{\n";
  for (int i = 0; i < code.work.update.MostReads(); ++i) {
    const std::string value = i < std::ssize(reads)
                                  ? fmt::format("{} ? {} : zero()", IsOwn(clusters, FieldRefOf(reads[i]).field),
                                                StoredModes(code.context, FieldRefOf(reads[i])))
                                  : "zero()";
    block += fmt::format("  old[{}] = {};\n", i, value);
  }
  return block + "}\n";
}

std::string WriteBlock(const RoundCode& code, const Clusters& clusters, const UpdatePlan::Variant& variant) {
  const Round& round = code.context.round;
  codegen::Emitter emitter(code.context.setup.precision, [&](Term term, auto& self) -> Loaded {
    if (term.Is(Op::kModes)) return fmt::format("old[{}]", IndexIn(variant.reads, term).value());
    return LoadAfterForward(code, term, self);
  });
  std::string results;
  for (std::size_t r = 0; round.SumsModes() && r < round.reductions.size(); ++r)
    results += fmt::format("  terms[{}] = {};\n", r, emitter.Real(round.reductions[r][0]));
  for (const UpdatePlan::Result& result : variant.results) {
    const std::string is_own = IsOwn(clusters, result.target.field);
    std::string value = fmt::format("without_padding(STATE, m, {})", emitter.Complex(result.value));
    if (result.is_handed_over) {
      results += fmt::format("  if ({}) values[{}] = {};\n", is_own, result.target.field, value);
      value = fmt::format("values[{}]", result.target.field);
    }
    if (result.target.buffer == FieldRef::kCallers) {
      results +=
          fmt::format("  if ({0}) write_mode_array({1}, {1}_view, m, {2}, {3});\n", is_own,
                      CallersArray(code.context.setup, result.target.field / 2).name, result.target.field % 2, value);
      continue;
    }
    if (!result.is_stored) continue;
    results += fmt::format("  if ({}{}) {} = {};\n", is_own,
                           IsUniformField(code.context, result.target) ? " && holds_mean(m)" : "",
                           StateElement(result.target), value);
  }
  return "{\n" + emitter.Statements() + results + "}\n";
}

std::string TemporaryBlock(const RoundCode& code, const UpdatePlan::Temporary& temporary) {
  codegen::Emitter emitter(code.context.setup.precision,
                           [&](Term term, auto& self) { return LoadAfterForward(code, term, self); });
  const std::string value = emitter.Complex(temporary.value);
  return fmt::format("{{\n{}  {} = {};\n}}\n", emitter.Statements(), TemporaryElement(code.context, temporary.forward),
                     value);
}

}  // namespace

void AppendUpdate(RoundCode& code, const Clusters& clusters) {
  const RoundContext& context = code.context;
  const UpdatePlan& plan = code.work.update;
  std::string reading, writing;
  for (const UpdatePlan::Temporary& temporary : plan.temporaries) writing += TemporaryBlock(code, temporary);
  if (context.band != context.setup.state && !context.round.variants.empty())
    writing += "  if (!is_in_band(STATE, m)) return;\n";
  for (std::size_t variant = 0; variant < plan.variants.size(); ++variant) {
    reading += Branch(plan, variant) + ReadBlock(code, clusters, plan.variants[variant].reads);
    writing += Branch(plan, variant) + WriteBlock(code, clusters, plan.variants[variant]);
  }
  code.source.Define({{"MOST_READS", plan.MostReads()},
                      {"HANDED", plan.handed},
                      {"MODE_VALUES", std::max({context.forwards, plan.handed, 1})}});
  code.source.Append(
      fmt::format("\nINLINE void read_modes(PARAMETERS, int cluster, Mode m, cplx* old) {{\n{}}}\n"
                  "\nINLINE void write_modes(PARAMETERS, int cluster, Mode m, const cplx* old, cplx* values, lanes* "
                  "terms) {{\n{}}}\n",
                  reading, writing));
  code.source.Include({"spectral/update.cl"});
}

}  // namespace nablacl::spectral
