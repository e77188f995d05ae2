#pragma once

#include "nablacl/io/array_file.hpp"

namespace nablacl::io {

constexpr std::string_view kNetcdf3Magic = "CDF";

/// A file in one of netCDF's classic formats: CDF-1, CDF-2 or CDF-5. A netCDF-4 file is an HDF5 file.
std::unique_ptr<ArrayFile> OpenNetcdf3(const Path& path);

}  // namespace nablacl::io
