#pragma once

#include <string>
#include <vector>

#include "spectral/emit/kernel_source.hpp"
#include "spectral/plan/gpu_shape.hpp"

// Gives a GPU pass its transforms, from line/gpu.
namespace nablacl::spectral {

/// Appends a transform of `batch` lines from the modes to the points, or back, and returns its name.
std::string AppendTransform(KernelSource& source, const std::string& name, const GroupShape& shape, bool is_inverse,
                            int batch = 1);

/// `others`, and the macros through which a pass knows its shape.
std::vector<Macro> ShapeMacros(const GroupShape& shape, std::vector<Macro> others);

}  // namespace nablacl::spectral
