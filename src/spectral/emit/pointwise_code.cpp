#include "spectral/emit/pointwise_code.hpp"

#include <set>

#include "codegen/emit.hpp"
#include "spectral/emit/load_code.hpp"

namespace nablacl::spectral {
namespace {

using Way = ArrayAccess::Way;

/// The user's function takes numbers, so a wrapper calls it for each lane.
std::string UserFunctionCode(const expr::UserFunction& function) {
  std::vector<std::string> parameters, unions, arguments;
  for (int i = 0; i < function.arity; ++i) {
    parameters.push_back(fmt::format("lanes a{}", i));
    unions.push_back(fmt::format("b{0} = {{a{0}}}", i));
    arguments.push_back(fmt::format("b{}.each[lane]", i));
  }
  // The macro keeps the user's name apart from the engine's own.
  return fmt::format(
      "\n#define {0} user_{0}\n#line 1 \"{0}\"\n{1}\n#line 1 \"generated\"\n#undef {0}\n"
      "INLINE lanes {2}({3}) {{\n  Lanes result, {4};\n"
      "  for (int lane = 0; lane < LANES; ++lane) result.each[lane] = user_{0}({5});\n  return result.all;\n}}\n",
      function.name, function.source, codegen::LanewiseName(function), fmt::join(parameters, ", "),
      fmt::join(unions, ", "), fmt::join(arguments, ", "));
}

void AppendUserFunctions(RoundCode& code) {
  const Round& round = code.context.round;
  std::vector<Term> roots = round.forwards;
  roots.insert(roots.end(), round.reductions.begin(), round.reductions.end());
  for (const PointwisePlan::Result& result : code.work.pointwise.written) roots.push_back(result.value);
  std::set<int> used;
  for (const Term& term : PostOrder(roots)) {
    if (term.Is(Op::kUserCall)) used.insert(term->tag);
  }
  for (const int index : used) code.source.AppendVerbatim(UserFunctionCode(roots.front()->graph->functions[index]));
}

/// Appends read_NAME() and write_NAME() for each array that lies in several buffers.
void AppendAccessInPieces(RoundCode& code) {
  std::set<std::string> done;
  for (const ArrayAccess& access : code.work.pointwise.accesses) {
    const std::string& name = access.array;
    if (access.way != Way::kInPieces || !done.insert(name).second) continue;
    code.source.Include({"spectral/array_pieces.cl"},
                        {{"READ", "read_" + name}, {"WRITE", "write_" + name}, {"ELEMENT(i)", name + "[i]"}});
  }
}

std::string ReadCode(const RoundCode& code, const std::string& array) {
  const ArrayAccess& access = code.work.pointwise.AccessTo(array, false);
  if (access.way == Way::kInPieces) return fmt::format("read_{}(ARGUMENTS, p)", array);
  if (access.way == Way::kTransposed) return fmt::format("array_line(scratch, {})[p.x]", access.line);
  return fmt::format("read_array({}, p)", WithStrides(code, array));
}

std::string WriteCode(const RoundCode& code, const std::string& array, const std::string& value) {
  const ArrayAccess& access = code.work.pointwise.AccessTo(array, true);
  if (access.way == Way::kInPieces) return fmt::format("  write_{}(ARGUMENTS, p, {});\n", array, value);
  if (access.way == Way::kTransposed)
    return fmt::format("  if (!p.mirrored) array_line(scratch, {})[p.x] = {};\n", access.line, value);
  return fmt::format("  write_array({}, p, {});\n", WithStrides(code, array), value);
}

std::string CoordinateCode(const RoundCode& code, const Term& coordinate) {
  const int axis = coordinate->tag;
  std::string index = axis == 2 ? "(lanes)p.z" : fmt::format("{}_points(p)", AxisName(axis));
  if (code.context.setup.grid.IsChebyshev(axis)) index = "point_table(tables, 0, p)";
  const std::vector<std::string> numbers = NumberNames(code, coordinate);
  const std::string &spacing = numbers[0], &first = numbers[1];
  if (code.context.round.space.kind != Space::kDoubled) return fmt::format("{} * {} + {}", index, spacing, first);
  // It is a separation, and the second half of the axis holds the negative ones.
  const int length = code.context.band[axis].length;
  return fmt::format("({0} - is_less((lanes){1}, {0}) * (lanes){2}) * {3}", index, length / 2, length, spacing);
}

Loaded LoadAtPoint(const RoundCode& code, Term term, codegen::Emitter& emitter) {
  const RoundContext& context = code.context;
  switch (term->op) {
    case Op::kCoordinate: return CoordinateCode(code, term);
    case Op::kShift: return "(lanes)is_shifted(variant, draw) / 2";
    case Op::kPointTable: return fmt::format("point_table(tables, {}, p)", term->tag);
    case Op::kSlot: return fmt::format("values[{}]", term->tag);
    case Op::kStored: return ReadCode(code, TemporaryArray(context, term).name);
    case Op::kArray: return ReadCode(code, CallersArray(context.setup, term->tag).name);
    case Op::kInverse:
      if (const auto index = IndexIn(context.round.inverses, term)) return fmt::format("values[{}]", *index);
      return emitter.Real(context.round.derived.at(term));
    default: return LoadUniform(code, term);
  }
}

std::string WorkCode(const RoundCode& code, const PointWork& work) {
  codegen::Emitter emitter(code.context.setup.precision,
                           [&](Term term, auto& self) { return LoadAtPoint(code, term, self); });
  const PointwisePlan& plan = code.work.pointwise;
  std::string results;
  for (const auto& [index, value] : work.values)
    results += fmt::format("  values[{}] = {};\n", index, emitter.Real(value));
  for (const auto& [index, value] : work.reductions)
    results += fmt::format("  terms[{}] = {};\n", index, emitter.Real(value));
  for (const auto& [index, value] : work.written)
    results += WriteCode(code, plan.written[index].array, emitter.Real(value));
  return "{\n" + emitter.Statements() + results + "}\n";
}

PointWork WholeWork(const RoundCode& code) {
  PointWork work;
  for (const Term& forward : code.context.round.forwards) work.values.emplace_back(work.values.size(), forward[0]);
  for (const Term& sum : code.context.round.reductions) work.reductions.emplace_back(work.reductions.size(), sum[0]);
  for (const auto& result : code.work.pointwise.written) work.written.emplace_back(work.written.size(), result.value);
  return work;
}

}  // namespace

void AppendPointwise(RoundCode& code, const RowStream& stream) {
  AppendUserFunctions(code);
  AppendAccessInPieces(code);
  std::string body = stream.steps.empty() ? WorkCode(code, WholeWork(code)) : "";
  std::vector<int> inverses, forwards;
  for (const RowStream::Step& step : stream.steps) {
    body += fmt::format("if (step == {}) {}", inverses.size(), WorkCode(code, step.work));
    inverses.push_back(step.inverse);
    forwards.push_back(step.forward);
  }
  code.source.Define({{"STEPS", stream.steps.size()}, {"SLOTS", stream.slots}});
  code.source.DefineList("kStepInverse", inverses);
  code.source.DefineList("kStepForward", forwards);
  code.source.Append(fmt::format(
      "\nINLINE void pointwise(PARAMETERS, int step, Point p, lanes* values, lanes* terms) {{\n{}}}\n", body));
  code.source.Include({"spectral/point.cl"});
}

}  // namespace nablacl::spectral
