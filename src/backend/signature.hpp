#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "nablacl/backend/argument.hpp"

namespace nablacl::detail {

struct Parameter {
  std::string name;
  std::string type_name;  // as the source spells it, without the '*'
  Argument::Role role = Argument::Role::kValue;
  ElementType type;
};

/// The parameters of each kernel. Drivers give them only for builds from source, so they are cached with the binary.
using Signatures = std::map<std::string, std::vector<Parameter>, std::less<>>;

/// Needs a program that was built with -cl-kernel-arg-info. Types that are not OpenCL's own stay unknown.
Signatures ReadSignatures(const cl::Program& program, const std::vector<std::string>& kernel_names);

/// Finds out what the unknown types are. Drivers report a typedef such as `real` by its name, so this asks the
/// compiler: `build` compiles the program once more, with the given text appended.
void ResolveTypedefs(Signatures& signatures, const cl::Context& context, const cl::CommandQueue& queue,
                     const std::function<cl::Program(const std::string&)>& build);

std::string Serialize(const Signatures& signatures);
Signatures ParseSignatures(std::string_view text);

}  // namespace nablacl::detail
