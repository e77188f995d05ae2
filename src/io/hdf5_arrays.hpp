#pragma once

#include "nablacl/io/array_file.hpp"

namespace nablacl::io {

/// A plain HDF5 file, or one in a format that builds on it: netCDF-4 or MATLAB's v7.3.
std::unique_ptr<ArrayFile> OpenHdf5(const Path& path);

}  // namespace nablacl::io
