// Differentiates a periodic function: transform, multiply by ik, transform back.

#include <cmath>
#include <complex>
#include <iostream>
#include <nablacl/fft/fft_plan.hpp>
#include <numbers>

int main() {
  constexpr std::size_t kPoints = 16;
  std::vector<double> values;
  for (std::size_t j = 0; j < kPoints; ++j) values.push_back(std::sin(3 * 2 * std::numbers::pi * j / kPoints));

  const nablacl::OpenclBackend backend;
  backend.BuildSource(R"(
      kernel void times_ik(global double2* modes) {
        const int k = get_global_id(0);
        modes[k] = k * (double2)(-modes[k].y, modes[k].x);
      })");
  const auto f = backend.CreateBuffer("f", values);
  const auto modes = backend.CreateBuffer<std::complex<double>>("modes", kPoints / 2 + 1);

  const nablacl::FftPlan plan(backend, {.shape = {kPoints}, .kind = nablacl::FftKind::kReal});
  plan.Forward(f, modes);
  backend.Launch("times_ik", modes.size(), modes);
  plan.Inverse(modes, f);
  std::cout << "The slope of sin(3x) at 0 is " << backend.Read(f)[0] << ", by " << NameOf(plan.Provider()) << "\n";
}
