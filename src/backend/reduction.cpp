#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <mutex>
#include <span>

#include "backend/strided.hpp"
#include "core/arithmetic.hpp"
#include "nablacl/backend/opencl_backend.hpp"

namespace nablacl {
namespace {

using Kind = ElementType::Kind;

constexpr std::string_view kReduceSource =
#include "kernels/backend/reduce.cl.inc"
    ;

struct ReductionShape {
  std::size_t group, chains, most_groups;
};

ReductionShape ShapeFor(const DeviceInfo& device) {
  if (device.type == DeviceType::kCpu) return {1, 32, 256};
  return {std::bit_floor(std::min<std::size_t>(512, device.max_work_group_size)), 4, 16 * device.compute_units};
}

/// Floats add up in double where the device can.
ElementType TotalTypeOf(Reduction reduction, ElementType element, const DeviceInfo& device) {
  const bool stays_float = element == ElementTypeOf<float>() && (reduction != Reduction::kSum || !device.fp64);
  return stays_float ? element : ElementType{element.kind, 1, 8};
}

/// The kernels and scratch memory of one backend's reductions.
struct Reducer {
  std::mutex mutex;
  std::map<std::string, Kernel> kernels;
  Buffer<std::byte> partials;
  HostArray<std::byte> host;
};

void CheckExpression(std::string_view expression) {
  int depth = 0;
  const bool balanced =
      std::ranges::all_of(expression, [&](char c) { return (depth += (c == '(') - (c == ')')) >= 0; });
  if (!balanced || depth != 0 || expression.find_first_of(";{}#\\\"") != std::string_view::npos ||
      expression.find("//") != std::string_view::npos || expression.find("/*") != std::string_view::npos) {
    throw InputError(fmt::format(
        "cannot reduce '{}': it must be one expression, with balanced parentheses and no comments", expression));
  }
}

Kernel BuildReduction(const OpenclBackend& backend, Reduction reduction, ElementType element, ElementType total,
                      std::string_view expression, bool is_strided) {
  CheckExpression(expression);
  if (element == ElementTypeOf<double>()) backend.Info().Require(Precision::kDouble);
  constexpr std::array kNames = {"reduce_sum", "reduce_min", "reduce_max"};
  const std::array identities = total.kind == Kind::kFloating ? std::array{"0", "INFINITY", "-INFINITY"}
                                : total.kind == Kind::kSigned ? std::array{"0", "LONG_MAX", "LONG_MIN"}
                                                              : std::array{"0", "ULONG_MAX", "0"};
  const int which = static_cast<int>(reduction);
  const ReductionShape shape = ShapeFor(backend.Info());
  CompileOption options;
  options.Define("NAME", kNames[which]).Define("IDENTITY", identities[which]).SetIntConst("REDUCTION", which);
  options.Define("GROUP", std::to_string(shape.group)).Define("CHAINS", std::to_string(shape.chains));
  options.SetIntConst("FLOATING", total.kind == Kind::kFloating).SetIntConst("STRIDED", is_strided);
  // Integers widen before the expression, so that "x * x" cannot overflow early.
  options.AddHeader(
      "term",
      fmt::format("typedef {0} element;\ntypedef {1} total;\ntotal Term({2} x, {2} y, long i) {{ return (\n"
                  "#line 1 \"expression\"\n{3}); }}\n",
                  element.Name(), total.Name(), element.kind == Kind::kFloating ? "element" : "total", expression));
  return backend.CompileSource(kReduceSource, options, "reduce.cl").CreateKernel(kNames[which]);
}

template <class Partial>
void CombinePartials(Reduction reduction, const std::byte* bytes, std::size_t count, void* out) {
  const auto partial = [&](std::size_t i) {
    return static_cast<Reduced<Partial>>(reinterpret_cast<const Partial*>(bytes)[i]);
  };
  Reduced<Partial> result = partial(0);
  for (std::size_t i = 1; i < count; ++i) {
    const auto next = partial(i);
    if (reduction == Reduction::kSum) {
      result += next;
    } else if (std::isnan(next) || (reduction == Reduction::kMin ? next < result : next > result)) {
      result = next;
    }
  }
  std::memcpy(out, &result, sizeof(result));
}

/// `Rows` of the kernel: the points along x, y and z, then the offset and the four strides of each array.
using Rows = std::array<cl_ulong, 13>;

/// With `rows`, it is those that `count` counts.
void ReduceArrays(const OpenclBackend& backend, Reduction reduction, ElementType type, const cl::Buffer& x,
                  const cl::Buffer& y, std::size_t count, const std::optional<Rows>& rows, std::string_view expression,
                  void* result) {
  if (count == 0 && reduction != Reduction::kSum) throw InputError("no elements have a minimum or a maximum");
  const ElementType total = TotalTypeOf(reduction, type, backend.Info());
  const auto [group, chains, most_groups] = ShapeFor(backend.Info());
  const std::size_t unit = rows ? 1 : group * chains;
  const std::size_t share = std::max<std::size_t>(CeilDivide(count, most_groups * unit), 1) * unit,
                    groups = std::max<std::size_t>(CeilDivide(count, share), 1);

  auto& reducer = backend.Attachment<Reducer>();
  const std::scoped_lock lock(reducer.mutex);
  if (reducer.host.size() == 0) {
    reducer.partials = Buffer<std::byte>(backend.Allocate("reduction", most_groups * sizeof(double)));
    reducer.host = backend.CreatePinned<std::byte>(reducer.partials.size());
  }
  const std::string key =
      fmt::format("{} {} {} {}", static_cast<int>(reduction), rows.has_value(), type.Name(), expression);
  auto known = reducer.kernels.find(key);
  if (known == reducer.kernels.end()) {
    known = reducer.kernels.emplace(key, BuildReduction(backend, reduction, type, total, expression, rows.has_value()))
                .first;
  }
  const Kernel& kernel = known->second;
  kernel.SetArgument(0, x);
  kernel.SetArgument(1, y);
  kernel.SetArgument(2, cl_ulong{count});
  kernel.SetArgument(3, cl_ulong{share});
  kernel.SetArgument(4, reducer.partials);
  if (rows) kernel.SetArgument(5, *rows);
  backend.Enqueue(kernel, groups * group, group);
  backend.ReadInto(reducer.partials, std::span(reducer.host.data(), groups * total.bytes), 0);

  const auto combine = total.kind == Kind::kSigned     ? CombinePartials<std::int64_t>
                       : total.kind == Kind::kUnsigned ? CombinePartials<std::uint64_t>
                       : total.bytes == sizeof(double) ? CombinePartials<double>
                                                       : CombinePartials<float>;
  combine(reduction, reducer.host.data(), groups, result);
}

}  // namespace

void OpenclBackend::ReduceElements(Reduction reduction, ElementType type, const DeviceMemory& x, const DeviceMemory& y,
                                   std::size_t count, std::string_view expression, void* result) const {
  CheckSpan(x, type.bytes, 0, count);
  ReduceArrays(*this, reduction, type, x, y, count, std::nullopt, expression, result);
}

double OpenclBackend::Reduce(Reduction reduction, const View& x, const View& y, std::string_view expression) const {
  if (x.type.kind != Kind::kFloating)
    throw InputError("a view is reduced as floats or doubles; say which: View(Buffer<double>(memory), layout)");
  const bool is_double = x.type.LaneBytes() == sizeof(double);
  const Precision precision = is_double ? Precision::kDouble : Precision::kSingle;
  const Strided first(x, Context()(), precision, false, {}, "the view");
  const Strided second(y, Context()(), precision, false, x.layout.points, "the second view");
  if (first.counts != second.counts) throw InputError("the two views differ in their members");
  Rows rows = {first.counts[0], first.counts[1], first.counts[2], first.offset};
  rows[8] = second.offset;
  std::copy_n(first.strides.begin(), 4, &rows[4]);
  std::copy_n(second.strides.begin(), 4, &rows[9]);
  double result = 0;
  ReduceArrays(*this, reduction, is_double ? ElementTypeOf<double>() : ElementTypeOf<float>(), x.buffer, y.buffer,
               first.Count() / std::max<std::size_t>(first.counts[0], 1), rows, expression, &result);
  return result;
}

double OpenclBackend::Reduce(Reduction reduction, const DeviceMemory& x, Precision precision, std::size_t count,
                             std::string_view expression) const {
  if (precision == Precision::kHalf) throw InputError("reductions take single or double precision, not half");
  double result = 0;
  ReduceElements(reduction, precision == Precision::kDouble ? ElementTypeOf<double>() : ElementTypeOf<float>(), x, x,
                 count, expression, &result);
  return result;
}

}  // namespace nablacl
