#include "fft/providers/native/line_map.hpp"

#include <algorithm>

#include "line/roots.hpp"

namespace nablacl::fft::native {
namespace {

using enum FftKind;

/// The transform of a real line. The spectrum has a real and an imaginary slot for each mode up to length / 2.
struct RealLine {
  RealLine(const CoreTransform& core, int length, bool is_inverse) {
    const bool is_paired = core.Length() < length;
    map.is_inverse = is_inverse;
    map.scale = is_paired && !is_inverse ? 0.5 : 1;
    for (int j = 0; j < length; ++j) {
      const int element = is_paired ? j / 2 : j, part = is_paired ? j % 2 : 0;
      signal.push_back(is_inverse ? 2 * core.PlaceOfResult(element) + 1 - part : 2 * core.PlaceOfInput(element) + part);
    }
    for (int k = 0; k <= length / 2; ++k) {
      map.places.push_back(is_inverse ? core.PlaceOfInput(k) : core.PlaceOfResult(k));
      modes.push_back({2 * map.places.back() + is_inverse, 2 * map.places.back() + !is_inverse});
    }
  }

  /// After the caller's own steps: an odd line lacks its imaginary parts, or the second half of its spectrum.
  LineMap Complete(const CoreTransform& core) {
    const int length = static_cast<int>(signal.size());
    if (core.Length() < length) return map;
    if (!map.is_inverse) {
      for (const std::uint32_t slot : signal) map.before.Copy(slot, slot + 1, 0);
      return map;
    }
    map.before.Copy(modes[0][0], modes[0][1], 0);
    for (int k = 1; k <= length / 2; ++k) {
      const std::uint32_t mirror = 2 * core.PlaceOfInput(length - k);
      map.before.Add(modes[k], {mirror + 1, mirror}, {1, 0, 0, -1});
    }
    return map;
  }

