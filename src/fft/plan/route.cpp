#include "fft/plan/route.hpp"

#include <algorithm>
#include <future>
#include <map>

#include "core/arithmetic.hpp"

namespace nablacl::fft {
namespace {

std::size_t Align(std::size_t bytes) { return CeilDivide(bytes, Route::kAlignment) * Route::kAlignment; }

using Plans = std::map<std::string, std::shared_future<std::shared_ptr<const Transform>>>;

// Passes are compiled side by side, but tuned one after another so that they do not disturb each other's timings.
Plans StartPlanning(const OpenclBackend& backend, const FftSpec& spec, const Provider& provider,
                    const std::array<Schedule, 2>& schedules) {
  const auto plan = [&](const Geometry& geometry) -> std::shared_ptr<const Transform> {
    return provider.Plan(backend, geometry, spec);
  };
  Plans plans;
  for (const Schedule& schedule : schedules) {
    for (const Step& step : schedule.steps) {
      const auto* pass = std::get_if<PassStep>(&step.work);
      if (pass == nullptr || plans.contains(pass->geometry.Key())) continue;
      plans[pass->geometry.Key()] =
          std::async(spec.tune ? std::launch::deferred : BuildPolicy(backend), plan, pass->geometry);
    }
  }
  return plans;
}

}  // namespace

Route::Route(const OpenclBackend& backend, const FftSpec& spec, const Provider& provider, bool pack_signal) {
  const std::array schedules = {MakeSchedule(spec, provider.Form(), kSignal, pack_signal),
                                MakeSchedule(spec, provider.Form(), kSpectrum, pack_signal)};
  const Plans plans = StartPlanning(backend, spec, provider, schedules);
  for (const Side from : {kSignal, kSpectrum}) {
    const std::size_t packed_bytes = workspace_bytes_[from] = schedules[from].packed_bytes;
    array_bytes_ = std::max(array_bytes_, packed_bytes);
    for (const Step& step : schedules[from].steps) {
      Action& action = steps_[from].emplace_back(BuiltStep{step.from, step.to}).action;
      if (const auto* pass = std::get_if<PassStep>(&step.work)) {
        const std::shared_ptr<const Transform>& transform = plans.at(pass->geometry.Key()).get();
        action = BuildPass(transform, *pass, from, packed_bytes);
        reads_reals_in_pairs_ |= transform->reads_reals_in_pairs && from == kSignal && step.from == Place::kInput;
      } else if (const auto* copy = std::get_if<CopyStep>(&step.work)) {
        action = [kernel = Copy(backend, copy->axes, copy->from, copy->to, copy->scale)](
                     Chain& chain, const ArrayLocation& input, const ArrayLocation& output, cl_mem) {
          kernel.Run(chain, input, output);
        };
      } else {
        action = [packed_bytes](Chain& chain, const ArrayLocation&, const ArrayLocation&, cl_mem workspace) {
          chain.Clear(workspace, 0, packed_bytes);
        };
      }
    }
  }
}

// The workspace holds the packed array, then the spare, then the scratch.
Route::Action Route::BuildPass(const std::shared_ptr<const Transform>& transform, const PassStep& pass, Side from,
                               std::size_t packed_bytes) {
  if (std::ranges::count(transforms_, transform) == 0) transforms_.push_back(transform);
  const bool own_spare = transform->needs_spare[from] && !pass.may_overwrite_input;
  const std::size_t spare = Align(packed_bytes);
  const std::size_t spare_end = own_spare ? spare + pass.geometry.Bytes(from) : packed_bytes;
  const std::size_t scratch = Align(spare_end);
  const std::size_t end = transform->scratch_bytes > 0 ? scratch + transform->scratch_bytes : spare_end;
  workspace_bytes_[from] = std::max(workspace_bytes_[from], end);
  return [=](Chain& chain, const ArrayLocation& input, const ArrayLocation& output, cl_mem workspace) {
    transform->Run(
        chain, from,
        {input.real, output.real, {workspace, scratch}, own_spare ? Location{workspace, spare} : input.real});
  };
}

void Route::Run(Chain& chain, Side from, const ArrayLocation& input, const ArrayLocation& output,
                cl_mem workspace) const {
  const std::array<ArrayLocation, 3> places = {input, output, {{workspace}}};
  for (const BuiltStep& step : steps_[from]) {
    step.action(chain, places[static_cast<int>(step.from)], places[static_cast<int>(step.to)], workspace);
  }
}

}  // namespace nablacl::fft
