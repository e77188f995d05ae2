#include "nablacl/backend/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>

#include "backend/kernel_state.hpp"
#include "backend/query.hpp"
#include "backend/source.hpp"
#include "backend/state.hpp"

namespace nablacl {
namespace detail {

struct ProgramState {
  std::string name;
  cl::Program handle;
  cl::Device device;
  std::vector<std::string> kernel_names;
  Signatures signatures;
  bool from_cache = false;
};

}  // namespace detail

namespace {

using detail::Create;
using detail::ProgramState;
using detail::Query;
using detail::QueryText;

/// To hand over a binary, PoCL compiles each kernel for any size of work-group, and at the first launch it compiles it
/// again for the real size. So the binary stays in PoCL's own cache, unless that or the second compilation is switched
/// off.
bool KeepsOwnBinaries(const DeviceInfo& device) {
  const auto is_off = [](const char* setting) { return std::getenv(setting) && *std::getenv(setting) != '1'; };
  return device.IsPocl() && !is_off("POCL_KERNEL_CACHE") && !is_off("POCL_WORK_GROUP_SPECIALIZATION");
}

/// Takes one program from its source, or from the cache, to a ProgramState.
class Builder {
 public:
  Builder(const OpenclBackend& backend, detail::BackendState& state, std::string_view source,
          const CompileOption& options, const std::string& name, bool check_arguments)
      : backend_(backend),
        state_(state),
        source_(detail::ExpandIncludes(source, name, options)),
        check_arguments_(check_arguments),
        program_{.name = name, .device = backend.Device()} {
    if (const auto precision = options.RequiredPrecision()) backend.Info().Require(*precision);
    flags_ = options.Flags();
    if (!source_.self_contained) {
      const std::string folder = std::filesystem::path(name).parent_path();
      flags_ = CompileOption(options).KernelIncludePath(folder.empty() ? "." : folder).str();
      // A driver's own cache may look at this text alone, and miss a change in the files that it finds.
      source_.text += fmt::format("constant long nablacl_build_time = {};\n",
                                  std::chrono::system_clock::now().time_since_epoch().count());
    }
    if (check_arguments) flags_ += "-cl-kernel-arg-info";
  }

  std::shared_ptr<const ProgramState> Run() {
    const DiskCache& cache = backend_.Cache();
    const bool cacheable = cache.Enabled() && source_.self_contained;
    const std::string key = fmt::format("program 1\n{}\n{}\n{}", check_arguments_, flags_, source_.text);
    // PoCL packs and unpacks a binary in a folder that all processes share, and crashes if one replaces a file there.
    const auto hold = cacheable && backend_.Info().IsPocl() ? cache.Hold(key) : nullptr;
    const auto entry = cacheable ? cache.Load(key) : std::nullopt;
    program_.from_cache = entry && Restore(*entry);
    if (!program_.from_cache) {
      Adopt(FromSource(source_.text, flags_));
      if (check_arguments_) ReadParameters();
      const auto binary = [&] { return KeepsOwnBinaries(backend_.Info()) ? std::string() : Binary(); };
      if (cacheable && !cache.Store(key, Serialize(program_.signatures) + '\0' + binary())) {
        backend_.Log(fmt::format("could not keep '{}' in the cache at {}", program_.name, cache.Directory()));
      }
    }
    return std::make_shared<const ProgramState>(std::move(program_));
  }

 private:
  cl_int Build(const cl::Program& program, const std::string& flags) const {
    return clBuildProgram(program(), 1, &backend_.Device()(), flags.c_str(), nullptr, nullptr);
  }

