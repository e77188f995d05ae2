#pragma once

#include <string>
#include <string_view>

#include "nablacl/backend/compile_option.hpp"

namespace nablacl::detail {

/// A program with its includes written in, and #line directives that keep the compiler's messages true.
///
/// Drivers never see the include paths, so spaces in them do no harm, and the text is all that a cache must key on.
struct ExpandedSource {
  std::string text;
  /// False if the driver has to search for files itself, as for `#include MACRO` or `__has_include`.
  bool self_contained = true;
};

/// Quoted includes are sought beside their file first. Then all are sought among the headers in memory, along the
/// include paths, and in the working directory.
ExpandedSource ExpandIncludes(std::string_view source, const std::string& name, const CompileOption& options);

/// NVIDIA's compiler ignores #line and reports "<kernel>:N:". This puts the user's file and line in its place.
/// It also undoes the escapes that Intel's CPU compiler leaves in the names of files.
std::string WithSourcePositions(std::string log, std::string_view expanded_text);

std::string ReadSourceFile(const std::string& path);

/// The C identifier that `text` starts with, or nothing.
std::string_view LeadingIdentifier(std::string_view text);

/// A C string literal.
std::string Quoted(std::string_view text);

}  // namespace nablacl::detail
