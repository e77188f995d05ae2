#include "spectral/emit/fused_code.hpp"

#include "spectral/emit/load_code.hpp"
#include "spectral/emit/pointwise_code.hpp"
#include "spectral/emit/source_code.hpp"
#include "spectral/emit/update_code.hpp"
#include "spectral/plan/gpu_shape.hpp"

namespace nablacl::spectral {
namespace {

void DefineArrays(RoundCode& code, const FusedArrays& arrays) {
  const bool shares_blocks = code.context.setup.split.SharesBlocks();
  code.source.Define({{"PLANES_LAYOUT", fmt::format("((Layout){})", arrays.planes.Code())},
                      {"ROWS_LAYOUT", fmt::format("((Layout){})", arrays.rows.Code())},
                      {"BLOCK", fmt::format("((index_t){})", arrays.block.size)},
                      {"OWNER_STRIDE", shares_blocks ? "(RANKS * BLOCK)" : "BLOCK"},
                      {"SHARES_BLOCKS", shares_blocks},
                      {"CHUNK", arrays.chunk_size}});
}

/// A real row is transformed as a complex one: with its points in pairs, or together with a twin row. Either way the
/// forward transform comes out twice as large.
void DefineRows(RoundCode& code) {
  const Band& band = code.context.band;
  const int length = RowLength(code.context.setup, band);
  const bool twins = HasTwins(code.context.setup, band), paired = length < band[0].length;
  const double scale = (paired || twins ? 0.5 : 1) / static_cast<double>(band.TotalLength());
  code.source.Define({{"PAIRED", paired},
                      {"TWIN", twins ? band[1].points / 2 : 0},
                      {"ROW_LENGTH", length},
                      {"ROW_ROOTS", paired ? code.source.Roots(length + 1, band[0].length) : 0},
                      {"FORWARD_SCALE", code.source.RealCode(scale)}});
}

void AppendSources(RoundCode& code, const FusedPasses& passes) {
  const CarriedFields& fields = passes.fields;
  for (int axis = code.context.last_axis; axis > 0; --axis) {
    AppendSource(code, fmt::format("source_{}", AxisName(axis)), passes.SourcesAlong(code.context, axis), "in_planes");
    code.source.DefineList(fmt::format("kOdd_{}", AxisName(axis)), fields.passes[axis].odd);
  }
  if (fields.Next() > 0) {
    const bool hands_over = passes.chaining == Chaining::kHandOver;
    if (hands_over) AppendHandOver(code, fields.next.carried);
    AppendNextSource(code, hands_over ? std::vector<Term>() : fields.next.carried);
    code.source.DefineList("kOdd_next", fields.next.odd);
  }
  AppendSource(code, "source_x", fields.along_x, "in_rows");
}

/// Between two stages, the kernel points each piece of `input` at the state copy that the next stage reads.
void AppendLoopOverStages(RoundCode& code) {
  const std::vector<int>& inputs = code.context.schedule.inputs;
  const Pieces& pieces = code.work.arguments.Buffer(NameOfStateCopy(FieldRef::kInput)).pieces;
  std::vector<std::string> assignments;
  for (std::size_t piece = 0; piece < pieces.Count(); ++piece) {
    const auto name_of = [&](int index) { return pieces.ParameterNames(NameOfStateCopy(index))[piece]; };
    std::string choice;
    for (std::size_t variant = 0; variant < inputs.size(); ++variant)
      choice += fmt::format("variant == {} ? {} : ", variant, name_of(inputs[variant]));
    assignments.push_back(fmt::format("{} = {}0", name_of(FieldRef::kInput), choice));
  }
  code.source.Define({{"STAGES", inputs.size()}, {"NEXT_INPUT", fmt::format("{}", fmt::join(assignments, ", "))}});
  code.source.Include({"spectral/fused/stages.cl"});
}

}  // namespace

void AppendFusedWork(RoundCode& code, const FusedPasses& passes) {
  DefineArrays(code, passes.arrays);
  DefineRows(code);
  code.source.Define({{"RUNS_STAGES", passes.runs_stages},
                      {"MAY_LEAVE", BranchesAroundBarriers(code.context.setup.device)},
                      {"HANDS_OVER", passes.chaining == Chaining::kHandOver},
                      {"REPEATS", code.context.Repeats()}});
  std::string rows;
  for (std::size_t field = 0; StoresRowsAsTheyAre(code.context) && field < code.context.round.forwards.size(); ++field)
    rows += fmt::format("if (field == {}) return &{}; ", field,
                        TemporaryElement(code.context, code.context.round.forwards[field]));
  code.source.Include({"spectral/fused/buffers.cl"});
  code.source.Append(
      fmt::format("INLINE global cplx* forward_result(PARAMETERS, int field, Mode m) {{ {}return in_rows(ARGUMENTS, "
                  "field, m); }}\n",
                  rows));
  AppendSources(code, passes);
  AppendPointwise(code, passes.stream);
  AppendUpdate(code, passes.fields.clusters);
  code.source.Include({"spectral/fused/row.cl"});
  if (passes.runs_stages) AppendLoopOverStages(code);
}

std::vector<Macro> ColumnMacros(int axis, const std::string& prefix, bool of_successor) {
  const std::string of = of_successor ? "next" : std::string{AxisName(axis)};
  return {{"NAME(suffix)", prefix + "_##suffix"},
          {"ALONG", axis},
          {"AXIS", "(ALONG == 2 ? Z_AXIS : Y_AXIS)"},
          {"SOURCE", "source_" + of},
          {"SOURCE_ODD", "kOdd_" + of}};
}

}  // namespace nablacl::spectral