  cl::Program FromSource(const std::string& text, const std::string& flags) const {
    const char* characters = text.c_str();
    const std::string action = fmt::format("building '{}'", program_.name);
    for (int attempts_left = 4;; --attempts_left) {
      auto program =
          Create<cl::Program>(action, clCreateProgramWithSource, backend_.Context()(), 1, &characters, nullptr);
      const cl_int status = Build(program, flags);
      if (status == CL_SUCCESS) return program;
      std::string log = QueryText(clGetProgramBuildInfo, program(), backend_.Device()(), CL_PROGRAM_BUILD_LOG);
      // Before version 6, PoCL fails without a diagnostic when another process writes the same program to its cache.
      if (status == CL_BUILD_PROGRAM_FAILURE && log.find("error") == std::string::npos && attempts_left > 0) continue;
      throw BuildError(status, flags_.empty() ? action : fmt::format("{} with the options '{}'", action, flags_),
                       detail::WithSourcePositions(std::move(log), text));
    }
  }

  /// A cache entry holds the signatures, a zero byte and the binary, unless the driver keeps that. Returns false if the
  /// driver rejects it.
  bool Restore(std::string_view entry) {
    const std::string_view signatures = entry.substr(0, entry.find('\0'));
    const std::string_view binary = entry.substr(std::min(signatures.size() + 1, entry.size()));
    if (binary.empty() && !KeepsOwnBinaries(backend_.Info())) return false;
    const cl::Program program = binary.empty() ? FromSource(source_.text, flags_) : FromBinary(binary);
    if (!program()) return false;
    Adopt(program);
    program_.signatures = detail::ParseSignatures(signatures);
    return true;
  }

  cl::Program FromBinary(std::string_view binary) const {
    const std::size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const cl::Program program(
        clCreateProgramWithBinary(backend_.Context()(), 1, &backend_.Device()(), &size, &bytes, nullptr, nullptr));
    return program() && Build(program, flags_) == CL_SUCCESS ? program : cl::Program();
  }

  void Adopt(const cl::Program& program) {
    program_.handle = program;
    if (Query<std::size_t>(clGetProgramInfo, program(), CL_PROGRAM_NUM_KERNELS) == 0) return;
    const std::string names = QueryText(clGetProgramInfo, program(), CL_PROGRAM_KERNEL_NAMES);
    for (std::size_t start = 0; start < names.size(); start += program_.kernel_names.back().size() + 1) {
      program_.kernel_names.push_back(names.substr(start, names.find(';', start) - start));
    }
  }

  void ReadParameters() {
    program_.signatures = detail::ReadSignatures(program_.handle, program_.kernel_names);
    try {
      ResolveTypedefs(program_.signatures, backend_.Context(), state_.ServiceQueue(),
                      [&](const std::string& probe) { return FromSource(source_.text + probe, flags_ + " -w"); });
    } catch (const BuildError&) {
      backend_.Log(fmt::format(
          "the compiler does not tell what the typedefs of '{}' stand for, so arguments of those types go unchecked",
          program_.name));
    }
  }

  /// Empty if the driver has none to give. An adopted context may have several devices, each with a slot.
  std::string Binary() const {
    cl_program program = program_.handle();
    const auto count = Query<cl_uint>(clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES);
    std::vector<cl_device_id> devices(count);
    std::vector<std::size_t> sizes(count);
    const auto query = [&](cl_program_info key, auto& values) {
      // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
      return clGetProgramInfo(program, key, count * sizeof(values[0]), values.data(), nullptr) == CL_SUCCESS;
    };
    if (!query(CL_PROGRAM_DEVICES, devices) || !query(CL_PROGRAM_BINARY_SIZES, sizes)) return {};
    std::vector<std::string> binaries;
    std::vector<char*> slots;
    binaries.reserve(count);
    for (const std::size_t size : sizes) slots.push_back(binaries.emplace_back(size, '\0').data());
    const std::size_t ours = std::ranges::find(devices, backend_.Device()()) - devices.begin();
    return ours < count && query(CL_PROGRAM_BINARIES, slots) ? binaries[ours] : std::string();
  }

