#include "array_fft.hpp"

#include <algorithm>
#include <functional>
#include <ranges>

#include "core/arithmetic.hpp"
#include "fft/chain.hpp"

namespace nablacl::python {
namespace {

constexpr std::string_view kGatherSource =
#include "kernels/python/gather.cl.inc"
    ;

using Shape = std::vector<std::size_t>;

std::size_t CountOf(std::span<const std::size_t> shape) {
  return std::ranges::fold_left(shape, 1UZ, std::multiplies());
}
std::size_t PartsOf(const ArrayForm& form) { return form.is_complex ? 2 : 1; }
std::size_t BytesOf(const ArrayForm& form) { return CountOf(form.shape) * PartsOf(form) * form.scalar_bytes; }

ArrayForm DenseForm(const Shape& shape, Precision precision, bool is_complex) {
  ArrayForm form{shape, {}, std::string(OpenclTypeOf(precision)), BytesOf(precision), is_complex};
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    form.strides.push_back(CountOf(std::span(shape).subspan(axis + 1)) * PartsOf(form) * form.scalar_bytes);
  return form;
}

bool LiesAlike(const ArrayForm& a, const ArrayForm& b) {
  return a.shape == b.shape && a.scalar == b.scalar && a.is_complex == b.is_complex &&
         std::ranges::all_of(std::views::iota(0UZ, a.shape.size()), [&](std::size_t axis) {
           return a.shape[axis] == 1 || a.strides[axis] == b.strides[axis];
         });
}

/// `spec` for those axes of a dense array. The axes before them make the batch, and neighbours that are left alone
/// merge.
FftSpec SpecFor(FftSpec spec, const Shape& shape, const std::vector<int>& axes) {
  const int first = std::ranges::min(axes);
  spec.batch = CountOf(std::span(shape).first(first));
  spec.axes = axes;
  for (int axis = first; axis < std::ssize(shape); ++axis) {
    if (const auto found = std::ranges::find(axes, axis); found != axes.end()) {
      spec.axes[found - axes.begin()] = static_cast<int>(spec.shape.size());
      spec.shape.push_back(shape[axis]);
    } else if (std::ranges::contains(axes, axis - 1)) {
      spec.shape.push_back(shape[axis]);
    } else {
      spec.shape.back() *= shape[axis];
    }
  }
  return spec;
}

/// Takes the last of `axes`, and as many others as one plan can have with it.
FftSpec TakeAxes(const FftSpec& spec, const Shape& shape, std::vector<int>& axes) {
  std::vector<int> taken = {axes.back()};
  for (const int axis : axes | std::views::reverse | std::views::drop(1)) {
    taken.insert(taken.begin(), axis);
    if (SpecFor(spec, shape, taken).shape.size() > 3) taken.erase(taken.begin());
  }
  std::erase_if(axes, [&](int axis) { return std::ranges::contains(taken, axis); });
  return SpecFor(spec, shape, taken);
}

/// Throws unless each element lies in the buffer, where the device can read it.
void CheckPlace(const OpenclBackend& backend, const ArrayForm& form, const cl::Buffer& buffer, std::int64_t offset) {
  if (buffer.getInfo<CL_MEM_CONTEXT>()() != backend.Context()())
    throw InputError("the array belongs to another OpenCL context than its queue");
  const auto scalar = static_cast<std::int64_t>(form.scalar_bytes);
  bool is_aligned = offset % scalar == 0;
  // In floating point, so that no stride can overflow.
  auto lowest = static_cast<double>(offset), highest = lowest;
  for (const auto [extent, stride] : std::views::zip(form.shape, form.strides)) {
    (stride < 0 ? lowest : highest) += static_cast<double>(extent - 1) * static_cast<double>(stride);
    is_aligned = is_aligned && stride % scalar == 0;
  }
  if (!is_aligned) throw InputError("the array's offset and strides must be multiples of the size of its numbers");
  if (lowest < 0 ||
      highest + static_cast<double>(PartsOf(form) * scalar) > static_cast<double>(buffer.getInfo<CL_MEM_SIZE>()))
    throw InputError("the array's shape and strides reach beyond its buffer");
}

}  // namespace

ArrayFft::Gather::Gather(const OpenclBackend& backend, const ArrayForm& source, const ArrayForm& target,
                         bool conjugates)
    : source_(source), target_(target) {
  CompileOption options;
  options.Define("SOURCE", source.scalar).Define("TARGET", target.scalar).SetIntConst("SIGN", conjugates ? -1 : 1);
  options.SetIntConst("SOURCE_PARTS", PartsOf(source)).SetIntConst("TARGET_PARTS", PartsOf(target));
  kernel_ = backend.CompileSource(kGatherSource, options, "gather.cl").CreateKernel("gather");
  std::vector<std::int64_t> table;
  for (const auto [extent, given, stride] :
       std::views::zip(target.shape, source.shape, source.strides) | std::views::reverse)
    table.insert(table.end(), {static_cast<std::int64_t>(extent), static_cast<std::int64_t>(given), stride});
  table_ = Buffer<std::int64_t>(backend.Allocate("strides", table.size() * sizeof(std::int64_t)));
  backend.Write(table_, table);
}

void ArrayFft::Gather::Run(const OpenclBackend& backend, const cl::Buffer& source, std::int64_t source_offset,
                           const cl::Buffer& target, std::size_t target_offset) const {
  CheckPlace(backend, source_, source, source_offset);
  const std::size_t count = CountOf(target_.shape), group = std::min(64UZ, kernel_.MaxWorkGroupSize());
  const std::scoped_lock lock(*arguments_);
  fft::SetArguments(kernel_, source, source_offset, target, target_offset / target_.scalar_bytes, count, table_,
                    static_cast<int>(target_.shape.size()));
  backend.Enqueue(kernel_, CeilDivide(count, group) * group, group);
}

ArrayFft::ArrayFft(const OpenclBackend& backend, const ArrayForm& input, const Job& job)
    : backend_(backend),
      inverse_(job.inverse),
      given_(input),
      ends_out_of_place_(job.kind == FftKind::kReal && job.inverse) {
  backend.Info().Require(job.precision);
  const bool is_real = job.kind == FftKind::kReal, is_trigonometric = !is_real && job.kind != FftKind::kComplex;
  const bool is_complex = is_trigonometric ? input.is_complex : !is_real;
  taken_ = result_ = DenseForm(job.shape, job.precision, is_complex);
  Shape shape = job.shape, modes = job.shape;
  if (is_real) {
    modes[job.axes.back()] = shape[job.axes.back()] / 2 + 1;
    (inverse_ ? taken_ : result_) = DenseForm(modes, job.precision, true);
  }
  if (is_trigonometric && is_complex) shape.push_back(2);  // the two parts go their own ways

  FftSpec spec{.kind = job.kind, .precision = job.precision, .scaling = job.scaling};
  for (std::vector<int> axes = job.axes; !axes.empty();) {
    plans_.emplace_back(backend, TakeAxes(spec, shape, axes), backend.Attachment<FftWorkspace>());
    if (is_real) std::tie(spec.kind, shape) = std::pair(FftKind::kComplex, modes);
  }
  if (ends_out_of_place_) std::ranges::reverse(plans_);

  if (!LiesAlike(given_, taken_) || (inverse_ && job.conjugates) || (ends_out_of_place_ && plans_.size() > 1))
    gather_.emplace(backend, given_, taken_, inverse_ && job.conjugates);
  if (!inverse_ && job.conjugates) conjugation_.emplace(backend, result_, result_, true);
}

cl::Event ArrayFft::Run(const cl::Buffer& input, std::int64_t input_offset, const cl::Buffer& output,
                        std::size_t output_offset) const {
  FftBuffer from(input, input_offset);
  const FftBuffer to(output, output_offset);
  DeviceMemory copy;
  if (gather_) {
    copy = backend_.Allocate("copy of an array", BytesOf(taken_));
    gather_->Run(backend_, input, input_offset, copy, 0);
    from = FftBuffer(copy);
  }
  cl::Event done;
  for (const FftPlan& plan : plans_) {
    const bool is_last = &plan == &plans_.back();
    const FftBuffer target = ends_out_of_place_ && !is_last ? from : to;
    const FftCall call{.done = is_last ? &done : nullptr};
    inverse_ ? plan.Inverse(from, target, call) : plan.Forward(from, target, call);
    from = target;
  }
  if (!conjugation_) return done;
  conjugation_->Run(backend_, output, output_offset, output, output_offset);
  return backend_.Marker();
}

void ArrayFft::RunOnHost(std::span<const unsigned char> input, std::span<unsigned char> output) const {
  const Buffer<unsigned char> from(backend_.Allocate("input", BytesOf(given_)));
  const Buffer<unsigned char> to(backend_.Allocate("output", BytesOf(result_)));
  backend_.Write(from, input);
  Run(from, 0, to, 0);
  backend_.ReadInto(to, output);
}

}  // namespace nablacl::python
