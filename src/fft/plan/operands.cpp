#include "fft/plan/operands.hpp"

#include <fmt/format.h>

#include "backend/query.hpp"

namespace nablacl::fft {

using detail::Query;

OperandRules::OperandRules(const FftSpec& spec, cl_context context)
    : geometry_(Resolve(spec)),
      context_(context),
      bytes_{geometry_.Bytes(kSignal), geometry_.Bytes(kSpectrum)},
      in_place_(spec.in_place),
      keep_input_(spec.keep_input),
      may_share_(in_place_ || (spec.kind != FftKind::kReal && geometry_.SidesCoincide())) {}

void OperandRules::Check(Side from, const FftBuffer& input, const FftBuffer& output, cl_mem workspace,
                         std::size_t workspace_bytes) const {
  Facts latest;
  const Spans read = CheckArray(from, input, /*written=*/!keep_input_, latest);
  const Spans written = CheckArray(Other(from), output, /*written=*/true, latest);
  const auto start_together = [&](int part) {
    return read[part].root == written[part].root && read[part].begin == written[part].begin;
  };
  if (start_together(0) && (start_together(1) || geometry_.split[kSignal] != geometry_.split[kSpectrum])) {
    if (!may_share_) {
      throw InputError(
          "the FFT's input is its output, but a real transform or a change of layout needs `in_place` for that");
    }
  } else if (in_place_) {
    throw InputError("an FFT plan with `in_place` needs the same buffer and offset for its input and its output");
  } else if (read[0].Overlaps(written[0]) || read[0].Overlaps(written[1]) || read[1].Overlaps(written[0]) ||
             read[1].Overlaps(written[1])) {
    throw InputError("the FFT's input and output overlap");
  }
  if (workspace == nullptr) return;
  const Span scratch = CheckMemory("workspace", {workspace}, workspace_bytes, /*written=*/true, latest);
  for (const Span& span : {read[0], read[1], written[0], written[1]}) {
    if (span.Overlaps(scratch)) throw InputError("the FFT's workspace overlaps its input or output");
  }
}

void OperandRules::CheckType(Side side, ElementType type) const {
  if (type.kind == ElementType::Kind::kUnknown) return;
  // The host holds a half as a cl_half, which is an unsigned integer.
  const auto kind =
      geometry_.precision == Precision::kHalf ? ElementType::Kind::kUnsigned : ElementType::Kind::kFloating;
  const std::size_t lanes = geometry_.ElementBytes(side) / BytesOf(geometry_.precision);
  const bool holds_both = in_place_ && geometry_.ElementBytes(kSignal) != geometry_.ElementBytes(kSpectrum);
  if (type.kind == kind && type.LaneBytes() == BytesOf(geometry_.precision) &&
      (type.lanes == lanes || (holds_both && type.lanes <= 2))) {
    return;
  }
  throw InputError(fmt::format("the FFT's {} must hold {} numbers in {} precision, not {}", NameOf(side),
                               lanes == 2 ? "complex" : "real", NameOf(geometry_.precision), type.Name()));
}

OperandRules::Spans OperandRules::CheckArray(Side side, const FftBuffer& buffer, bool written, Facts& latest) const {
  const bool split = geometry_.split[side];
  if (split != (buffer.Imaginary().memory != nullptr)) {
    throw InputError(fmt::format("the FFT's {} is {}", NameOf(side),
                                 split ? "split, so it takes two buffers" : "not split, so it takes one buffer"));
  }
  Spans spans;
  for (int i = 0; i < (split ? 2 : 1); ++i) {
    const FftBuffer::Part& part = i == 0 ? buffer.Real() : buffer.Imaginary();
    CheckType(side, part.type);
    spans[i] = CheckMemory(NameOf(side), {part.memory, part.offset_bytes}, bytes_[side], written, latest);
    if ((part.offset_bytes & (geometry_.ElementBytes(side) - 1)) != 0) {
      throw InputError(fmt::format("the offset of the FFT's {}, {} bytes, is no multiple of its element size, {}",
                                   NameOf(side), part.offset_bytes, geometry_.ElementBytes(side)));
    }
  }
  if (spans[0].Overlaps(spans[1])) {
    throw InputError(fmt::format("the real and imaginary parts of the FFT's {} overlap", NameOf(side)));
  }
  return spans;
}

Span OperandRules::CheckMemory(std::string_view name, const Location& location, std::size_t bytes, bool written,
                               Facts& latest) const {
  if (location.memory == nullptr) throw InputError(fmt::format("the FFT's {} is a null buffer", name));
  if (location.memory != latest.memory) {
    if (Query<cl_context>(clGetMemObjectInfo, location.memory, CL_MEM_CONTEXT) != context_) {
      throw InputError(fmt::format("the FFT's {} belongs to another OpenCL context", name));
    }
    latest = {location.memory, Query<cl_mem_flags>(clGetMemObjectInfo, location.memory, CL_MEM_FLAGS),
              SpanOf({location.memory}, Query<std::size_t>(clGetMemObjectInfo, location.memory, CL_MEM_SIZE))};
  }
  const std::size_t size = latest.whole.end - latest.whole.begin;
  if (location.offset > size || bytes > size - location.offset) {
    throw InputError(fmt::format("the FFT's {} is too small: it needs {} bytes from offset {}, and the buffer has {}",
                                 name, bytes, location.offset, size));
  }
  // Later passes read what earlier ones wrote.
  const auto forbidden = latest.flags & (CL_MEM_WRITE_ONLY | (written ? CL_MEM_READ_ONLY : 0));
  if (forbidden != 0) {
    throw InputError(
        fmt::format("the FFT's {} cannot be a {}-only buffer", name, forbidden == CL_MEM_READ_ONLY ? "read" : "write"));
  }
  const std::size_t begin = latest.whole.begin + location.offset;
  return {latest.whole.root, begin, begin + bytes};
}

}  // namespace nablacl::fft
