#pragma once

#include <cstdint>
#include <string_view>

#include "io/hdf5.hpp"
#include "nablacl/core/grid.hpp"
#include "nablacl/io/provenance.hpp"

// The attributes that snapshots and checkpoints share. docs/file_formats.md describes them.
namespace nablacl::io {

constexpr int kFormatVersion = 1;

/// `kind` is "snapshot" or "checkpoint".
void WriteHeader(const Hdf5File& file, std::string_view kind, const Provenance& provenance, const Grid& grid,
                 double time, std::int64_t step);

/// Whether nablacl wrote the file as one of that kind. Throws if that was in a later format.
bool IsOfKind(const Hdf5File& file, std::string_view kind);

void CheckFormatVersion(const Path& path, int version);

Grid ReadGrid(const Hdf5File& file);
std::int64_t ReadFirstDraw(const Hdf5File& file);

}  // namespace nablacl::io
