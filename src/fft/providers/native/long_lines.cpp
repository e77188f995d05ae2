#include "fft/providers/native/long_lines.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include "core/arithmetic.hpp"
#include "fft/cores.hpp"
#include "fft/templates.hpp"

namespace nablacl::fft::native {
namespace {

constexpr std::size_t kPairSpan = 4096;

/// An array whose lines are the columns of the matrices that the lines of `array` make.
Array ColumnsOf(const Array& array, std::size_t columns) {
  const auto& strides = array.line_strides;
  return {0, 2 * columns, {2, strides[0], strides[1], strides[2]}};
}

class LongLines : public Transform {
 public:
  LongLines(const OpenclBackend& backend, const Geometry& pass, std::size_t rows, std::size_t columns)
      : axis_(pass),
        numbers_{pass.precision, LanesOf(backend.Info(), pass.precision)},
        scale_(pass.scale),
        rows_(rows),
        columns_(columns),
        pitch_(RoundUp(static_cast<int>(rows), 2 * numbers_.lanes) + numbers_.lanes),
        first_(backend, KindOf(true), LinesOf(columns)),
        second_(backend, KindOf(false), LinesOf(rows)) {
    // Between the two passes a few matrices wait in the workspace, and so in the last cache.
    constexpr std::size_t kWaitingBytes = 4 << 20;
    const std::size_t matrix_bytes = 2 * BytesOf(pass.precision) * pitch_ * columns;
    const std::size_t most_waiting = std::max<std::size_t>(kWaitingBytes / matrix_bytes, 1);
    waiting_ = std::min(most_waiting, axis_.lines.Total());
    waiting_bytes_ = CeilDivide(waiting_ * matrix_bytes, kCounterBytes) * kCounterBytes;
    scratch_bytes = waiting_bytes_ + std::max(first_.WorkspaceBytes(), second_.WorkspaceBytes());
    most_scratch_bytes = most_waiting * matrix_bytes + kCounterBytes +
                         std::max(first_.MostWorkspaceBytes(), second_.MostWorkspaceBytes());
    table_bytes = first_.TableBytes() + second_.TableBytes();
    fingerprint = first_.Source() + second_.Source();
    if (pass.kind != FftKind::kReal) return;
    const line::LineSource source = PairingSource(numbers_, rows * columns);
    fingerprint += source.Text();
    pairing_ = CompileGenerated(backend, source.Text(), "native FFT").CreateKernel("fft_pair_long");
    pairing_tables_ = UploadTables(backend, source, pass.precision);
    table_bytes += pairing_tables_.Bytes();
  }

  void Run(Chain& chain, Side from, const Bindings& bindings) const override {
    Operand in{bindings[kInput], axis_.arrays[from]};
    const Operand out{bindings[kOutput], axis_.arrays[Other(from)]};
    if (pairing_ && from == kSpectrum) Pair(chain, from, std::exchange(in, out), out);
    const double scale = scale_[from] * (pairing_ && from == kSignal ? 0.5 : 1);
    const Location rooms{bindings[kScratch].memory, bindings[kScratch].offset + waiting_bytes_};
    const auto& counts = axis_.lines.counts;
    const std::size_t matrix = 2 * pitch_ * columns_, lines = axis_.lines.Total();
    for (std::size_t first = 0; first < lines; first += waiting_) {
      const std::array range = {first, std::min(waiting_, lines - first)};
      // Line `first` is the first in the workspace. The offset wraps around.
      Array waiting{0 - first * matrix, 2, {2 * pitch_, matrix, matrix * counts[0], matrix * counts[0] * counts[1]}};
      first_.Run(chain, from, {in.location, ColumnsOf(in.array, columns_)}, {bindings[kScratch], waiting}, scale, rooms,
                 range);
      std::swap(waiting.element_stride, waiting.line_strides[0]);
      second_.Run(chain, from, {bindings[kScratch], waiting}, {out.location, ColumnsOf(out.array, rows_)}, 1, rooms,
                  range);
    }
    if (pairing_ && from == kSignal) Pair(chain, from, out, out);
  }

