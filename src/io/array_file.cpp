#include "nablacl/io/array_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "io/hdf5_arrays.hpp"
#include "io/netcdf3.hpp"
#include "io/numpy.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::io {

std::unique_ptr<ArrayFile> ArrayFile::Open(const Path& path) {
  std::string start(16, '\0');
  File(path, O_RDONLY).Read(start.data(), start.size());
  if (start.starts_with(kNpyMagic)) return OpenNpy(path);
  if (start.starts_with("PK")) return OpenNpz(path);
  if (start.starts_with(kNetcdf3Magic)) return OpenNetcdf3(path);
  // Formats 6 and 7 call themselves 5.0, and format 4 has no such text.
  if (start.starts_with("MATLAB 5.0") ||
      (path.extension() == ".mat" && !start.starts_with("MATLAB") && !start.starts_with("\x89HDF"))) {
    throw InputError(fmt::format("{} is a MATLAB file of a format before 7.3; save it with -v7.3", path.native()));
  }
  return OpenHdf5(path);
}

bool ArrayFile::Holds(const std::string& name) const { return std::ranges::count(Names(), name) > 0; }

}  // namespace nablacl::io
