#pragma once

#include <array>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "backend/signature.hpp"

namespace nablacl::detail {

struct KernelState {
  std::string name;
  cl::Kernel handle;
  std::optional<std::vector<Parameter>> parameters;  // absent if the program was built without argument checks
  std::size_t max_work_group_size = 0;
  std::array<std::size_t, 3> required_work_group{};  // zeros unless the source fixes it
  std::size_t own_local_bytes = 0;
  std::mutex mutex;  // held from setting the first argument to the enqueue
};

}  // namespace nablacl::detail
