#pragma once

#include <string>
#include <vector>

#include "codegen/program_source.hpp"

namespace nablacl::line {

/// Neither direction scales. The forward one has the factors exp(−2πi·jk/length).
enum class Direction { kForward, kInverse };

/// OpenCL C through which a transform takes its input and gives its result. It is compiled into the first and the last
/// level, so a layout, a multiplier or a choice of modes costs no pass over memory. On a GPU the hooks may also use
/// `s`, the element's seat.
struct Hooks {
  std::string parameters;  ///< that the two may use, at least one: "global const cplx* in, global cplx* out"
  std::string load;        ///< an expression for element `index` of the input, as a `cplx`: "in[index]"
  std::string store;       ///< a statement that takes `value` as element `index` of the result: "out[index] = value"

  /// The parameters that kernels/line/cpu/transform.cl and kernels/line/gpu/transform.cl have in common.
  std::vector<codegen::Macro> Macros(const std::string& function, Direction direction) const {
    return {{"FUNCTION", function},
            {"IS_INVERSE", direction == Direction::kInverse},
            {"HOOK_PARAMETERS", parameters},
            {"LOAD(index)", "(" + load + ")"},
            {"STORE(index, value)", store}};
  }
};

}  // namespace nablacl::line
