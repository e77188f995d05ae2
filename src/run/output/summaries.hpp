#pragma once

#include <map>

#include "run/model.hpp"

// What is made from a folder's tables and series, and can be made again from them at any time.
namespace nablacl::run {

/// The table of the members' parameters, with the time at which each was stopped.
void WriteMembers(const Settings& settings, const io::Path& folder, const std::map<std::size_t, double>& stopped);

/// Those of the diagnostics and of each series.
void DrawPlots(const Settings& settings, const io::Path& folder);

/// Films, and copies in The Well's layout. They take a while, and so wait for the end of a run.
void Export(const Settings& settings, const std::vector<SeriesValues>& values, const io::Path& folder);

}  // namespace nablacl::run
