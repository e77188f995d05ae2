#include <algorithm>

#include "expr/graph/algebra.hpp"
#include "spectral/emit/round_builder.hpp"

// The part of RoundBuilder that writes the update of a mode; see kernels/spectral/update.cl.
namespace nablacl::spectral {

using codegen::Emitter;

/// Adds its loads to `reads`. They all come before the first store, so a register can be both read and written.
std::string RoundBuilder::UpdateBlock(std::size_t variant, std::vector<std::string>& reads) {
  const auto if_own = [&](int field) {
    return fmt::format("cluster == {}", clusters.count > 1 ? clusters.of_field[field] : 0);
  };
  Emitter emitter(setup.precision, [&](Term term) -> Loaded {
    Loaded load = LoadAtMode(term, "", true);
    if (!term.Is(Op::kModes)) return load;
    reads.push_back(fmt::format("{} ? {} : zero()", if_own(SlotOf(term).field), *load));
    return fmt::format("old[{}]", reads.size() - 1);
  });
  std::string results;
  for (std::size_t r = 0; round.SumsModes() && r < round.reductions.size(); ++r) {
    results += fmt::format("  terms[{}] = {};\n", r, emitter.Real(round.reductions[r][0]));
  }
  const bool hands_input = handed_ && variant + 1 < round.variants.size();
  const std::set<int> passing = hands_input ? PassingFields(schedule, variant) : std::set<int>();
  for (const auto& [target, term] : round.variants.empty() ? std::vector<Assignment>() : round.variants[variant]) {
    std::string value = fmt::format("without_padding(STATE, m, {})", emitter.Complex(term));
    const bool is_input = hands_input && target.buffer == schedule.inputs[variant + 1];
    if (is_input && target.field < *handed_) {
      results += fmt::format("  if ({}) values[{}] = {};\n", if_own(target.field), target.field, value);
      value = fmt::format("values[{}]", target.field);
    }
    if (is_input && passing.contains(target.field)) continue;
    results += fmt::format("  if ({}) {}[address(STATE, {}, m)] = {};\n", if_own(target.field),
                           UseRegister(target.buffer, target.field), target.field, value);
  }
  return "{\n" + emitter.Statements() + results + "}\n";
}

std::string RoundBuilder::StoreTemporaries() {
  std::string stores;
  for (const Term& forward : round.forwards) {
    if (handed_ || !schedule.temporaries.contains(forward)) continue;
    Emitter emitter(setup.precision, [&](Term term) { return LoadAtMode(term, "", true); });
    const std::string value = emitter.Complex(forward->arguments.size() > 1 ? forward + forward[1] : forward);
    stores +=
        fmt::format("{{\n{}  {}[address(FULL, 0, m)] = {};\n}}\n", emitter.Statements(), Temporary(forward), value);
  }
  return stores;
}

void RoundBuilder::AppendUpdate() {
  std::string body = StoreTemporaries(), reading;
  if (band != setup.state && !round.variants.empty()) body += "  if (!is_in_band(STATE, m)) return;\n";
  std::vector<std::vector<std::string>> reads(std::max<std::size_t>(round.variants.size(), 1));
  const auto branch = [&](std::size_t variant) {
    return (variant > 0 ? "else " : "") +
           (variant + 1 < reads.size() ? fmt::format("if (variant == {}) ", variant) : "");
  };
  for (std::size_t variant = 0; variant < reads.size(); ++variant) {
    body += branch(variant) + UpdateBlock(variant, reads[variant]);
    most_reads_ = std::max(most_reads_, static_cast<int>(reads[variant].size()));
  }
  // Unless all branches set the same elements, a compiler merges their stores and so keeps the array out of registers.
  for (std::size_t variant = 0; variant < reads.size(); ++variant) {
    reads[variant].resize(most_reads_, "zero()");
    reading += branch(variant) + "{\n";
    for (int i = 0; i < most_reads_; ++i) reading += fmt::format("  old[{}] = {};\n", i, reads[variant][i]);
    reading += "}\n";
  }
  source.Define(
      {{"MOST_READS", most_reads_}, {"HANDED", Handed()}, {"MODE_VALUES", std::max({forwards, Handed(), 1})}});
  source.Append(
      fmt::format("\nINLINE void read_modes(PARAMETERS, int cluster, Mode m, cplx* old) {{\n{}}}\n"
                  "\nINLINE void write_modes(PARAMETERS, int cluster, Mode m, const cplx* old, cplx* values, lanes* "
                  "terms) {{\n{}}}\n",
                  reading, body));
  source.Include({"spectral/update.cl"});
}

}  // namespace nablacl::spectral
