// The only file that includes VkFFT. It serves as a code generator: a dry run of each direction is recorded, and the
// library compiles and launches the kernels itself. That gives wait lists, events, offsets and a cache that VkFFT
// lacks.

#include "fft/providers/vkfft/vkfft_generator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <exception>
#include <map>
#include <unordered_set>

#include "backend/query.hpp"
#include "fft/providers/vkfft/kernel_text.hpp"

// clang-format off
// VkFFT leaks tens of kilobytes per plan, so what it allocates is tracked.
static void* HookAllocate(size_t count, size_t size = 1);
static void HookFree(void*);
#include <math.h>
#include <stdlib.h>
#define malloc HookAllocate
#define calloc HookAllocate
#define free HookFree

// First the types alone.
#define VKFFT_RUNAPP_H
#define VKFFT_INITIALIZEAPP_H
#include <vkFFT.h>
#undef VKFFT_RUNAPP_H
#undef VKFFT_INITIALIZEAPP_H

// Each hook is declared, VkFFT's own function is read, and from then on VkFFT's calls of it reach the hook.
static cl_int HookSetArgument(cl_kernel, cl_uint, size_t, const void*);
static cl_int HookEnqueue(cl_command_queue, cl_kernel, cl_uint, const size_t*, const size_t*, const size_t*, cl_uint,
                          const cl_event*, cl_event*);
static VkFFTResult HookDispatch(VkFFTApplication*, VkFFTAxis*, pfUINT*);
static VkFFTResult HookSchedule(VkFFTApplication*, VkFFTPlan*, int);
static VkFFTResult HookCompile(VkFFTApplication*, VkFFTAxis*);
#define clSetKernelArg HookSetArgument
#define clEnqueueNDRangeKernel HookEnqueue
#include <vkFFT/vkFFT_PlanManagement/vkFFT_API_handles/vkFFT_DispatchPlan.h>
#include <vkFFT/vkFFT_PlanManagement/vkFFT_API_handles/vkFFT_CompileKernel.h>
#include <vkFFT/vkFFT_PlanManagement/vkFFT_HostFunctions/vkFFT_Scheduler.h>
#define VkFFT_DispatchPlan HookDispatch
#define VkFFT_CompileKernel HookCompile
#define VkFFTScheduler HookSchedule
#include <vkFFT/vkFFT_AppManagement/vkFFT_RunApp.h>
#include <vkFFT/vkFFT_AppManagement/vkFFT_InitializeApp.h>
#undef malloc
#undef calloc
#undef free
#undef clSetKernelArg
#undef clEnqueueNDRangeKernel
#undef VkFFT_DispatchPlan
#undef VkFFTScheduler
// clang-format on

namespace nablacl::fft {
namespace {

// What the hooks work on. VkFFT also makes and runs plans of its own, for Rader's and Bluestein's tables.
struct Session {
  Session(const OpenclBackend& planning, const VkfftSettings& wanted);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  OpenclBackend backend;
  VkfftSettings settings;
  VkFFTApplication app = {};
  std::unordered_set<void*> allocations;
  std::exception_ptr failure;
  std::map<const VkFFTAxis*, std::string> sources;
  std::array<cl_mem, 3> arrays = {};  // signal, spectrum, scratch: only their addresses matter
  std::vector<cl_mem> tables;
  std::vector<Recipe::Launch>* recording = nullptr;
  Side from = kSignal;

