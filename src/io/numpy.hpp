#pragma once

#include "nablacl/io/array_file.hpp"

namespace nablacl::io {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

std::unique_ptr<ArrayFile> OpenNpy(const Path& path);
std::unique_ptr<ArrayFile> OpenNpz(const Path& path);

}  // namespace nablacl::io
