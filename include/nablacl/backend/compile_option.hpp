#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "nablacl/core/precision.hpp"

namespace nablacl {

/// OpenCL C for exactly this number, in any locale: "1.0", "1e-07f", "(-INFINITY)".
std::string OpenclLiteral(double value);
std::string OpenclLiteral(float value);

/// Macros, include paths and flags for a program build. It adds no flag that was not asked for.
class CompileOption {
 public:
  CompileOption() = default;
  /// Single precision defines USE_SINGLE_PRECISION; double precision makes the build check the device for fp64.
  explicit CompileOption(bool use_single_precision, bool optimize = true);

  /// Defining a name again replaces its value. A value holds no spaces or quotes.
  CompileOption& Define(std::string_view name, std::string_view value = {});
  CompileOption& SetIntConst(std::string_view name, std::int64_t value);
  CompileOption& SetFloatConst(std::string_view name, float value);
  CompileOption& SetDoubleConst(std::string_view name, double value);
  /// A float constant in single precision, otherwise a double one.
  CompileOption& SetRealConst(std::string_view name, double value);

  CompileOption& KernelIncludePath(std::string path);
  /// Serves `#include "name"` from memory, for sources that are embedded in the executable.
  CompileOption& AddHeader(std::string name, std::string text);
  /// Compiler flags as on a command line: "-cl-mad-enable -D N=4 -I kernels".
  CompileOption& AddFlags(std::string_view flags);

  /// Everything as a command line: "-D NAME -D KEY=VALUE -I path ".
  std::string str() const;
  /// The same without the include paths.
  std::string Flags() const;
  bool Defines(std::string_view name) const;
  const std::vector<std::string>& IncludePaths() const { return include_paths_; }
  const std::map<std::string, std::string>& Headers() const { return headers_; }
  std::optional<Precision> RequiredPrecision() const { return precision_; }

 private:
  void SetMacro(std::string_view definition);

  std::optional<Precision> precision_;
  std::vector<std::pair<std::string, std::string>> macros_;  // name, and "NAME" or "NAME=VALUE"
  std::string other_flags_;
  std::vector<std::string> include_paths_;
  std::map<std::string, std::string> headers_;
};

}  // namespace nablacl