  // VkFFT prints and parses numbers in the thread's locale.
  locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  locale_t old_locale = uselocale(c_locale);
};

thread_local Session* session = nullptr;

Session::Session(const OpenclBackend& planning, const VkfftSettings& wanted) : backend(planning), settings(wanted) {
  session = this;
}

Session::~Session() {
  deleteVkFFT(&app);
  for (void* memory : allocations) std::free(memory);
  uselocale(old_locale);
  freelocale(c_locale);
  session = nullptr;
}

void Check(VkFFTResult result) {
  if (session->failure) std::rethrow_exception(session->failure);
  if (result != VKFFT_SUCCESS) throw Refusal(fmt::format("VkFFT refuses the plan: {}", getVkFFTErrorString(result)));
}

void SetAxes(VkFFTConfiguration& config, const Geometry& pass) {
  const bool batched = !pass.axes.back().IsTransformed();
  config.FFTdim = pass.axes.size() - (batched ? 1 : 0);
  config.numberBatches = batched ? pass.axes.back().length : 1;
  for (std::size_t i = 0; i < config.FFTdim; ++i) {
    const Axis& axis = pass.axes[i];
    config.size[i] = axis.length;
    config.omitDimension[i] = !axis.IsTransformed();
    // VkFFT's stride i is that of axis i + 1. Its defaults read past an unpadded real input.
    const bool last = i + 1 == pass.axes.size();
    const std::size_t padded = axis.role == Role::kHalved ? 2 * axis.LengthIn(kSpectrum) : axis.length;
    config.inputBufferStride[i] = last ? axis.stride[kSignal] * padded : pass.axes[i + 1].stride[kSignal];
    config.bufferStride[i] =
        last ? axis.stride[kSpectrum] * axis.LengthIn(kSpectrum) : pass.axes[i + 1].stride[kSpectrum];
  }
  // Bluestein's padding and the sine transforms' mirroring make the scratch up to eight times as long.
  config.useUint64 = std::max(pass.Bytes(kSignal) / pass.ElementBytes(kSignal),
                              pass.Bytes(kSpectrum) / pass.ElementBytes(kSpectrum)) > std::size_t{1} << 29;
}

void SetKind(VkFFTConfiguration& config, const Geometry& pass) {
  config.doublePrecision = pass.precision == Precision::kDouble;
  config.performR2C = pass.kind == FftKind::kReal;
  const auto type = [&](FftKind first) { return static_cast<int>(pass.kind) - static_cast<int>(first) + 1; };
  if (pass.kind >= FftKind::kDst1) {
    config.performDST = type(FftKind::kDst1);
  } else if (pass.kind >= FftKind::kDct1) {
    config.performDCT = type(FftKind::kDct1);
  }
  config.disableMergeSequencesR2C = !pass.MayPairLines();
  // Otherwise a long even line is read as a complex one, and the strides are halved.
  config.forceCallbackVersionRealTransforms =
      config.performR2C && pass.axes[0].length % 2 == 0 &&
      std::any_of(pass.axes.begin() + 1, pass.axes.end(), [](const Axis& axis) { return axis.stride[kSignal] % 2; });
}

void SetTuning(VkFFTConfiguration& config, const VkfftSettings& settings) {
  config.coalescedMemory = settings.coalesced_memory;
  config.numSharedBanks = settings.shared_banks;
  config.aimThreads = settings.aim_threads;
  config.useLUT = settings.use_lut;
  config.useLUT_4step = settings.use_lut_four_step;
  config.registerBoost = settings.register_boost;
  config.performBandwidthBoost = settings.bandwidth_boost;
  std::ranges::fill(config.groupedBatch, settings.grouped_batch);
  config.sharedMemorySize = settings.local_memory;
  config.fixMaxRaderPrimeFFT = settings.max_rader_prime;
  config.fixMaxRaderPrimeMult = settings.max_rader_prime < 89 ? settings.max_rader_prime : 0;
  config.disableReorderFourStep = !settings.reorder_four_step;
}

std::vector<Recipe::Launch> Record(Side from) {
  std::vector<Recipe::Launch> launches;
  session->recording = &launches;
  session->from = from;
  cl_command_queue unused = nullptr;
  VkFFTLaunchParams parameters = {};
  parameters.commandQueue = &unused;
  parameters.inputBuffer = &session->arrays[kSignal];
  parameters.buffer = &session->arrays[kSpectrum];
  parameters.tempBuffer = &session->arrays[kScratch];
  Check(VkFFTAppend(&session->app, from == kSignal ? -1 : 1, &parameters));
  return launches;
}

}  // namespace

std::string VkfftVersion() {
  const int version = VkFFTGetVersion();
  return fmt::format("{}.{}.{}", version / 10000, version / 100 % 100, version % 100);
}

Recipe GenerateWithVkfft(const OpenclBackend& backend, const Geometry& pass, const VkfftSettings& settings) {
  cl_context context = backend.Context()();
  cl_device_id device = backend.Device()();
  pfUINT scratch_bytes = 1;  // VkFFT refuses 0, and raises it to the need
  VkFFTConfiguration config = {};
  config.context = &context;
  config.device = &device;
  config.userTempBuffer = 1;
  config.tempBufferSize = &scratch_bytes;
  // The one way to run out of place that is right for long real lines.
  config.isInputFormatted = 1;
  config.inverseReturnToInputBuffer = 1;
  SetAxes(config, pass);
  SetKind(config, pass);
  SetTuning(config, settings);

  const auto state = std::make_unique<Session>(OnPlanningQueue(backend), settings);
  Check(initializeVkFFT(&state->app, config));
  Recipe recipe{.launches = {Record(kSignal), Record(kSpectrum)}, .settings = settings};
  if (recipe.launches[kSignal].front().output == kScratch) recipe.scratch_bytes = scratch_bytes;
  recipe.reads_reals_in_pairs = state->app.localFFTPlan->bigSequenceEvenR2C != 0;
  for (cl_mem table : state->tables) {
    const auto size = detail::Query<std::size_t>(clGetMemObjectInfo, table, CL_MEM_SIZE);
    char* bytes = recipe.tables.emplace_back(size, '\0').data();
    CheckOpencl(clEnqueueReadBuffer(state->backend.Queue()(), table, CL_TRUE, 0, size, bytes, 0, nullptr, nullptr),
                "reading VkFFT's tables");
  }
  return recipe;
}

}  // namespace nablacl::fft

