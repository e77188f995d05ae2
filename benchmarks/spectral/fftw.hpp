#pragma once

#include <fftw3.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <type_traits>
#include <utility>

#include "spectral/physics.hpp"

// FFTW in either precision, and its memory.
namespace nablacl::benchmark {

/// Calls FFTW's function of that name for the precision R.
#define FFTW(name, ...) std::get<std::is_same_v<R, double> ? 0 : 1>(std::pair(&fftw_##name, &fftwf_##name))(__VA_ARGS__)

/// On huge pages, as the backend's buffers are.
template <class R>
std::shared_ptr<Complex<R>> Allocate(std::size_t count) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const std::size_t bytes = (count * sizeof(Complex<R>) / kHugePage + 1) * kHugePage;
  auto* memory = static_cast<Complex<R>*>(std::aligned_alloc(kHugePage, bytes));
  madvise(memory, bytes, MADV_HUGEPAGE);
  std::fill_n(memory, count, Complex<R>{});
  return {memory, [](void* p) { std::free(p); }};
}

template <class R>
auto* Pairs(Complex<R>* numbers) {
  return reinterpret_cast<R(*)[2]>(numbers);
}

template <class R>
using FftwPlan = std::shared_ptr<std::conditional_t<std::is_same_v<R, double>, fftw_plan_s, fftwf_plan_s>>;

template <class R>
FftwPlan<R> Own(typename FftwPlan<R>::element_type* plan) {
  return {plan, [](auto* p) { FFTW(destroy_plan, p); }};
}

}  // namespace nablacl::benchmark
