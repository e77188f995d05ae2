#include <iostream>
#include <nablacl/backend/opencl_backend.hpp>

int main() {
  const nablacl::OpenclBackend backend("auto");
  backend.BuildSource(R"(
    kernel void sample(global float* f, float dx) {
      const float x = (get_global_id(0) + 0.5f) * dx;
      f[get_global_id(0)] = 4 / (1 + x * x);
    })");

  const int n = 1 << 20;
  const auto f = backend.CreateBuffer<float>("f", n);
  backend.Launch("sample", {n}, f, 1.0 / n);
  std::cout << "pi = " << backend.Sum(f) / n << " on " << backend.Info().name << '\n';
}
