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
  MemoryCheck memory(context_);
  const Spans read = CheckArray(from, input, /*written=*/!keep_input_, memory);
  const Spans written = CheckArray(Other(from), output, /*written=*/true, memory);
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
  const Span scratch = memory.Check("workspace", {workspace}, workspace_bytes, 1, /*written=*/true);
  for (const Span& span : {read[0], read[1], written[0], written[1]}) {
    if (span.Overlaps(scratch)) throw InputError("the FFT's workspace overlaps its input or output");
  }
}

void CheckElements(std::string_view name, ElementType type, Precision precision, std::optional<bool> is_complex) {
  if (type.kind == ElementType::Kind::kUnknown) return;
  // The host holds a half as a cl_half, which is an unsigned integer.
  const auto kind = precision == Precision::kHalf ? ElementType::Kind::kUnsigned : ElementType::Kind::kFloating;
  const bool is_pair = type.lanes == 2;
  if (type.kind == kind && type.LaneBytes() == BytesOf(precision) && type.lanes <= 2 &&
      is_pair == is_complex.value_or(is_pair))
    return;
  throw InputError(fmt::format("the FFT's {} must hold {} numbers in {} precision, not {}", name,
                               !is_complex   ? "real or complex"
                               : *is_complex ? "complex"
                                             : "real",
                               NameOf(precision), type.Name()));
}

void OperandRules::CheckType(Side side, ElementType type) const {
  const bool holds_both = in_place_ && geometry_.ElementBytes(kSignal) != geometry_.ElementBytes(kSpectrum);
  const bool is_complex = geometry_.ElementBytes(side) > BytesOf(geometry_.precision);
  CheckElements(NameOf(side), type, geometry_.precision, holds_both ? std::nullopt : std::optional(is_complex));
}

OperandRules::Spans OperandRules::CheckArray(Side side, const FftBuffer& buffer, bool written,
                                             MemoryCheck& memory) const {
  const bool split = geometry_.split[side];
  if (split != (buffer.Imaginary().memory != nullptr)) {
    throw InputError(fmt::format("the FFT's {} is {}", NameOf(side),
                                 split ? "split, so it takes two buffers" : "not split, so it takes one buffer"));
  }
  Spans spans;
  for (int i = 0; i < (split ? 2 : 1); ++i) {
    const FftBuffer::Part& part = i == 0 ? buffer.Real() : buffer.Imaginary();
    CheckType(side, part.type);
    spans[i] = memory.Check(NameOf(side), {part.memory, part.offset_bytes}, bytes_[side], geometry_.ElementBytes(side),
                            written);
  }
  if (spans[0].Overlaps(spans[1])) {
    throw InputError(fmt::format("the real and imaginary parts of the FFT's {} overlap", NameOf(side)));
  }
  return spans;
}

Span MemoryCheck::Check(std::string_view name, const Location& location, std::size_t bytes, std::size_t element_bytes,
                        bool written) {
  if (location.memory == nullptr) throw InputError(fmt::format("the FFT's {} is a null buffer", name));
  if (location.memory != memory_) {
    if (Query<cl_context>(clGetMemObjectInfo, location.memory, CL_MEM_CONTEXT) != context_) {
      throw InputError(fmt::format("the FFT's {} belongs to another OpenCL context", name));
    }
    memory_ = location.memory;
    flags_ = Query<cl_mem_flags>(clGetMemObjectInfo, memory_, CL_MEM_FLAGS);
    whole_ = SpanOf({memory_}, Query<std::size_t>(clGetMemObjectInfo, memory_, CL_MEM_SIZE));
  }
  const std::size_t size = whole_.end - whole_.begin;
  if (location.offset > size || bytes > size - location.offset) {
    throw InputError(fmt::format("the FFT's {} is too small: it needs {} bytes from offset {}, and the buffer has {}",
                                 name, bytes, location.offset, size));
  }
  // Later passes read what earlier ones wrote.
  const auto forbidden = flags_ & (CL_MEM_WRITE_ONLY | (written ? CL_MEM_READ_ONLY : 0));
  if (forbidden != 0) {
    throw InputError(
        fmt::format("the FFT's {} cannot be a {}-only buffer", name, forbidden == CL_MEM_READ_ONLY ? "read" : "write"));
  }
  if ((location.offset & (element_bytes - 1)) != 0) {
    throw InputError(fmt::format("the offset of the FFT's {}, {} bytes, is no multiple of its element size, {}", name,
                                 location.offset, element_bytes));
  }
  const std::size_t begin = whole_.begin + location.offset;
  return {whole_.root, begin, begin + bytes};
}

}  // namespace nablacl::fft
