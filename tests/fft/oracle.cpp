#include "fft/oracle.hpp"

#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <mutex>
#include <numeric>

namespace nablacl::test {
namespace {

std::vector<std::size_t> TransformedAxes(const FftSpec& spec) {
  const int rank = static_cast<int>(spec.shape.size());
  std::vector<std::size_t> axes;
  for (const int axis : spec.axes) axes.push_back(1 + (axis + rank) % rank);
  for (int axis = 0; spec.axes.empty() && axis < rank; ++axis) axes.push_back(1 + axis);
  return axes;
}

fftw_r2r_kind FftwKind(FftKind kind, bool inverse) {
  constexpr fftw_r2r_kind kForward[] = {FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                                        FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
  const int index = static_cast<int>(kind) - static_cast<int>(FftKind::kDct1);
  const bool swaps = inverse && (index % 4 == 1 || index % 4 == 2);
  return kForward[swaps ? index ^ 3 : index];
}

// One line of n points, scaled as `spec` says.
class LineTransform {
 public:
  LineTransform(const FftSpec& spec, bool inverse, bool halved, int n)
      : inverse_(inverse), halved_(halved), trigonometric_(spec.kind > FftKind::kReal), reals_(n), numbers_(n) {
    auto* numbers = reinterpret_cast<fftw_complex*>(numbers_.data());
    double logical_length = n;
    if (trigonometric_) {
      kind_ = FftwKind(spec.kind, inverse);
      plan_ = fftw_plan_r2r_1d(n, reals_.data(), reals_.data(), kind_, FFTW_ESTIMATE);
      logical_length = 2 * (n + (kind_ == FFTW_REDFT00 ? -1 : kind_ == FFTW_RODFT00 ? 1 : 0));
    } else if (halved && inverse) {
      plan_ = fftw_plan_dft_c2r_1d(n, numbers, reals_.data(), FFTW_ESTIMATE);
    } else {
      plan_ = fftw_plan_dft_1d(n, numbers, numbers, inverse ? FFTW_BACKWARD : FFTW_FORWARD, FFTW_ESTIMATE);
    }
    orthonormal_ = spec.scaling == FftScaling::kOrthonormal;
    if (orthonormal_) scale_ = 1 / std::sqrt(logical_length);
    if (spec.scaling == (inverse ? FftScaling::kBackward : FftScaling::kForward)) scale_ = 1 / logical_length;
  }
  LineTransform(const LineTransform&) = delete;
  LineTransform& operator=(const LineTransform&) = delete;
  ~LineTransform() { fftw_destroy_plan(plan_); }

  std::complex<double>& Input(std::size_t i) { return numbers_[i]; }
  std::complex<double> Output(std::size_t i) const {
    return scale_ * (trigonometric_ || (halved_ && inverse_) ? reals_[i] : numbers_[i]);
  }

  void Run() {
    for (std::size_t i = 0; trigonometric_ && i < reals_.size(); ++i) reals_[i] = numbers_[i].real();
    WeightEnds(std::sqrt(2), FFTW_REDFT01, FFTW_RODFT01);
    fftw_execute(plan_);
    WeightEnds(std::sqrt(0.5), FFTW_REDFT10, FFTW_RODFT10);
  }

 private:
  // What SciPy calls `orthogonalize`.
  void WeightEnds(double weight, fftw_r2r_kind at_first, fftw_r2r_kind at_last) {
    if (!trigonometric_ || !orthonormal_) return;
    if (kind_ == FFTW_REDFT00 || kind_ == at_first) reals_.front() *= weight;
    if (kind_ == FFTW_REDFT00 || kind_ == at_last) reals_.back() *= weight;
  }

  bool inverse_;
  bool halved_;
  bool trigonometric_;
  bool orthonormal_ = false;
  double scale_ = 1;
  std::vector<double> reals_;
  Values numbers_;
  fftw_r2r_kind kind_ = FFTW_DHT;
  fftw_plan plan_ = nullptr;
};

}  // namespace

std::size_t HalvedAxis(const FftSpec& spec) { return TransformedAxes(spec).back(); }

std::vector<std::size_t> Extents(const FftSpec& spec, bool spectrum) {
  std::vector<std::size_t> extents = spec.shape;
  extents.insert(extents.begin(), spec.batch);
  if (spectrum && spec.kind == FftKind::kReal) extents[HalvedAxis(spec)] = extents[HalvedAxis(spec)] / 2 + 1;
  return extents;
}

Values Oracle(const FftSpec& spec, bool inverse, Values input) {
  static std::mutex planner;
  const std::lock_guard lock(planner);
  std::vector<std::size_t> extents = Extents(spec, inverse);
  std::vector<std::size_t> axes = TransformedAxes(spec);
  if (!inverse) std::reverse(axes.begin(), axes.end());
  for (const std::size_t axis : axes) {
    const bool halved = spec.kind == FftKind::kReal && axis == HalvedAxis(spec);
    LineTransform line(spec, inverse, halved, static_cast<int>(spec.shape[axis - 1]));
    const std::size_t from = extents[axis];
    const std::size_t to = extents[axis] = Extents(spec, !inverse)[axis];
    const std::size_t inner =
        std::accumulate(extents.begin() + axis + 1, extents.end(), std::size_t{1}, std::multiplies());
    Values output(input.size() / from * to);
    for (std::size_t l = 0; l < input.size() / from; ++l) {
      for (std::size_t i = 0; i < from; ++i) line.Input(i) = input[(l / inner * from + i) * inner + l % inner];
      line.Run();
      for (std::size_t i = 0; i < to; ++i) output[(l / inner * to + i) * inner + l % inner] = line.Output(i);
    }
    input = std::move(output);
  }
  for (std::complex<double>& value : input) value *= inverse ? spec.inverse_factor : spec.forward_factor;
  return input;
}

}  // namespace nablacl::test
