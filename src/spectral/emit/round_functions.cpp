#include <algorithm>
#include <set>

#include "expr/graph/algebra.hpp"
#include "spectral/emit/round_builder.hpp"
#include "spectral/runtime/point_array.hpp"
#include "spectral/runtime/state_copy.hpp"

// The part of RoundBuilder that turns a round's terms into OpenCL C functions.
namespace nablacl::spectral {

using expr::Emitter;

namespace {

std::optional<std::size_t> IndexIn(const std::vector<Term>& terms, Term term) {
  const auto found = std::ranges::find(terms, term);
  return found == terms.end() ? std::nullopt : std::optional<std::size_t>(found - terms.begin());
}

}  // namespace

/// All registers of a round are alike, since any may be its input.
std::string RoundBuilder::UseRegister(int index, int field) {
  std::string name = UseBuffer(
      {BufferUse::Kind::kRegister, index == Slot::kInput ? "input" : fmt::format("register{}", index), "cplx", index});
  register_fields_ = std::max(register_fields_, field + 1);
  source.NoteExtent(setup.ModeLayout(setup.state, register_fields_).size);
  for (BufferUse& use : plan_.buffers) {
    if (use.kind == BufferUse::Kind::kRegister) use.pieces = Register::PiecesOf(setup, register_fields_);
  }
  return name;
}

std::string RoundBuilder::Temporary(Term job) {
  const int index = schedule.temporaries.at(job);
  if (job.Is(Op::kStored)) {
    return UseBuffer({BufferUse::Kind::kWork, fmt::format("stored{}", index), "real", 0, PointLayout(setup).pieces});
  }
  const Space space = DomainOf(job).space;
  const Pieces pieces{setup.ModeLayout(MakeBand(setup.grid, space)).size * setup.CellBytes(),
                      setup.PieceBytes(setup.CellBytes())};
  return UseBuffer({space == Space::kDoubled ? BufferUse::Kind::kOwn : BufferUse::Kind::kWork,
                    fmt::format("intermediate{}", index), "cplx", 0, pieces});
}

RoundBuilder::Loaded RoundBuilder::LoadUniform(Term term) {
  if (term.Is(Op::kReduce) || term.Is(Op::kModeSum))
    return fmt::format("(lanes)scalars[{}]", schedule.scalars.at(term));
  if (!term.IsKnownToHost()) return std::nullopt;
  if (!IndexIn(plan_.uniforms, term)) plan_.uniforms.push_back(term);
  return fmt::format("(lanes)uniform{}", *IndexIn(plan_.uniforms, term));
}

RoundBuilder::Loaded RoundBuilder::LoadAtMode(Term term, std::string_view carried, bool after_forward) {
  switch (term->op) {
    case Op::kWavenumber: {
      const double unit = setup.grid.Fundamental(term->tag) / (round.space == Space::kGrid ? 1 : 2);
      const std::string mode = term->tag == 0 ? "x_modes(m)" : fmt::format("(lanes)m.{}", AxisName(term->tag));
      return fmt::format("{} * {}", mode, source.RealCode(unit));
    }
    case Op::kModes: {
      const auto [buffer, field] = SlotOf(term);
      if (buffer == Slot::kCarried) return fmt::format("*{}(ARGUMENTS, {}, m)", carried, field);
      const std::string load = fmt::format("{}[address(STATE, {}, m)]", UseRegister(buffer, field), field);
      return band == setup.state ? load : fmt::format("is_in_band(STATE, m) ? {} : zero()", load);
    }
    case Op::kForward:
      if (const auto index = IndexIn(round.forwards, term); index && after_forward)
        return fmt::format("values[{}]", *index);
      return Temporary(term) + "[address(FULL, 0, m)]";
    case Op::kNoise:
      return fmt::format("noise(STATE, (uint2)({:.0f}u, {:d}), {}, {}, m)", term[0]->value.real(), IsRedrawn(term),
                         IsRedrawn(term) ? "draw" : "0", DomainOf(term).odd);
    default: return LoadUniform(term);
  }
}

std::string RoundBuilder::CoordinateCode(int axis) const {
  const std::string index = axis == 2 ? "(lanes)p.z" : fmt::format("{}_points(p)", AxisName(axis));
  const std::string spacing = source.RealCode(setup.grid.Spacing(axis));
  if (round.space != Space::kDoubled) {
    return fmt::format("{} * {} + {}", index, spacing, source.RealCode(setup.grid.Coordinate(axis, 0)));
  }
  return fmt::format("({0} - is_less((lanes){1}, {0}) * (lanes){2}) * {3}", index, band[axis].length / 2,
                     band[axis].length, spacing);
}

std::string RoundBuilder::CallersArray(int index) {
  return UseBuffer({BufferUse::Kind::kArray, fmt::format("array{}", index), "real", index, PointLayout(setup).pieces});
}

/// Returns whether the array is in pieces, and so needs functions of its own.
bool RoundBuilder::IncludeAccessInPieces(const std::string& name) {
  if (std::ranges::find(plan_.buffers, name, &BufferUse::name)->pieces.Count() == 1) return false;
  if (read_in_pieces_.insert(name).second)
    source.Include({"array_pieces.cl"},
                   {{"READ", "read_" + name}, {"WRITE", "write_" + name}, {"ELEMENT(i)", name + "[i]"}});
  return true;
}

std::string RoundBuilder::ReadArray(const std::string& name) {
  if (IncludeAccessInPieces(name)) return fmt::format("read_{}(ARGUMENTS, p)", name);
  if (!stages_arrays) return fmt::format("read_array({}, p)", name);
  staged_.push_back({name, false});
  return fmt::format("array_line(scratch, {})[p.x]", staged_.size() - 1);
}

std::string RoundBuilder::WriteArray(const std::string& name, const std::string& value) {
  if (IncludeAccessInPieces(name)) return fmt::format("  write_{}(ARGUMENTS, p, {});\n", name, value);
  if (!stages_arrays) return fmt::format("  write_array({}, p, {});\n", name, value);
  staged_.push_back({name, true});
  return fmt::format("  if (!p.mirrored) array_line(scratch, {})[p.x] = {};\n", staged_.size() - 1, value);
}

RoundBuilder::Loaded RoundBuilder::LoadAtPoint(Term term, Emitter& emitter) {
  switch (term->op) {
    case Op::kCoordinate: return CoordinateCode(term->tag);
    case Op::kStored: return ReadArray(Temporary(term));
    case Op::kArray: return ReadArray(CallersArray(term->tag));
    case Op::kInverse:
      if (const auto index = IndexIn(round.inverses, term)) return fmt::format("values[{}]", *index);
      return emitter.Real(round.derived.at(term));
    default: return LoadUniform(term);
  }
}

void RoundBuilder::AppendSource(std::string_view name, const std::vector<Term>& fields, std::string_view carried) {
  source.Append(fmt::format("\nINLINE cplx {}(PARAMETERS, int field, Mode m) {{\n", name));
  AppendChoice(fields, [&](Term term) { return LoadAtMode(term, carried, false); });
}

void RoundBuilder::AppendHandOver(const std::vector<Term>& fields) {
  source.Append("\nINLINE cplx hand_over(PARAMETERS, int field, Mode m, const cplx* values) {\n");
  handed_ = Repeats() ? 0 : forwards;
  AppendChoice(fields, [&](Term term) -> Loaded {
    if (!Repeats() || !term.Is(Op::kModes) || SlotOf(term).buffer != Slot::kInput) return LoadAtMode(term, "", true);
    handed_ = std::max(*handed_, SlotOf(term).field + 1);
    return fmt::format("values[{}]", SlotOf(term).field);
  });
}

/// The body of a function that returns field number `field`.
void RoundBuilder::AppendChoice(const std::vector<Term>& fields, const Emitter::Loader& loader) {
  for (std::size_t field = 0; field < fields.size(); ++field) {
    Emitter emitter(setup.precision, loader);
    const std::string value = emitter.Complex(fields[field]);
    const std::string condition = field + 1 < fields.size() ? fmt::format("if (field == {}) ", field) : "";
    source.Append(fmt::format("{}{{\n{}  return {};\n}}\n", condition, emitter.Statements(), value));
  }
  source.Append(fields.empty() ? "  return zero();\n}\n" : "}\n");
}

void RoundBuilder::AppendUserFunctions() {
  std::vector<Term> roots = round.forwards;
  for (const auto* jobs : {&round.reductions, &round.stores}) roots.insert(roots.end(), jobs->begin(), jobs->end());
  for (const auto& output : round.outputs) roots.push_back(output.second);
  std::set<int> used;
  for (const Term term : PostOrder(roots)) {
    if (term.Is(Op::kUserCall)) used.insert(term->tag);
  }
  for (const int index : used) {
    const expr::UserFunction& function = roots.front()->graph->functions[index];
    std::vector<std::string> parameters, unions, arguments;
    for (int i = 0; i < function.arity; ++i) {
      parameters.push_back(fmt::format("lanes a{}", i));
      unions.push_back(fmt::format("b{0} = {{a{0}}}", i));
      arguments.push_back(fmt::format("b{}.each[lane]", i));
    }
    // The macro keeps the user's name apart from the engine's own.
    source.AppendVerbatim(fmt::format(
        "\n#define {0} user_{0}\n#line 1 \"{0}\"\n{1}\n#line 1 \"generated\"\n#undef {0}\n"
        "INLINE lanes {2}({3}) {{\n  Lanes result, {4};\n"
        "  for (int lane = 0; lane < LANES; ++lane) result.each[lane] = user_{0}({5});\n  return result.all;\n}}\n",
        function.name, function.source, LanewiseName(function), fmt::join(parameters, ", "), fmt::join(unions, ", "),
        fmt::join(arguments, ", ")));
  }
}

void RoundBuilder::AppendPointwise() {
  bool is_plain = true;
  Emitter emitter(setup.precision, [&](Term term) {
    const bool is_costly = term.Is(Op::kCall) || term.Is(Op::kUserCall) ||
                           (!stages_arrays && (term.Is(Op::kArray) || term.Is(Op::kStored)));
    is_plain = is_plain && (!is_costly || term.IsKnownToHost() || IsCall(term, "fabs"));
    return LoadAtPoint(term, emitter);
  });
  std::string results;
  for (int f = 0; f < forwards; ++f)
    results += fmt::format("  values[{}] = {};\n", f, emitter.Real(round.forwards[f][0]));
  for (std::size_t r = 0; r < round.reductions.size(); ++r) {
    results += fmt::format("  terms[{}] = {};\n", r, emitter.Real(round.reductions[r][0]));
  }
  for (const Term store : round.stores) results += WriteArray(Temporary(store), emitter.Real(store[0]));
  for (const auto& [array, term] : round.outputs) results += WriteArray(CallersArray(array), emitter.Real(term));
  source.Append(fmt::format("\nINLINE void pointwise(PARAMETERS, Point p, lanes* values, lanes* terms) {{\n{}{}}}\n",
                            emitter.Statements(), results));
  source.Include({"point.cl"});
  has_short_pointwise_ = is_plain && (stages_arrays || (round.stores.empty() && round.outputs.empty())) &&
                         std::ranges::count(emitter.Statements(), '\n') < 64;
}

void RoundBuilder::AppendExpressions() {
  if (round.HasPoints()) {
    AppendUserFunctions();
    AppendPointwise();
  }
  AppendUpdate();
}

}  // namespace nablacl::spectral
