#pragma once

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

namespace nablacl::test {

/// A fixture: an empty folder that is removed afterwards.
struct ScratchFolder {
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "nablacl-test-XXXXXX";
    if (!mkdtemp(name.data())) throw std::runtime_error("cannot make " + name);
    folder = name;
  }
  ~ScratchFolder() { std::filesystem::remove_all(folder); }

  std::filesystem::path folder;
};

}  // namespace nablacl::test
