#include "spectral/emit/pointwise_code.hpp"
#include "spectral/emit/source_code.hpp"
#include "spectral/emit/update_code.hpp"
#include "spectral/engines/library/library_engine.hpp"

namespace nablacl::spectral {
namespace {

/// A list of pointers to the fields.
std::string PointersTo(const LibraryPasses::Fields& fields, std::size_t element_bytes) {
  std::vector<std::string> pointers;
  for (int field = 0; field < fields.count; ++field) {
    const auto [array, offset] = fields.At(field);
    pointers.push_back(fields.is_bundled ? fmt::format("&{}[{}]", array, offset / element_bytes) : array);
  }
  return pointers.empty() ? "0" : fmt::format("{}", fmt::join(pointers, ", "));
}

/// The macros through which the kernels find the fields.
std::vector<Macro> ArrayMacros(const Setup& setup, const LibraryPasses& passes) {
  const auto index = [](std::size_t value) { return fmt::format("((index_t){})", value); };
  std::vector<Macro> macros = {{"LINES", index(passes.lines)},
                               {"SPECTRA", PointersTo(passes.spectra, setup.CellBytes())},
                               {"POINT_ARRAYS", PointersTo(passes.points, setup.RealBytes())}};
  if (passes.spectra.is_bundled) macros.emplace_back("spectrum0", "(&all_spectra[0])");
  if (!passes.is_batched) return macros;
  macros.insert(macros.end(), {{"IN_PIECES", true},
                               {"BATCH_COLUMNS", index(passes.batch_columns)},
                               {"BATCH_STRIDE", index(passes.spectra.batch_bytes / setup.CellBytes())},
                               {"SPECTRA_STRIDE", index(passes.spectra.FieldBytes() / setup.CellBytes())},
                               {"POINTS_STRIDE", index(passes.points.FieldBytes() / setup.RealBytes())}});
  return macros;
}

}  // namespace

void AppendKernels(RoundCode& code, const LibraryPasses& passes) {
  const RoundContext& context = code.context;
  code.source.Define({{"FORWARD_SCALE", code.source.RealCode(1 / static_cast<double>(context.band.TotalLength()))}});
  AppendSource(code, "source_x", OperandsOf(context.round.inverses));
  AppendPointwise(code);
  AppendUpdate(code);
  code.source.Include({"spectral/library/points.cl",
                       passes.has_two_plans ? "spectral/library/two_plans.cl" : "spectral/library/one_plan.cl"},
                      ArrayMacros(context.setup, passes));
}

}  // namespace nablacl::spectral