  LineMap map;
  Slots signal;
  std::vector<std::array<std::uint32_t, 2>> modes;
};

/// Makhoul's order (IEEE Trans. ASSP 28, 1980): the even points, then the odd ones backwards.
int Folded(int point, int length) { return point % 2 == 0 ? point / 2 : length - 1 - point / 2; }

LineMap MapReal(const CoreTransform& core, int length, bool is_inverse) {
  RealLine line(core, length, is_inverse);
  line.map.inputs = line.signal;
  for (const auto& mode : line.modes) line.map.outputs.append_range(mode);
  if (is_inverse) std::swap(line.map.inputs, line.map.outputs);
  return line.Complete(core);
}

/// The real transform of the line and its mirror image.
LineMap MapType1(const CoreTransform& core, int length, bool is_sine) {
  const int period = 2 * core.Length();
  RealLine line(core, period, false);
  for (int j = is_sine; j < length + is_sine; ++j) {
    line.map.inputs.push_back(line.signal[j]);
    line.map.outputs.push_back(line.modes[j][is_sine]);
    if (j % core.Length() != 0) line.map.before.Copy(line.signal[j], line.signal[period - j], is_sine ? -1 : 1);
  }
  if (is_sine) {
    line.map.before.Add({line.signal[1], line.signal[1]}, {line.signal[0], line.signal[period / 2]}, {});
    line.map.scale *= -1;
  }
  return line.Complete(core);
}

/// Type 2 or, if `is_inverse`, type 3. A sine transform is a cosine one with alternating points and reversed modes.
LineMap MapType2(const CoreTransform& core, int length, bool is_sine, bool is_inverse) {
  RealLine line(core, length, is_inverse);
  LineMap& map = line.map;
  for (int j = 0; j < length; ++j) {
    const std::uint32_t slot = line.signal[Folded(j, length)];
    map.inputs.push_back(slot);
    map.outputs.push_back(2 * j <= length ? line.modes[j][0] : line.modes[length - j][1]);
    if (is_sine && j % 2 == 1) (is_inverse ? map.after : map.before).Copy(slot, slot, -1);
  }
  for (int k = 0; k <= length / 2; ++k) {
    const std::complex<double> root = line::RootOfUnity(k, 4LL * length);
    const double c = root.real(), s = root.imag(), has_mirror = k > 0;
    if (is_inverse) {
      map.before.Add({map.outputs[k], map.outputs[(length - k) % length]}, line.modes[k],
                     {c, -s * has_mirror, -s, -c * has_mirror});
    } else {
      map.after.Add(line.modes[k], line.modes[k], {2 * c, -2 * s, -2 * s, -2 * c});
    }
  }
  if (is_sine) std::ranges::reverse(map.outputs);
  if (is_inverse) std::swap(map.inputs, map.outputs);
  return line.Complete(core);
}

/// In Makhoul's order it is a complex transform between two twists.
LineMap MapType4(const CoreTransform& core, int length, bool is_sine) {
  LineMap map;
  for (int j = 0; j < length; ++j) {
    const std::uint32_t in = 2 * core.PlaceOfInput(Folded(j, length)), out = 2 * core.PlaceOfResult(j);
    const auto first = line::RootOfUnity(Folded(j, length), 2LL * length) * (j % 2 == 1 && !is_sine ? -1.0 : 1.0);
    const auto second = line::RootOfUnity(2 * j + 1, 8LL * length) * 2.0;
    map.inputs.push_back(in);
    map.outputs.push_back(out);
    map.before.Add({in, in}, {in, in + 1}, {first.real(), 0, first.imag(), 0});
    map.after.Add({out, out + 1}, {out, out + 1}, {second.real(), -second.imag(), 0, 0});
  }
  if (is_sine) std::ranges::reverse(map.outputs);
  return map;
}

}  // namespace

void Mixes::Add(std::array<std::uint32_t, 2> from, std::array<std::uint32_t, 2> to, std::array<double, 4> matrix) {
  slots.insert(slots.end(), {from[0], from[1], to[0], to[1]});
  factors.insert(factors.end(), {{matrix[0], matrix[1]}, {matrix[2], matrix[3]}});
}

void Mixes::Copy(std::uint32_t from, std::uint32_t to, double factor) {
  Add({from, from}, {to, to}, {factor, 0, factor, 0});
}

bool PairsPoints(FftKind kind, std::size_t length) {
  return kind == kDct1 || kind == kDst1 || (kind != kComplex && kind != kDct4 && kind != kDst4 && length % 2 == 0);
}

std::size_t CoreLength(FftKind kind, std::size_t length) {
  if (kind == kDct1 || kind == kDst1) return kind == kDct1 ? length - 1 : length + 1;
  return PairsPoints(kind, length) ? length / 2 : length;
}

LineMap MapComplexLine(const CoreTransform& core, bool swaps_input, bool swaps_output) {
  LineMap map;
  for (int j = 0; j < core.Length(); ++j) {
    const std::uint32_t in = 2 * core.PlaceOfInput(j), out = 2 * core.PlaceOfResult(j);
    map.inputs.insert(map.inputs.end(), {in + swaps_input, in + !swaps_input});
    map.outputs.insert(map.outputs.end(), {out + swaps_output, out + !swaps_output});
    map.places.push_back(core.PlaceOfResult(j));
  }
  return map;
}

LineMap MapLine(const CoreTransform& core, FftKind kind, int length, Side from) {
  const bool is_inverse = from == kSpectrum, is_sine = kind >= kDst1;
  if (kind == kComplex) return MapComplexLine(core, is_inverse, is_inverse);
  if (kind == kReal) return MapReal(core, length, is_inverse);
  if (kind == kDct1 || kind == kDst1) return MapType1(core, length, is_sine);
  if (kind == kDct4 || kind == kDst4) return MapType4(core, length, is_sine);
  return MapType2(core, length, is_sine, is_inverse == (kind == kDct2 || kind == kDst2));
}

}  // namespace nablacl::fft::native
