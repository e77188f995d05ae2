#include "backend/signature.hpp"

#include <fmt/core.h>

#include <iomanip>
#include <sstream>

#include "backend/query.hpp"

namespace nablacl::detail {
namespace {

using Kind = ElementType::Kind;
using Role = Argument::Role;

/// OpenCL's number and vector types by name. The host has no type for half, so that goes unchecked.
std::vector<std::pair<std::string, ElementType>> BuiltInTypes() {
  std::vector<std::pair<std::string, ElementType>> types;
  for (const Kind kind : {Kind::kSigned, Kind::kUnsigned, Kind::kFloating}) {
    for (std::uint32_t bytes = kind == Kind::kFloating ? 4 : 1; bytes <= 8; bytes *= 2) {
      for (const std::uint8_t lanes : {1, 2, 4, 8, 16}) {
        const ElementType type{kind, lanes, bytes * lanes};
        types.emplace_back(type.Name(), type);
        if (lanes == 4) types.emplace_back(ElementType{kind, 1, bytes}.Name() + '3', type);
      }
    }
  }
  return types;
}

Parameter ReadParameter(cl_kernel kernel, cl_uint index) {
  Parameter parameter{QueryText(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME),
                      QueryText(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME)};
  std::string& type_name = parameter.type_name;
  const auto space =
      Query<cl_kernel_arg_address_qualifier>(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  const auto access =
      Query<cl_kernel_arg_access_qualifier>(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
  parameter.role =
      access != CL_KERNEL_ARG_ACCESS_NONE && !type_name.ends_with('*') && type_name.find("image") != std::string::npos
          ? Role::kImage
      : type_name == "sampler_t"               ? Role::kSampler
      : space == CL_KERNEL_ARG_ADDRESS_LOCAL   ? Role::kLocal
      : space != CL_KERNEL_ARG_ADDRESS_PRIVATE ? Role::kBuffer
                                               : Role::kValue;
  // A typedef can hide an image, or a pointer: the address space is all that is known of those.
  const bool indirect = parameter.role == Role::kBuffer || parameter.role == Role::kLocal;
  if (indirect && !type_name.ends_with('*')) {
    if (access != CL_KERNEL_ARG_ACCESS_NONE) parameter.role = Role::kImage;
    type_name = "void";
  }
  type_name.erase(type_name.find_last_not_of("* ") + 1);
  static const auto built_in = BuiltInTypes();
  for (const auto& [name, type] : built_in) {
    if (name == type_name) parameter.type = type;
  }
  return parameter;
}

bool NeedsResolving(const Parameter& parameter) {
  return parameter.type.kind == Kind::kUnknown && parameter.role != Role::kImage && parameter.role != Role::kSampler &&
         parameter.type_name != "void" && !parameter.type_name.starts_with("half");
}

}  // namespace

Signatures ReadSignatures(const cl::Program& program, const std::vector<std::string>& kernel_names) {
  Signatures signatures;
  for (const std::string& name : kernel_names) {
    const auto kernel = Create<cl::Kernel>("creating a kernel", clCreateKernel, program(), name.c_str());
    std::vector<Parameter>& parameters = signatures[name];
    const auto count = Query<cl_uint>(clGetKernelInfo, kernel(), CL_KERNEL_NUM_ARGS);
    for (cl_uint index = 0; index < count; ++index) parameters.push_back(ReadParameter(kernel(), index));
  }
  return signatures;
}

void ResolveTypedefs(Signatures& signatures, const cl::Context& context, const cl::CommandQueue& queue,
                     const std::function<cl::Program(const std::string&)>& build) {
  std::map<std::string, std::vector<Parameter*>> unknown;
  for (auto& [kernel, parameters] : signatures) {
    for (Parameter& parameter : parameters) {
      if (NeedsResolving(parameter)) unknown[parameter.type_name].push_back(&parameter);
    }
  }
  if (unknown.empty()) return;

  // For each type, the kernel writes its size and its place among the built-in types, counted from 1.
  const auto built_in = BuiltInTypes();
  std::string probe = "\nkernel void nablacl_probe(global uint* nablacl_out) {\n";
  for (const auto& [type_name, parameters] : unknown) {
    probe += fmt::format("*nablacl_out++ = sizeof({});\n*nablacl_out++ =\n", type_name);
    for (std::size_t i = 0; i < built_in.size(); ++i) {
      const auto& [name, type] = built_in[i];
      const std::string test = fmt::format("((sizeof({0}) == {1}) & __builtin_types_compatible_p({0}, {2})) ? {3} :\n",
                                           type_name, type.bytes, name, i + 1);
      probe += name.starts_with("double") ? fmt::format("#ifdef cl_khr_fp64\n{}#endif\n", test) : test;
    }
    probe += "0;\n";
  }
  probe += "}\n";

  constexpr std::string_view kAction = "probing the types of kernel parameters";
  std::vector<cl_uint> answers(2 * unknown.size());
  const std::size_t bytes = answers.size() * sizeof(cl_uint), one = 1;
  const cl::Program program = build(probe);
  const auto kernel = Create<cl::Kernel>(kAction, clCreateKernel, program(), "nablacl_probe");
  const auto out = Create<cl::Buffer>(kAction, clCreateBuffer, context(), CL_MEM_WRITE_ONLY, bytes, nullptr);
  CheckOpencl(clSetKernelArg(kernel(), 0, sizeof(cl_mem), &out()), kAction);
  CheckOpencl(clEnqueueNDRangeKernel(queue(), kernel(), 1, nullptr, &one, &one, 0, nullptr, nullptr), kAction);
  CheckOpencl(clEnqueueReadBuffer(queue(), out(), CL_TRUE, 0, bytes, answers.data(), 0, nullptr, nullptr), kAction);

  auto answer = answers.begin();
  for (const auto& [type_name, parameters] : unknown) {
    const cl_uint size = *answer++, place = *answer++;
    for (Parameter* parameter : parameters) {
      parameter->type = place > 0 ? built_in.at(place - 1).second : ElementType{Kind::kStruct, 1, size};
    }
  }
}

std::string Serialize(const Signatures& signatures) {
  std::string text;
  for (const auto& [kernel, parameters] : signatures) {
    text += fmt::format("{} {}\n", kernel, parameters.size());
    for (const auto& [name, type_name, role, type] : parameters) {
      text += fmt::format("\"{}\" \"{}\" {} {} {} {}\n", name, type_name, static_cast<int>(role),
                          static_cast<int>(type.kind), type.lanes, type.bytes);
    }
  }
  return text;
}

Signatures ParseSignatures(std::string_view text) {
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  Signatures signatures;
  std::string kernel;
  for (std::size_t count = 0; stream >> kernel >> count;) {
    std::vector<Parameter>& parameters = signatures[kernel];
    parameters.resize(count);
    for (Parameter& parameter : parameters) {
      int role = 0, kind = 0, lanes = 1;
      std::uint32_t bytes = 0;
      stream >> std::quoted(parameter.name) >> std::quoted(parameter.type_name) >> role >> kind >> lanes >> bytes;
      parameter.role = static_cast<Role>(role);
      parameter.type = {static_cast<Kind>(kind), static_cast<std::uint8_t>(lanes), bytes};
    }
  }
  return signatures;
}

}  // namespace nablacl::detail
