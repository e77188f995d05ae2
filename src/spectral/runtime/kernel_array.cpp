#include "spectral/runtime/kernel_array.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fft/plan/copy.hpp"
#include "spectral/runtime/device_arrays.hpp"

namespace nablacl::spectral {
namespace {

/// The caller's entries along one axis that lie together in the transform too.
struct Run {
  std::size_t from, to, count;
};

/// Separations from 0 up, and the negative ones, which go to the end. Along an open axis those of a whole box or more
/// reach no point.
std::array<Run, 2> RunsOf(std::size_t count, std::size_t centre, std::size_t points, bool is_open) {
  const std::size_t below = std::min(centre, points - 1);
  return {{{centre, 0, std::min(count - centre, points)}, {centre - below, (is_open ? 2 : 1) * points - below, below}}};
}

}  // namespace

std::optional<AxisMask> KernelArray::OpenAxesIn(const std::vector<Term>& values) const {
  const auto is_mine = [&](Term term) {
    return term.Is(Op::kArray) && term->tag >= port_.array && term->tag < port_.array + port_.Arrays();
  };
  const auto is_convolution = [](Term term) { return term.Is(Op::kConvolve); };
  std::optional<AxisMask> open;
  std::vector<Term> others = values;
  for (const Term& term : PostOrder(values)) {
    if (!is_convolution(term)) continue;
    others.push_back(term[2]);
    if (!expr::Contains({term[0]}, is_mine)) continue;
    if (std::cmp_not_equal(open.value_or(term->tag), term->tag))
      throw InputError(
          fmt::format("the kernel '{}' is in a periodic convolution and in an open one; give each its own", name_));
    open = term->tag;
  }
  if (std::ranges::any_of(PostOrder(others, is_convolution), is_mine))
    throw InputError(fmt::format("the kernel '{}' can only be the first argument of a convolution", name_));
  return open;
}

void KernelArray::SetOpenAxes(std::optional<AxisMask> open) {
  if (std::exchange(open_, open) != open) memory_ = {};
}

void KernelArray::Set(const OpenclBackend& backend, const Setup& setup, const View& values,
                      std::vector<std::size_t> centre) {
  const std::string name = fmt::format("the kernel '{}'", name_);
  if (!open_) throw InputError(name + " is in no output; call SetOutput first");
  const Strided given(values, backend.Context()(), setup.precision, port_.is_complex, {}, name);
  const std::vector<std::size_t>& points = values.layout.points;
  const Space space{Space::kDoubled, *open_};
  const Band band = MakeBand(setup.grid, space);
  if (std::ssize(points) != band.dimensions || given.counts[Strided::kMembers] != 1)
    throw InputError(fmt::format("{} must be one array with {} axes", name, band.dimensions));
  if (centre.empty())
    std::ranges::transform(points, std::back_inserter(centre), [](std::size_t count) { return count / 2; });
  if (centre.size() != points.size()) throw InputError(name + " needs a centre along each axis");
  std::array<std::array<Run, 2>, 3> runs{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t count = given.counts[axis], middle = axis < band.dimensions ? centre[axis] : 0;
    if (middle >= count)
      throw InputError(fmt::format("the centre of {} lies outside it along {}", name, AxisName(axis)));
    if (!space.IsOpen(axis) && count > setup.grid.Points(axis))
      throw InputError(fmt::format("{} has more points than the periodic box along {}", name, AxisName(axis)));
    runs[axis] = RunsOf(count, middle, setup.grid.Points(axis), space.IsOpen(axis));
  }

  const std::uint32_t parts = port_.Arrays();
  view_ = {.x = parts, .y = parts * band[0].length, .z = parts * band[0].length * band[1].length};
  memory_ = {};
  memory_ = AllocateZeros(backend, "kernel", band.TotalLength() * parts * setup.RealBytes());
  const std::array<std::size_t, 3> strides = {view_.x, view_.y, view_.z};
  for (int corner = 0; corner < 8; ++corner) {
    std::vector<fft::CopyAxis> axes = {{parts, 1, 1}};
    std::size_t from = given.offset, to = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const Run& run = runs[axis][corner >> axis & 1];
      axes.push_back({run.count, given.strides[axis], strides[axis]});
      from += run.from * given.strides[axis];
      to += run.to * strides[axis];
    }
    if (std::ranges::count(axes, 0, &fft::CopyAxis::length) > 0) continue;
    fft::Chain chain(backend);
    fft::Copy(backend, axes, {setup.precision}, {setup.precision}, 1)
        .Run(chain, {{values.buffer(), from * setup.RealBytes()}}, {{memory_(), to * setup.RealBytes()}});
  }
}

void KernelArray::BindTo(BoundArrays& arrays) const {
  if (open_ && memory_() == nullptr)
    throw InputError(fmt::format("the kernel '{}' has no values yet; call SetKernel first", name_));
  arrays.Bind(port_, memory_, view_);
}

}  // namespace nablacl::spectral