  const OpenclBackend& backend_;
  detail::BackendState& state_;
  detail::ExpandedSource source_;
  const bool check_arguments_;
  std::string flags_;
  ProgramState program_;
};

}  // namespace

Program OpenclBackend::BuildProgram(const std::string& file, const CompileOption& options) const {
  return BuildSource(detail::ReadSourceFile(file), options, file);
}

Program OpenclBackend::BuildSource(std::string_view source, const CompileOption& options,
                                   const std::string& name) const {
  return Register(Program(Builder(*this, *state_, source, options, name, /*check_arguments=*/true).Run()));
}

Program OpenclBackend::CompileFile(const std::string& file, const CompileOption& options) const {
  return CompileSource(detail::ReadSourceFile(file), options, file);
}

Program OpenclBackend::CompileSource(std::string_view source, const CompileOption& options,
                                     const std::string& name) const {
  return Program(Builder(*this, *state_, source, options, name, /*check_arguments=*/false).Run());
}

Program OpenclBackend::Register(Program program) const {
  for (const std::string& name : program.KernelNames()) {
    Kernel kernel = program.CreateKernel(name);
    std::unique_lock lock(state_->kernels_mutex);
    const bool is_new = state_->kernels.insert_or_assign(name, std::move(kernel)).second;
    lock.unlock();
    if (!is_new) Log(fmt::format("the kernel '{}' of '{}' replaces an earlier one", name, program.state_->name));
  }
  return program;
}

Kernel OpenclBackend::GetKernel(std::string_view name) const {
  const std::scoped_lock lock(state_->kernels_mutex);
  if (const auto kernel = state_->kernels.find(name); kernel != state_->kernels.end()) return kernel->second;
  throw InputError(fmt::format("unknown kernel '{}'; {}", name, detail::SuggestFrom(name, state_->kernels)));
}

const cl::Program& Program::Handle() const { return state_->handle; }
std::vector<std::string> Program::KernelNames() const { return state_->kernel_names; }
bool Program::FromCache() const { return state_->from_cache; }

Kernel Program::CreateKernel(std::string_view name) const {
  if (std::ranges::count(state_->kernel_names, name) == 0) {
    throw InputError(
        fmt::format("'{}' has no kernel '{}'; {}", state_->name, name, SuggestName(name, state_->kernel_names)));
  }
  Kernel kernel;
  kernel.state_ = std::make_shared<detail::KernelState>();
  detail::KernelState& state = *kernel.state_;
  state.name = name;
  state.handle =
      Create<cl::Kernel>(fmt::format("creating the kernel '{}'", name), clCreateKernel, Handle()(), state.name.c_str());
  if (const auto known = state_->signatures.find(name); known != state_->signatures.end())
    state.parameters = known->second;
  const auto query = [&]<class T>(cl_kernel_work_group_info key, T& value) {
    value = Query<T>(clGetKernelWorkGroupInfo, state.handle(), state_->device(), key);
  };
  query(CL_KERNEL_WORK_GROUP_SIZE, state.max_work_group_size);
  query(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, state.required_work_group);
  query(CL_KERNEL_LOCAL_MEM_SIZE, state.own_local_bytes);
  return kernel;
}

detail::KernelState& Kernel::State() const {
  if (!state_) throw InputError("this Kernel is empty: get one from Program::CreateKernel");
  return *state_;
}

const std::string& Kernel::Name() const { return State().name; }
const cl::Kernel& Kernel::Handle() const { return State().handle; }
std::size_t Kernel::MaxWorkGroupSize() const { return State().max_work_group_size; }

void Kernel::SetArgument(unsigned index, std::size_t bytes, const void* value) const {
  if (const cl_int status = clSetKernelArg(Handle()(), index, bytes, value); status != CL_SUCCESS) {
    throw OpenclError(status,
                      fmt::format("setting argument {} of the kernel '{}' to {} bytes", index + 1, Name(), bytes));
  }
}

}  // namespace nablacl
