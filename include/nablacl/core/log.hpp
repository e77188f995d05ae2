#pragma once

#include <functional>
#include <string_view>

namespace nablacl {

/// Receives the library's remarks, one line at a time. The library itself never prints.
using LogSink = std::function<void(std::string_view line)>;

}  // namespace nablacl
