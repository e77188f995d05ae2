#include "backend/strided.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <span>

#include "backend/query.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl {
namespace {

using detail::Query;

struct Step {
  std::int64_t stride, count;
};

/// The widest first.
std::vector<Step> StepsOf(const Strided& array, const Strided& other) {
  std::vector<Step> steps;
  for (int axis = 0; axis < Strided::kAxes; ++axis) {
    const auto count = static_cast<std::int64_t>(std::max(array.counts[axis], other.counts[axis]));
    if (count > 1)
      steps.push_back({static_cast<std::int64_t>(std::max(array.strides[axis], other.strides[axis])), count});
  }
  std::ranges::sort(steps, std::greater(), &Step::stride);
  return steps;
}

std::int64_t ReachOf(std::span<const Step> steps) {
  std::int64_t reach = 0;
  for (const Step& step : steps) reach += (step.count - 1) * step.stride;
  return reach;
}

bool AreNested(std::span<const Step> steps) {
  return steps.empty() || (steps.front().stride > ReachOf(steps.subspan(1)) && AreNested(steps.subspan(1)));
}

/// Whether two places of an array with these nested steps lie so far apart.
bool Spans(std::span<const Step> steps, std::int64_t distance) {
  if (steps.empty()) return distance == 0;
  const auto [stride, count] = steps.front();
  const std::int64_t whole = distance / stride, rest = distance % stride;
  return (whole < count && Spans(steps.subspan(1), rest)) ||
         (whole + 1 < count && Spans(steps.subspan(1), stride - rest));
}

void CheckLists(const ArrayLayout& layout, const std::vector<std::size_t>& points, std::string_view name) {
  const auto refuse = [&](const std::string& cause) { throw InputError(fmt::format("{} {}", name, cause)); };
  if (points.empty() || points.size() > 3) refuse("must give its points along one to three axes");
  if (!layout.points.empty() && layout.points != points)
    refuse(fmt::format("has {} points, but {} are needed", fmt::join(layout.points, " x "), fmt::join(points, " x ")));
  if (layout.ghosts.size() > 1 && layout.ghosts.size() != points.size())
    refuse(fmt::format("has {} axes, but ghost cells for {}", points.size(), layout.ghosts.size()));
  if (!layout.strides.empty() && layout.strides.size() != points.size())
    refuse(fmt::format("has {} axes, but {} strides", points.size(), layout.strides.size()));
  if (layout.component >= layout.components)
    refuse(fmt::format("is component {} of {}, which count from 0", layout.component, layout.components));
}

}  // namespace

Strided::Strided(const View& view, cl_context context, Precision precision, bool is_complex,
                 const std::vector<std::size_t>& points, std::string_view name) {
  const ArrayLayout& layout = view.layout;
  const std::vector<std::size_t>& extents = points.empty() ? layout.points : points;
  CheckLists(layout, extents, name);
  cl_mem memory = view.buffer();
  if (memory == nullptr || Query<cl_context>(clGetMemObjectInfo, memory, CL_MEM_CONTEXT) != context)
    throw InputError(fmt::format("{} is not a buffer of this backend's context", name));
  // A buffer of bytes is as untyped as a plain one.
  if (view.type.IsNumeric() && view.type.bytes > 1 &&
      (view.type.kind != ElementType::Kind::kFloating || view.type.LaneBytes() != BytesOf(precision))) {
    throw InputError(fmt::format("{} is a buffer of {}, but {} precision takes {}", name, view.type.Name(),
                                 NameOf(precision), precision == Precision::kDouble ? "double" : "float"));
  }

  // Sums in double cannot wrap around, and are exact for any array that fits a buffer.
  const auto real = [](std::size_t number) { return static_cast<double>(number); };
  const double parts = is_complex ? 2 : 1;
  double first = real(layout.offset) + real(layout.component), reach = 0, next = real(layout.components), whole = 0;
  const auto add = [&](std::size_t axis, std::size_t count, double stride) {
    counts[axis] = count;
    if (count > 1) reach += real(count - 1) * stride;
    if (count > 1) strides[axis] = static_cast<std::size_t>(std::min(parts * stride, 0x1p62));
  };
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const double ghosts = layout.ghosts.empty() ? 0 : real(layout.ghosts[std::min(axis, layout.ghosts.size() - 1)]);
    const double stride = layout.strides.empty() ? next : real(layout.strides[axis]);
    add(axis, extents[axis], stride);
    first += ghosts * stride;
    next = stride * (real(extents[axis]) + 2 * ghosts);
    whole = std::max(whole, next);
  }
  add(kMembers, layout.members, layout.member_stride ? real(*layout.member_stride) : whole);
  add(kParts, is_complex ? 2 : 1, 0.5);
  if (std::ranges::count(counts, 0) > 0) return;

  const double needed = (parts * (first + reach) + 1) * real(BytesOf(precision));
  if (const auto bytes = Query<std::size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE); needed > real(bytes))
    throw InputError(fmt::format("{} reaches to byte {:.0f}, but its buffer has {}", name, needed, bytes));
  offset = static_cast<std::size_t>(parts * first);
  root = Query<cl_mem>(clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
  offset_in_root =
      offset + (root ? Query<std::size_t>(clGetMemObjectInfo, memory, CL_MEM_OFFSET) / BytesOf(precision) : 0);
  if (root == nullptr) root = memory;
}

bool Strided::IsApart() const { return Count() == 0 || AreNested(StepsOf(*this, *this)); }

bool Strided::Overlaps(const Strided& other) const {
  if (root != other.root || Count() == 0 || other.Count() == 0) return false;
  if (other.offset_in_root < offset_in_root) return other.Overlaps(*this);
  const auto distance = static_cast<std::int64_t>(other.offset_in_root - offset_in_root);
  if (distance > ReachOf(StepsOf(*this, *this))) return false;
  Strided cells = *this, others = other;
  cells.counts[kParts] = others.counts[kParts] = 1;
  for (int axis = 0; axis < kParts; ++axis) {
    if (counts[axis] > 1 && other.counts[axis] > 1 && strides[axis] != other.strides[axis]) return true;
  }
  const std::vector<Step> steps = StepsOf(cells, others);
  if (!AreNested(steps)) return true;
  for (auto part = 1 - static_cast<std::int64_t>(counts[kParts]); std::cmp_less(part, other.counts[kParts]); ++part) {
    if (Spans(steps, std::abs(distance + part))) return true;
  }
  return false;
}

}  // namespace nablacl
