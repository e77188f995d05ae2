#include "spectral/emit/load_code.hpp"

#include <algorithm>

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

Loaded LoadAtMode(const RoundCode& code, Term term, std::string_view carried) {
  const RoundContext& context = code.context;
  switch (term->op) {
    case Op::kWavenumber: {
      const double unit = context.setup.grid.Fundamental(term->tag) / (context.round.space == Space::kGrid ? 1 : 2);
      const std::string mode = term->tag == 0 ? "x_modes(m)" : fmt::format("(lanes)m.{}", AxisName(term->tag));
      return fmt::format("{} * {}", mode, code.source.RealCode(unit));
    }
    case Op::kModes: {
      const FieldRef field = FieldRefOf(term);
      if (field.buffer == FieldRef::kCarried) return fmt::format("*{}(ARGUMENTS, {}, m)", carried, field.field);
      if (context.band == context.setup.state) return StateElement(field);
      return fmt::format("is_in_band(STATE, m) ? {} : zero()", StateElement(field));
    }
    case Op::kForward: return TemporaryElement(context, term);
    case Op::kNoise:
      return fmt::format("noise(STATE, (uint2)({:.0f}u, {:d}), {}, {}, m)", term[0]->value.real(), IsRedrawn(term),
                         IsRedrawn(term) ? "draw" : "0", DomainOf(term).odd);
    default: return LoadUniform(code, term);
  }
}

Loaded LoadAfterForward(const RoundCode& code, Term term) {
  if (const auto index = IndexIn(code.context.round.forwards, term)) return fmt::format("values[{}]", *index);
  return LoadAtMode(code, term);
}

std::string StateElement(FieldRef field) {
  return fmt::format("{}[address(STATE, {}, m)]", NameOfStateCopy(field.buffer), field.field);
}

std::string TemporaryElement(const RoundContext& context, Term forward) {
  return TemporaryArray(context, forward).name + "[address(FULL, 0, m)]";
}

}  // namespace nablacl::spectral
