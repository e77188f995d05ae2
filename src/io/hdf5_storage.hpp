#pragma once

#include <string>

#include "io/hdf5.hpp"

namespace nablacl::io {

/// Opens a dataset for reading. HDF5 gives a fill value, without a word, for data that it lacks: chunks that were never
/// written, a virtual dataset's missing source, or the end of a short external file. This throws InputError instead.
Id OpenWholeDataset(const Hdf5File& file, const std::string& name);

}  // namespace nablacl::io
