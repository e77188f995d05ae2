#include <algorithm>
#include <list>
#include <mutex>

#include "fft/plan/compiled_plan.hpp"
#include "nablacl/fft/fft_plan.hpp"

namespace nablacl {
namespace {

struct PlanCache {
  void Trim() {
    while (plans.size() > capacity) plans.pop_back();
  }

  std::shared_ptr<const fft::CompiledPlan> MoveToFront(const FftSpec& spec) {
    const auto found = std::ranges::find(plans, spec, &fft::CompiledPlan::Spec);
    if (found == plans.end()) return nullptr;
    plans.splice(plans.begin(), plans, found);
    return plans.front();
  }

  std::mutex mutex;
  std::list<std::shared_ptr<const fft::CompiledPlan>> plans;  // the most recent first
  std::size_t capacity = 32;
  std::size_t hits = 0;
  std::size_t misses = 0;
};

}  // namespace

std::shared_ptr<const fft::CompiledPlan> fft::CompiledPlan::Get(const OpenclBackend& backend, const FftSpec& spec) {
  auto& cache = backend.Attachment<PlanCache>();
  std::unique_lock lock(cache.mutex);
  if (auto cached = cache.MoveToFront(spec)) {
    ++cache.hits;
    return cached;
  }
  ++cache.misses;
  // Compiling takes seconds, which other plans need not wait for.
  lock.unlock();
  auto plan = std::make_shared<const CompiledPlan>(backend, spec);
  lock.lock();
  if (auto cached = cache.MoveToFront(spec)) return cached;
  cache.plans.push_front(plan);
  cache.Trim();
  return plan;
}

void SetFftCacheCapacity(const OpenclBackend& backend, std::size_t plans) {
  auto& cache = backend.Attachment<PlanCache>();
  const std::lock_guard lock(cache.mutex);
  cache.capacity = plans;
  cache.Trim();
}

void ReleaseFftPlans(const OpenclBackend& backend) {
  auto& cache = backend.Attachment<PlanCache>();
  const std::lock_guard lock(cache.mutex);
  cache.plans.clear();
}

FftCacheStatistics GetFftCacheStatistics(const OpenclBackend& backend) {
  auto& cache = backend.Attachment<PlanCache>();
  const std::lock_guard lock(cache.mutex);
  return {cache.plans.size(), cache.hits, cache.misses};
}

}  // namespace nablacl
