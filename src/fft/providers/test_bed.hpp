#pragma once

#include "fft/providers/transform.hpp"

namespace nablacl::fft {

/// Arrays of its own on which a geometry's transforms are checked and timed.
class TestBed {
 public:
  TestBed(const OpenclBackend& backend, const Geometry& geometry);

  /// `geometry` itself if its arrays are cheap enough to make on this device, else a smaller one like it.
  static Geometry Affordable(const OpenclBackend& backend, Geometry geometry, std::size_t most_bytes = SIZE_MAX);

  /// Runs both directions on inputs whose transforms have a closed form. Throws a Refusal if an element is wrong.
  void Check(const Transform& transform, std::string_view provider);

  /// Per transform: the mean of the two directions.
  double Seconds(const Transform& transform);

 private:
  void Run(const Transform& transform, Side from);
  void Visit(Side side, double factor);

  OpenclBackend backend_;
  Geometry geometry_;
  Kernel kernel_;
  std::array<DeviceMemory, 2> arrays_;
  DeviceMemory scratch_;
  Buffer<cl_int> wrong_;
};

}  // namespace nablacl::fft