using nablacl::fft::session;

static void* HookAllocate(size_t count, size_t size) {
  return *session->allocations.insert(std::calloc(count, size)).first;
}

static void HookFree(void* memory) {
  if (session->allocations.erase(memory) > 0) std::free(memory);
}

static VkFFTResult HookSchedule(VkFFTApplication* app, VkFFTPlan* plan, int axis) {
  if (app != &session->app) return VkFFTScheduler(app, plan, axis);
  VkFFTConfiguration& config = app->configuration;
  // VkFFT would build kernels, tables and scratch for omitted axes too.
  if (config.omitDimension[axis] != 0) return VKFFT_SUCCESS;
  // It overlooks this setting.
  if (session->settings.warp_size != 0) config.warpSize = session->settings.warp_size;
  // For a long sine or cosine transform it takes the capacity of local memory for a factor of a power of two.
  if (config.performDCT + config.performDST > 0 && config.size[axis] > 4096) {
    config.sharedMemorySize = config.sharedMemorySizePow2;
  }
  // It forces three steps on long lines. With a large first step, one is left empty and it divides by zero.
  if (config.reorderFourStep == 0 || nablacl::NextFastSize(config.size[axis]) != config.size[axis] ||
      config.performDCT + config.performDST > 0) {
    config.swapTo2Stage4Step = config.swapTo3Stage4Step = UINT64_MAX;
  }
  // It sizes only scratch of its own.
  config.userTempBuffer = 0;
  const VkFFTResult result = VkFFTScheduler(app, plan, axis);
  config.userTempBuffer = 1;
  // With several steps this setting can leave it an empty work-group to divide by.
  if (plan->numAxisUploads[axis] > 1) std::ranges::fill(config.groupedBatch, 0);
  return result;
}

static VkFFTResult HookCompile(VkFFTApplication* app, VkFFTAxis* axis) {
  try {
    std::string source = nablacl::fft::RepairSincos(axis->specializationConstants.code0);
    if (session->settings.volatile_ids > 0) nablacl::fft::HideLocalIds(source);
    if (app == &session->app) {
      session->sources[axis] = source;
    } else {
      cl::Kernel kernel =
          session->backend.CompileSource(source, {}, "VkFFT").CreateKernel(axis->VkFFTFunctionName).Handle();
      std::swap(axis->kernel, kernel());
    }
    return VKFFT_SUCCESS;
  } catch (...) {
    session->failure = std::current_exception();
    return VKFFT_ERROR_FAILED_TO_COMPILE_PROGRAM;
  }
}

static VkFFTResult HookDispatch(VkFFTApplication* app, VkFFTAxis* axis, pfUINT* groups) {
  using namespace nablacl::fft;
  const auto binding = [](const cl_mem* array) {
    return array == &session->arrays[kScratch] ? kScratch : array == &session->arrays[session->from] ? kInput : kOutput;
  };
  if (session->recording != nullptr) {
    session->recording->push_back({session->sources.at(axis), axis->VkFFTFunctionName, binding(axis->inputBuffer),
                                   binding(axis->outputBuffer), axis->axisBlock[1]});
  }
  return VkFFT_DispatchPlan(app, axis, groups);
}

static cl_int HookSetArgument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  if (session->recording == nullptr) return clSetKernelArg(kernel, index, size, value);
  if (index < 2) return CL_SUCCESS;
  cl_mem table = *static_cast<const cl_mem*>(value);
  std::vector<cl_mem>& tables = session->tables;
  const std::size_t position = std::ranges::find(tables, table) - tables.begin();
  if (position == tables.size()) tables.push_back(table);
  session->recording->back().tables.push_back(position);
  return CL_SUCCESS;
}

static cl_int HookEnqueue(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t* offset,
                          const size_t* global, const size_t* local, cl_uint count, const cl_event* wait_for,
                          cl_event* event) {
  if (session->recording == nullptr) {
    return clEnqueueNDRangeKernel(queue, kernel, rank, offset, global, local, count, wait_for, event);
  }
  std::copy_n(global, rank, session->recording->back().global.begin());
  std::copy_n(local, rank, session->recording->back().local.begin());
  return CL_SUCCESS;
}
