#include "spectral/emit/source_code.hpp"

#include "codegen/emit.hpp"
#include "spectral/emit/load_code.hpp"

namespace nablacl::spectral {
namespace {

/// The body of a function that returns field number `field`.
void AppendChoice(RoundCode& code, const std::vector<Term>& fields, const codegen::Emitter::Loader& loader) {
  for (std::size_t field = 0; field < fields.size(); ++field) {
    codegen::Emitter emitter(code.context.setup.precision, loader);
    const std::string value = emitter.Complex(fields[field]);
    const std::string condition = field + 1 < fields.size() ? fmt::format("if (field == {}) ", field) : "";
    code.source.Append(fmt::format("{}{{\n{}  return {};\n}}\n", condition, emitter.Statements(), value));
  }
  code.source.Append(fields.empty() ? "  return zero();\n}\n" : "}\n");
}

/// The last round's successor belongs to the next stage, whose grid is shifted the other way. A launch that has just
/// updated the modes has an odd selector.
std::string_view TurnToNextStage(const RoundContext& context) {
  const bool turns = context.schedule.is_shifted && &context.round == &context.schedule.rounds.back();
  return turns ? "  variant += selector & 1;\n  (void)variant;\n" : "";
}

}  // namespace

void AppendSource(RoundCode& code, std::string_view name, const std::vector<Term>& fields, std::string_view carried) {
  code.source.Append(fmt::format("\nINLINE cplx {}(PARAMETERS, int field, Mode m) {{\n", name));
  AppendChoice(code, fields, [&](Term term, auto& emitter) { return LoadAtMode(code, term, emitter, carried); });
}

void AppendNextSource(RoundCode& code, const std::vector<Term>& fields) {
  code.source.Append(
      fmt::format("\nINLINE cplx source_next(PARAMETERS, int field, Mode m) {{\n{}", TurnToNextStage(code.context)));
  AppendChoice(code, fields, [&](Term term, auto& emitter) { return LoadAtMode(code, term, emitter); });
}

void AppendHandOver(RoundCode& code, const std::vector<Term>& fields) {
  code.source.Append("\nINLINE cplx hand_over(PARAMETERS, int field, Mode m, const cplx* values) {\n");
  code.source.Append(TurnToNextStage(code.context));
  AppendChoice(code, fields, [&](Term term, auto& emitter) -> Loaded {
    if (code.context.IsNextInput(term)) return fmt::format("values[{}]", FieldRefOf(term).field);
    return LoadAfterForward(code, term, emitter);
  });
}

}  // namespace nablacl::spectral
