#pragma once

#include <string_view>
#include <vector>

#include "codegen/program_source.hpp"
#include "nablacl/backend/opencl_backend.hpp"

namespace nablacl::fft {

/// Those of kernels/fft.
const codegen::TemplateSet& Templates();

/// One template after its macros, which also hold for any code that follows.
std::string FillTemplate(std::string_view path, const std::vector<codegen::Macro>& macros);

Program CompileTemplate(const OpenclBackend& backend, std::string_view path, const std::vector<codegen::Macro>& macros);

}  // namespace nablacl::fft
