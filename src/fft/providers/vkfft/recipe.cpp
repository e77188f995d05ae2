#include "fft/providers/vkfft/recipe.hpp"

#include <future>
#include <type_traits>

namespace nablacl::fft {
namespace {

// Calls `bytes(pointer, count)` on each piece of `value` in turn, to read it or to write it.
template <class T, class Bytes>
void Visit(T& value, const Bytes& bytes) {
  const auto visit_all = [&](auto&... members) { (Visit(members, bytes), ...); };
  if constexpr (std::is_trivially_copyable_v<T>) {
    bytes(&value, sizeof value);
  } else if constexpr (std::is_same_v<T, Recipe>) {
    visit_all(value.launches[0], value.launches[1], value.tables, value.scratch_bytes, value.reads_reals_in_pairs,
              value.settings);
  } else if constexpr (std::is_same_v<T, Recipe::Launch>) {
    visit_all(value.source, value.kernel, value.input, value.output, value.group_lines, value.global, value.local,
              value.tables);
  } else {
    std::size_t size = value.size();
    visit_all(size);
    value.resize(size);
    if constexpr (std::is_same_v<T, std::string>) {
      bytes(value.data(), size);
    } else {
      for (auto& element : value) visit_all(element);
    }
  }
}

class RecipeTransform : public Transform {
 public:
  RecipeTransform(const OpenclBackend& backend, const Recipe& recipe) {
    scratch_bytes = recipe.scratch_bytes;
    reads_reals_in_pairs = recipe.reads_reals_in_pairs;
    settings = recipe.settings;

    CompileOption options;
    if (settings->max_registers != 0)
      options.AddFlags("-cl-nv-maxrregcount=" + std::to_string(settings->max_registers));
    std::vector<std::future<Program>> programs;
    for (const Side from : {kSignal, kSpectrum}) {
      for (const Recipe::Launch& launch : recipe.launches[from]) {
        programs.push_back(
            std::async(BuildPolicy(backend), [&] { return backend.CompileSource(launch.source, options, "VkFFT"); }));
      }
    }
    const OpenclBackend planning = OnPlanningQueue(backend);
    for (const std::string& table : recipe.tables) {
      tables_.push_back(backend.Allocate("fft tables", table.size(), CL_MEM_READ_ONLY));
      table_bytes += table.size();
      planning.Write(Buffer<char>(tables_.back()), table);
    }
    auto program = programs.begin();
    for (const Side from : {kSignal, kSpectrum}) {
      for (const Recipe::Launch& launch : recipe.launches[from]) AddStep(from, launch, (program++)->get());
    }
  }

  void Run(Chain& chain, Side from, const Bindings& bindings) const override {
    for (const Step& step : steps_[from]) {
      const Location& input = bindings[step.input];
      const Location& output = bindings[step.output];
      const std::array<cl_ulong, 2> offsets = {input.offset, output.offset};
      CheckOpencl(clSetKernelArg(step.kernel(), 0, sizeof(cl_mem), &input.memory), "setting an FFT's input");
      CheckOpencl(clSetKernelArg(step.kernel(), 1, sizeof(cl_mem), &output.memory), "setting an FFT's output");
      if (step.offsets != offsets) {
        CheckOpencl(clSetKernelArg(step.kernel(), step.offsets_index, sizeof offsets, &offsets), "setting FFT offsets");
        step.offsets = offsets;
      }
      chain.Launch("fft pass", step.kernel(), 3, step.global.data(), step.local.data());
    }
  }

 private:
  struct Step {
    cl::Kernel kernel;
    Binding input;
    Binding output;
    cl_uint offsets_index;
    std::array<std::size_t, 3> global;
    std::array<std::size_t, 3> local;
    mutable std::optional<std::array<cl_ulong, 2>> offsets;  // as the kernel holds them
  };

  void AddStep(Side from, const Recipe::Launch& launch, const Program& program) {
    const Kernel kernel = program.CreateKernel(launch.kernel);
    cl_uint index = 2;
    for (const std::size_t table : launch.tables) kernel.SetArgument(index++, tables_[table]);
    steps_[from].push_back({kernel.Handle(), launch.input, launch.output, index, launch.global, launch.local});
    needs_spare[from] = needs_spare[from] || launch.output == kSpare;
    if (settings->keep_source) sources.push_back(launch.source);
  }

  std::vector<DeviceMemory> tables_;
  std::array<std::vector<Step>, 2> steps_;
};

}  // namespace

std::string Serialize(Recipe recipe) {
  std::string result;
  Visit(recipe, [&](const void* data, std::size_t size) { result.append(static_cast<const char*>(data), size); });
  return result;
}

Recipe Deserialize(std::string_view bytes) {
  Recipe recipe;
  Visit(recipe, [&](void* data, std::size_t size) { bytes.remove_prefix(bytes.copy(static_cast<char*>(data), size)); });
  return recipe;
}

std::unique_ptr<Transform> Build(const OpenclBackend& backend, const Recipe& recipe) {
  return std::make_unique<RecipeTransform>(backend, recipe);
}

}  // namespace nablacl::fft
