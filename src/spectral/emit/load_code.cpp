#include "spectral/emit/load_code.hpp"

#include <algorithm>

#include "expr/graph/nonlocal.hpp"
#include "spectral/plan/workload.hpp"

namespace nablacl::spectral {

std::optional<std::size_t> IndexIn(const std::vector<Term>& terms, Term term) {
  const auto found = std::ranges::find(terms, term);
  return found == terms.end() ? std::nullopt : std::optional<std::size_t>(found - terms.begin());
}

Loaded LoadUniform(const RoundCode& code, Term term) {
  if (term.Is(Op::kReduce) || term.Is(Op::kModeSum))
    return fmt::format("(lanes)scalars[{}]", code.context.schedule.scalars.at(term));
  if (!term.IsKnownToHost()) return std::nullopt;
  return fmt::format("(lanes)uniform{}", IndexIn(code.work.arguments.uniforms, term).value());
}

std::vector<std::string> NumberNames(const RoundCode& code, const Term& load) {
  std::vector<std::string> names;
  for (const Term& number : NumbersBehind(code.context, load))
    names.push_back(fmt::format("uniform{}", IndexIn(code.work.arguments.uniforms, number).value()));
  return names;
}

Loaded LoadAtMode(const RoundCode& code, Term term, codegen::Emitter& emitter, std::string_view carried) {
  const std::vector<std::string> numbers = NumberNames(code, term);
  switch (term->op) {
    case Op::kWavenumber:
      return (term->tag == 0 ? "x_modes(m)" : fmt::format("(lanes)m.{}", AxisName(term->tag))) + " * " + numbers[0];
    case Op::kModes: {
      const FieldRef field = FieldRefOf(term);
      if (field.buffer == FieldRef::kCarried) return fmt::format("*{}(ARGUMENTS, {}, m)", carried, field.field);
      return StoredModes(code.context, field);
    }
    case Op::kForward: return TemporaryElement(code.context, term);
    case Op::kTable:
      return fmt::format("{}{}[table_address({}, m)].{}",
                         code.context.round.all_modes ? "!is_in_band(STATE, m) ? (lanes)0 : " : "",
                         NameOfStateCopy(FieldRef::kBlockTables), term->tag / 2, "xy"[term->tag % 2]);
    case Op::kShift: return "shift_phase(tables, is_shifted(variant, draw), m)";
    case Op::kGreen: return "green_function(tables, m.cell, m.y, m.z)";
    case Op::kModeArray: {
      const auto [array, part, symmetry] = expr::ModeArrayOf(term);
      return fmt::format("read_mode_array({0} + {1}, {0}_view, m, {2})", CallersArray(code.context.setup, array).name,
                         part, symmetry == expr::ModeArray::kWholeReflected);
    }
    case Op::kNoise:
      return fmt::format("noise(STATE, (uint2)((uint){} | (uint){} << 16, {:d}), {}, {}, m, {})", numbers[0],
                         numbers[1], IsRedrawn(term), IsRedrawn(term) ? "draw" : "0", DomainOf(term).odd,
                         emitter.Real(term[1]));
    default: return LoadUniform(code, term);
  }
}

Loaded LoadAfterForward(const RoundCode& code, Term term, codegen::Emitter& emitter) {
  if (const auto index = IndexIn(code.context.round.forwards, term)) return fmt::format("values[{}]", *index);
  return LoadAtMode(code, term, emitter);
}

std::string WithStrides(const RoundCode& code, const std::string& array) {
  const bool has_view =
      code.context.setup.takes_views && code.work.arguments.Buffer(array).kind == BufferUse::Kind::kArray;
  return has_view ? fmt::format("{0}, strides_of({0}_view)", array) : array + ", DENSE";
}

bool IsUniformField(const RoundContext& context, FieldRef field) {
  return field.buffer != FieldRef::kTables && context.schedule.sparsity.uniform_fields.contains(field.field);
}

std::string StoredModes(const RoundContext& context, FieldRef field) {
  if (IsUniformField(context, field)) return fmt::format("holds_mean(m) ? {} : zero()", StateElement(field));
  if (context.band == context.setup.state) return StateElement(field);
  return fmt::format("is_in_band(STATE, m) ? {} : zero()", StateElement(field));
}

std::string StateElement(FieldRef field) {
  return fmt::format("{}[address(STATE, {}, m)]", NameOfStateCopy(field.buffer), field.field);
}

std::string TemporaryElement(const RoundContext& context, Term forward) {
  return TemporaryArray(context, forward).name + "[address(FULL, 0, m)]";
}

}  // namespace nablacl::spectral
