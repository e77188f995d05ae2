#include "spectral/engines/gpu/gpu_transform.hpp"

#include "line/gpu/gpu_transform.hpp"

namespace nablacl::spectral {
namespace {

/// It refers to `shape`.
line::gpu::Shape LineShape(const GroupShape& shape) {
  return {.length = shape.length,
          .line = shape.line,
          .interleave = shape.interleave,
          .turns = shape.turns,
          .local_pairs = shape.TilePairs(),
          .teams = shape.teams,
          .team_stride = 2 * shape.TilePairs() * shape.lines / shape.teams,
          .padding = [&shape](int span, int radix) { return shape.PaddingOf(span, radix); }};
}

}  // namespace

std::string AppendTransform(KernelSource& source, const std::string& name, const GroupShape& shape, bool is_inverse,
                            int batch) {
  using enum line::Direction;
  line::gpu::AppendLevels(source, name, LineShape(shape), is_inverse ? kInverse : kForward, batch);
  return name;
}

std::vector<Macro> ShapeMacros(const GroupShape& shape, std::vector<Macro> others) {
  others.insert(others.end(), {{"LINE", LineShape(shape).Code()},
                               {"THREADS", shape.line.threads},
                               {"LINES", shape.lines},
                               {"SEATS", shape.line.seats},
                               {"LOCAL_PAIRS", shape.TilePairs()}});
  return others;
}

}  // namespace nablacl::spectral
