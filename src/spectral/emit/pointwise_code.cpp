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

std::string ReadCode(const PointwisePlan& plan, const std::string& array) {
  const ArrayAccess& access = plan.AccessTo(array, false);
  if (access.way == Way::kInPieces) return fmt::format("read_{}(ARGUMENTS, p)", array);
  if (access.way == Way::kTransposed) return fmt::format("array_line(scratch, {})[p.x]", access.line);
  return fmt::format("read_array({}, p)", array);
}

std::string WriteCode(const PointwisePlan& plan, const std::string& array, const std::string& value) {
  const ArrayAccess& access = plan.AccessTo(array, true);
  if (access.way == Way::kInPieces) return fmt::format("  write_{}(ARGUMENTS, p, {});\n", array, value);
  if (access.way == Way::kTransposed)
    return fmt::format("  if (!p.mirrored) array_line(scratch, {})[p.x] = {};\n", access.line, value);
  return fmt::format("  write_array({}, p, {});\n", array, value);
}

std::string CoordinateCode(const RoundCode& code, int axis) {
  const Grid& grid = code.context.setup.grid;
  const std::string index = axis == 2 ? "(lanes)p.z" : fmt::format("{}_points(p)", AxisName(axis));
  const std::string spacing = code.source.RealCode(grid.Spacing(axis));
  if (code.context.round.space != Space::kDoubled)
    return fmt::format("{} * {} + {}", index, spacing, code.source.RealCode(grid.Coordinate(axis, 0)));
  // It is a separation, and the second half of the axis holds the negative ones.
  const int length = code.context.band[axis].length;
  return fmt::format("({0} - is_less((lanes){1}, {0}) * (lanes){2}) * {3}", index, length / 2, length, spacing);
}

Loaded LoadAtPoint(const RoundCode& code, Term term, codegen::Emitter& emitter) {
  const RoundContext& context = code.context;
  switch (term->op) {
    case Op::kCoordinate: return CoordinateCode(code, term->tag);
    case Op::kStored: return ReadCode(code.work.pointwise, TemporaryArray(context, term).name);
    case Op::kArray: return ReadCode(code.work.pointwise, CallersArray(context.setup, term->tag).name);
    case Op::kInverse:
      if (const auto index = IndexIn(context.round.inverses, term)) return fmt::format("values[{}]", *index);
      return emitter.Real(context.round.derived.at(term));
    default: return LoadUniform(code, term);
  }
}

}  // namespace

void AppendPointwise(RoundCode& code) {
  AppendUserFunctions(code);
  AppendAccessInPieces(code);
  const Round& round = code.context.round;
  codegen::Emitter emitter(code.context.setup.precision, [&](Term term) { return LoadAtPoint(code, term, emitter); });
  std::string results;
  for (std::size_t f = 0; f < round.forwards.size(); ++f)
    results += fmt::format("  values[{}] = {};\n", f, emitter.Real(round.forwards[f][0]));
  for (std::size_t r = 0; r < round.reductions.size(); ++r)
    results += fmt::format("  terms[{}] = {};\n", r, emitter.Real(round.reductions[r][0]));
  for (const auto& [value, array] : code.work.pointwise.written)
    results += WriteCode(code.work.pointwise, array, emitter.Real(value));
  code.source.Append(
      fmt::format("\nINLINE void pointwise(PARAMETERS, Point p, lanes* values, lanes* terms) {{\n{}{}}}\n",
                  emitter.Statements(), results));
  code.source.Include({"spectral/point.cl"});
}

}  // namespace nablacl::spectral
