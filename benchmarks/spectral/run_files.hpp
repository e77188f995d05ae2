#pragma once

#include <string>
#include <vector>

namespace nablacl::benchmark {

/// Prints a table of the steps of run files: on the engine that each asks for, on the library engine unless `is_brief`,
/// and beside Navier-Stokes on the same grid. `overrides` are as for `nablacl run --set`.
void PrintRunFiles(const std::vector<std::string>& files, const std::vector<std::string>& overrides, bool is_brief);

}  // namespace nablacl::benchmark