 private:
  PassKind KindOf(bool is_first) const {
    const CoreTransform core(static_cast<int>(is_first ? rows_ : columns_));
    return {.numbers = numbers_,
            .core = core,
            .maps = {MapComplexLine(core, false, false), MapComplexLine(core, is_first, !is_first)},
            .in = Arrangement::kColumns,
            .out = is_first ? Arrangement::kRows : Arrangement::kColumns,
            .long_length = is_first ? rows_ * columns_ : 0};
  }

  Lines LinesOf(std::size_t in_matrix) const {
    const auto& counts = axis_.lines.counts;
    return {{in_matrix, counts[0], counts[1], counts[2]}};
  }

  void Pair(Chain& chain, Side from, Operand in, Operand out) const {
    for (Operand* operand : {&in, &out}) operand->array.offset = operand->location.offset / BytesOf(numbers_.precision);
    SetArguments(*pairing_, in.location.memory, out.location.memory, pairing_tables_, axis_.lines, in.array, out.array,
                 cl_int{from == kSignal});
    const std::array<std::size_t, 2> global = {CeilDivide(rows_ * columns_ / 2, kPairSpan), axis_.lines.Total()},
                                     local = {1, 1};
    chain.Launch("fft pass", pairing_->Handle()(), 2, global.data(), local.data());
  }

  AxisLines axis_;
  line::Numbers numbers_;
  std::array<double, 2> scale_;
  std::size_t rows_, columns_, pitch_;
  LinePass first_, second_;
  std::size_t waiting_ = 1, waiting_bytes_ = 0;
  std::optional<Kernel> pairing_;
  DeviceMemory pairing_tables_;
};

}  // namespace

AxisLines::AxisLines(const Geometry& pass) : is_first(pass.axes[0].IsTransformed()) {
  std::size_t next = 0;
  for (const Axis& axis : pass.axes) {
    (axis.IsTransformed() ? length : lines.counts[next]) = axis.length;
    for (const Side side : {kSignal, kSpectrum}) {
      (axis.IsTransformed() ? arrays[side].element_stride : arrays[side].line_strides[next]) =
          axis.stride[side] * (pass.IsComplex(side) ? 2 : 1);
    }
    next += axis.IsTransformed() ? 0 : 1;
  }
}

std::unique_ptr<Transform> PlanLongLines(const OpenclBackend& backend, const Geometry& pass) {
  constexpr std::size_t kMostCellBytes = 2 << 20, kShortest = 2048;
  const AxisLines axis(pass);
  const std::size_t length = CoreLength(pass.kind, axis.length), lanes = LanesOf(backend.Info(), pass.precision);
  const bool is_complex = pass.kind == FftKind::kComplex || (pass.kind == FftKind::kReal && length < axis.length);
  const std::size_t cores = std::clamp<std::size_t>(length / (8 * kShortest), 1, backend.Info().compute_units);
  const bool is_long = 2 * BytesOf(pass.precision) * lanes * length > kMostCellBytes;
  const bool are_few = length >= kShortest && 2 * axis.lines.Total() <= lanes * cores;
  if (!axis.is_first || !is_complex || !(is_long || are_few) || length > INT_MAX / 2) return nullptr;
  auto rows = static_cast<std::size_t>(std::sqrt(length));
  while (length % rows != 0) --rows;
  if (rows < lanes || length / rows > kLongestCore) return nullptr;
  return std::make_unique<LongLines>(backend, pass, rows, length / rows);
}

line::LineSource PairingSource(const line::Numbers& numbers, std::size_t half) {
  line::LineSource source = MovingSource(numbers, 2, 1, 0);
  AppendLongRoots(source, 2 * half, 2);
  source.Include({"fft/native/pair_long.cl"}, {{"HALF", half}, {"SPAN", kPairSpan}});
  return source;
}

}  // namespace nablacl::fft::native
