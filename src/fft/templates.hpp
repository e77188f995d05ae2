#pragma once

#include <string_view>
#include <vector>

#include "line/line_source.hpp"
#include "nablacl/backend/opencl_backend.hpp"

namespace nablacl::fft {

/// Those of kernels/fft and of the layers below.
const codegen::TemplateSet& Templates();

/// One template after its macros, which also hold for any code that follows.
std::string FillTemplate(std::string_view path, const std::vector<codegen::Macro>& macros);

Program CompileTemplate(const OpenclBackend& backend, std::string_view path, const std::vector<codegen::Macro>& macros);
Program CompileGenerated(const OpenclBackend& backend, const std::string& source, const std::string& name);

/// Planning runs kernels and waits for them, which the caller's queues may be in no state for.
inline OpenclBackend OnPlanningQueue(const OpenclBackend& backend) { return backend.OnQueue("fft planning"); }

DeviceMemory UploadTables(const OpenclBackend& backend, const line::LineSource& source, Precision precision);

}  // namespace nablacl::fft
