#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "nablacl/core/precision.hpp"

// Edits to the source of one of VkFFT's kernels. Each throws a Refusal if the source has a form that it does not know.

namespace nablacl::fft {

/// Puts `text` before the kernel, at the start of its body or at the end.
void Declare(std::string& source, std::string_view text);
void Prepend(std::string& source, std::string_view text);
void Append(std::string& source, std::string_view text);

/// After the last one.
void AddParameter(std::string& source, std::string_view declaration);

/// Turns each `array[i]` into `macro(i)`.
void Redirect(std::string& source, std::string_view array, std::string_view macro);

/// Turns each load into `READ(i) * scale`. `definitions` must define READ.
void ScaleLoads(std::string& source, std::string_view definitions, double scale, Precision precision);

/// Makes each barrier order global memory too, for a kernel in place whose work-items write what others have read.
void FenceGlobalMemory(std::string& source);

/// Makes the kernel read its local ids from volatile variables. PoCL 7 miscompiles some branches on the ids themselves.
void HideLocalIds(std::string& source);

/// How many complex numbers the kernel keeps in local memory.
std::size_t LocalElements(const std::string& source);

/// VkFFT passes `sincos` the address of a vector's component, which OpenCL C forbids.
std::string RepairSincos(std::string source);

}  // namespace nablacl::fft
