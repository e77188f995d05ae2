#pragma once

#include <array>
#include <complex>
#include <functional>
#include <vector>

// What a code would write by hand around a library's transforms, in double precision.
namespace nablacl::benchmark {

struct Peer {
  std::function<void()> run, finish;
  std::function<std::vector<double>()> result;  ///< of the last run
};

/// A potential applied to bands in a cubic box. The modes come stick by stick along the last axis.
struct BandsJob {
  int side = 0, bands = 0;
  std::vector<std::array<int, 3>> modes;  ///< from 0 to side − 1
  std::vector<std::complex<double>> coefficients;
  std::vector<double> potential;
};

/// With `is_pruned`, lines that hold no mode are left out, as plane-wave codes do.
Peer CufftBands(const BandsJob& job, bool is_pruned);
Peer FftwBands(const BandsJob& job, bool is_pruned, int threads);
Peer SpfftBands(const BandsJob& job, int threads);

/// A batch of lines, or one plane, convolved with an array.
struct ConvolutionJob {
  int nx = 0, ny = 1, members = 1;
  bool is_padded = false;
  std::vector<double> values;
  std::vector<double> kernel;  ///< over the transform's points, with zero separation first
};

/// Rows of zeros are never transformed, and the kernel's spectrum is kept.
Peer CufftConvolution(const ConvolutionJob& job);

}  // namespace nablacl::benchmark
