#include "io/conventions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "io/header.hpp"
#include "nablacl/core/error.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::io {
namespace {

/// What netCDF puts where nothing was written. Bytes have no such value, since they need all of theirs.
std::optional<double> DefaultFill(hid_t type) {
  const int bits = 8 * static_cast<int>(H5Tget_size(type));
  if (H5Tget_class(type) == H5T_FLOAT) return 9.9692099683868690e+36;
  if (H5Tget_class(type) != H5T_INTEGER || bits == 8) return std::nullopt;
  return H5Tget_sign(type) == H5T_SGN_NONE ? std::ldexp(1, bits) - 1 : 1 - std::ldexp(1, bits - 1);
}

}  // namespace

std::string TextOf(const Attributes& attributes, const std::string& name) {
  const auto found = attributes.find(name);
  return found == attributes.end() ? "" : found->second.text;
}

Decoder::Decoder(const Attributes& attributes, hid_t type, bool is_netcdf, std::string label)
    : label_(std::move(label)) {
  const bool is_integer = H5Tget_class(type) == H5T_INTEGER;
  const bool is_single = H5Tget_class(type) == H5T_FLOAT && H5Tget_size(type) == sizeof(float);
  if (is_integer) {
    const bool is_signed = H5Tget_sign(type) != H5T_SGN_NONE;
    if (Lowercase(TextOf(attributes, "_Unsigned")) == (is_signed ? "true" : "false")) {
      wrap_ = std::ldexp(is_signed ? 1 : -1, 8 * static_cast<int>(H5Tget_size(type)));
    }
  }
  for (const auto& [name, target] : {std::pair("scale_factor", &scale_), {"add_offset", &offset_}}) {
    const std::vector<double> numbers = Numbers(attributes, name);
    if (numbers.size() > 1) throw InputError(fmt::format("the {} of {} is not one number", name, label_));
    if (!numbers.empty()) *target = numbers.front();
  }

  // An attribute may be more precise than the array.
  const auto as_stored = [&](double number) { return is_single ? static_cast<float>(number) : Unwrapped(number); };
  for (const std::string name : {"_FillValue", "missing_value"}) {
    for (const double number : Numbers(attributes, name)) marks_.push_back({as_stored(number), "its " + name});
  }
  if (const auto fill = DefaultFill(type); fill && is_netcdf && wrap_ == 0 && !attributes.contains("_FillValue")) {
    marks_.push_back({*fill, "netCDF's default fill value, which applies without a _FillValue"});
  }
  for (const std::string name : {"valid_min", "valid_max", "valid_range"}) {
    bool is_upper = name == "valid_max";
    for (const double number : Numbers(attributes, name)) {
      // Bounds should be packed as the array is. Where they are not integers too, they are the values themselves.
      const bool is_unpacked = is_integer && attributes.at(name).is_floating;
      bounds_.push_back({is_unpacked ? number : as_stored(number), std::exchange(is_upper, true), is_unpacked, name});
    }
  }
}

std::vector<double> Decoder::Numbers(const Attributes& attributes, const std::string& name) const {
  const auto found = attributes.find(name);
  if (found == attributes.end()) return {};
  if (found->second.numbers.empty()) throw InputError(fmt::format("the {} of {} is not a number", name, label_));
  return found->second.numbers;
}

double Decoder::Unwrapped(double stored) const {
  return (wrap_ > 0 ? stored < 0 : stored >= -wrap_ / 2) ? stored + wrap_ : stored;
}

void Decoder::Decode(std::vector<double>& values) const {
  for (double& value : values) {
    const double stored = Unwrapped(value);
    value = stored * scale_ + offset_;
    for (const Mark& mark : marks_) {
      if (stored != mark.number && !(std::isnan(stored) && std::isnan(mark.number))) continue;
      throw InputError(fmt::format("{} has gaps: it holds {}, {:g}; fill them first", label_, mark.name, stored));
    }
    for (const Bound& bound : bounds_) {
      // Packing moves a value by up to half a step.
      const double number = bound.is_unpacked ? value : stored, slack = bound.is_unpacked ? std::abs(scale_) / 2 : 0;
      if (bound.is_upper ? number > bound.number + slack : number < bound.number - slack) {
        throw InputError(fmt::format("{} has gaps: it holds {:g}, which its {} marks as missing; fill them first",
                                     label_, number, bound.name));
      }
    }
  }
}

StoredAxis AxisWithCoordinates(const std::string& name, const Attributes& attributes, hid_t type,
                               std::vector<double> numbers, const Path& path) {
  StoredAxis axis{name, Lowercase(TextOf(attributes, "axis"))};
  // Integers that count from 0 or 1 number the points, and do not say where they are.
  const bool counts =
      H5Tget_class(type) == H5T_INTEGER && !attributes.contains("scale_factor") && !numbers.empty() &&
      (numbers.front() == 0 || numbers.front() == 1) &&
      std::ranges::adjacent_find(numbers, [](double a, double b) { return b != a + 1; }) == numbers.end();
  if (counts) return axis;
  Attributes packing = attributes;
  std::erase_if(packing,
                [](const auto& entry) { return entry.first != "scale_factor" && entry.first != "add_offset"; });
  Decoder(packing, type, false, fmt::format("'{}' in {}", name, path.native())).Decode(numbers);
  axis.coordinates = std::move(numbers);
  return axis;
}

std::optional<Grid> SnapshotGridIn(const Attributes& attributes, const Path& path) {
  if (const std::string kind = TextOf(attributes, "nablacl_file"); kind != "snapshot" && kind != "series")
    return std::nullopt;
  const auto numbers = [&](const std::string& name) {
    if (attributes.contains(name) && !attributes.at(name).numbers.empty()) return attributes.at(name).numbers;
    throw InputError(fmt::format("the snapshot {} lacks its attribute '{}'", path.native(), name));
  };
  CheckFormatVersion(path, static_cast<int>(numbers("format_version").front()));
  std::vector<std::size_t> points;
  for (const double count : numbers("points")) points.push_back(static_cast<std::size_t>(std::max(count, 0.0)));
  std::vector<Basis> basis;
  std::istringstream names(TextOf(attributes, "basis"));
  for (std::string name; names >> name;) basis.push_back(BasisNamed(name));
  return Grid(points, numbers("length"), numbers("origin"), basis);
}

}  // namespace nablacl::io
