#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nablacl {

/// The end of a message about an unknown name: "did you mean 'rho'?" if some are near, else "known: a, b, c".
std::string SuggestName(std::string_view unknown, const std::vector<std::string>& known);

/// "1.50 GiB", "312 bytes".
std::string FormatBytes(double bytes);

/// The characters of UTF-8 text, each as its bytes.
std::vector<std::string_view> Characters(std::string_view text);

/// Lowers the case of ASCII letters, whatever the locale.
std::string Lowercase(std::string_view text);

}  // namespace nablacl
