#include "fft/plan/copy.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "fft/templates.hpp"

namespace nablacl::fft {
namespace {

// As in the kernels.
constexpr std::size_t kSquare = 32;
constexpr std::size_t kPerItem = 4;
constexpr std::size_t kGroupSize = kSquare * kSquare / kPerItem;
constexpr unsigned kArrayArguments = 8;

cl_int FormOf(NumberFormat format) {
  return (format.split ? 2 : format.complex ? 1 : 0) | (format.precision == Precision::kHalf ? 4 : 0);
}

bool IsPlain(const CopyAxis& axis) { return axis.first_weight == 1 && axis.last_weight == 1; }

// Sorts the axes by the source's strides, and joins those that are contiguous in both arrays.
std::vector<CopyAxis> Simplify(std::vector<CopyAxis> axes) {
  std::ranges::sort(axes, {}, &CopyAxis::from_stride);
  std::vector<CopyAxis> result;
  for (const CopyAxis& axis : axes) {
    CopyAxis* inner = result.empty() ? nullptr : &result.back();
    if (inner != nullptr && IsPlain(*inner) && IsPlain(axis) &&
        axis.from_stride == inner->from_stride * inner->length && axis.to_stride == inner->to_stride * inner->length) {
      inner->length *= axis.length;
    } else {
      result.push_back(axis);
    }
  }
  return result;
}

template <class Real>
void SetWeights(const Kernel& kernel, unsigned index, const std::vector<CopyAxis>& axes, double scale) {
  std::array<Real, 4> first{};
  std::array<Real, 4> last{};
  std::ranges::transform(axes, first.begin(), &CopyAxis::first_weight);
  std::ranges::transform(axes, last.begin(), &CopyAxis::last_weight);
  kernel.SetArgument(index, first);
  kernel.SetArgument(index + 1, last);
  kernel.SetArgument(index + 2, static_cast<Real>(scale));
}

}  // namespace

Copy::Copy(const OpenclBackend& backend, std::vector<CopyAxis> axes, NumberFormat from, NumberFormat to, double scale) {
  axes = Simplify(std::move(axes));
  const std::size_t group_size = std::min(kGroupSize, std::bit_floor(backend.Info().max_work_group_size));
  const auto fastest = std::ranges::min_element(axes, {}, &CopyAxis::to_stride);
  const bool transposes = fastest != axes.begin() && group_size == kGroupSize;
  if (transposes) std::swap(axes[1], *fastest);
  axes.resize(Geometry::kMaxAxes);

  // Few shapes of work-group, as PoCL compiles a kernel anew for each.
  const std::size_t row = axes[0].length;
  const std::size_t width = transposes ? kSquare
                                       : std::min(group_size, row >= 2048 ? kGroupSize
                                                              : row > 32  ? kSquare
                                                                          : 4);
  local_ = {width, group_size / width};
  const std::array<std::size_t, 4> block = {transposes ? kSquare : width * kPerItem, transposes ? kSquare : local_[1],
                                            1, 1};

  cl_ulong4 lengths{};
  cl_ulong4 from_strides{};
  cl_ulong4 to_strides{};
  cl_uint4 groups{};
  global_ = local_;
  for (std::size_t a = 0; a < axes.size(); ++a) {
    lengths.s[a] = axes[a].length;
    from_strides.s[a] = axes[a].from_stride;
    to_strides.s[a] = axes[a].to_stride;
    groups.s[a] = (axes[a].length + block[a] - 1) / block[a];
    global_[0] *= groups.s[a];
  }

  const bool in_double = from.precision == Precision::kDouble;
  const std::string real = in_double ? "double" : "float";
  const Program program = CompileTemplate(backend, "fft/copy.cl",
                                          {{"REAL", real},
                                           {"REAL2", real + "2"},
                                           {"REAL4", real + "4"},
                                           {"FROM", FormOf(from)},
                                           {"TO", FormOf(to)},
                                           {"WEIGHTED", !std::ranges::all_of(axes, IsPlain)}});
  kernel_ = program.CreateKernel(transposes ? "fft_transpose" : "fft_copy");
  unsigned index = kArrayArguments;
  const auto set = [&](const auto&... values) { (kernel_.SetArgument(index++, values), ...); };
  set(lengths, from_strides, to_strides, groups);
  (in_double ? SetWeights<double> : SetWeights<float>)(kernel_, index, axes, scale);
}

void Copy::Run(Chain& chain, const ArrayLocation& from, const ArrayLocation& to) const {
  unsigned index = 0;
  for (const Location& part : {from.real, from.imaginary, to.real, to.imaginary}) {
    kernel_.SetArgument(index++, sizeof(cl_mem), &part.memory);
    kernel_.SetArgument(index++, cl_ulong{part.offset});
  }
  chain.Launch(kernel_.Name(), kernel_.Handle()(), 2, global_.data(), local_.data());
}

}  // namespace nablacl::fft
