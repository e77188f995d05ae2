#include "run/initial/member_pick.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <regex>
#include <span>

#include "run/folder.hpp"

namespace nablacl::run {
namespace {

using Shape = std::vector<std::size_t>;

/// The part of a row-major array at `count` indices from `first` on along one axis.
std::vector<double> Cut(const std::vector<double>& values, const Shape& shape, std::size_t axis, std::size_t first,
                        std::size_t count) {
  const std::size_t outer = std::ranges::fold_left(std::span(shape).first(axis), 1UZ, std::multiplies());
  const std::size_t inner = values.size() / outer / shape[axis];
  std::vector<double> part;
  for (std::size_t run = 0; run < outer; ++run)
    part.append_range(std::span(values).subspan((run * shape[axis] + first) * inner, count * inner));
  return part;
}

/// The array without `axis`, whose values `load` gives.
io::StoredArray Without(io::StoredArray array, std::size_t axis, const std::function<std::vector<double>()>& load) {
  array.shape.erase(array.shape.begin() + static_cast<std::ptrdiff_t>(axis));
  array.axes.erase(array.axes.begin() + static_cast<std::ptrdiff_t>(axis));
  array.read = [load, shape = array.shape](std::size_t along, std::size_t first, std::size_t count) {
    return Cut(load(), shape, along, first, count);
  };
  return array;
}

/// The axis of that name, by the user's word or else the file's. Its name leaves `names`.
std::optional<std::size_t> TakeAxis(const io::StoredArray& array, std::vector<std::string>& names,
                                    std::string_view wanted) {
  for (std::size_t axis = 0; axis < array.shape.size(); ++axis) {
    const std::size_t place = array.is_matlab ? array.shape.size() - 1 - axis : axis;
    if ((names.empty() ? array.axes[axis].name : names[place]) != wanted) continue;
    if (!names.empty()) names.erase(names.begin() + static_cast<std::ptrdiff_t>(place));
    return axis;
  }
  return std::nullopt;
}

}  // namespace

std::size_t IndexOfTime(const std::vector<double>& times, std::optional<double> time) {
  if (times.empty()) throw InputError("the file has no times to choose from");
  if (!time) return times.size() - 1;
  const auto nearest = std::ranges::min_element(times, {}, [&](double each) { return std::abs(each - *time); });
  if (std::abs(*nearest - *time) > 1e-6 * std::abs(*time))
    throw InputError(fmt::format("the file has nothing at t = {}; the nearest is t = {}", *time, *nearest));
  return nearest - times.begin();
}

std::size_t MemberPick::Member() {
  if (!file_.member && turn_.count == 0) throw InputError("the file is for an ensemble; choose one run with 'member'");
  differs_ = true;
  return file_.member.value_or(member_);
}

std::vector<io::Path> MemberPick::Paths() {
  static const std::regex kPlaceholder(R"(\{member(?::0?(\d)d?)?\})");
  std::vector<io::Path> paths;
  for (std::string text : file_.paths) {
    for (std::smatch found; std::regex_search(text, found, kPlaceholder);)
      text.replace(found.position(), found.length(),
                   fmt::format("{:0{}}", Member(), found[1].matched ? std::stoi(found[1]) : 1));
    io::Path& path = paths.emplace_back(text);
    if (std::filesystem::is_directory(path)) path /= kCheckpointFile;
    if (!std::filesystem::is_regular_file(path)) throw InputError(fmt::format("there is no file {}", path.native()));
  }
  return paths;
}

std::size_t MemberPick::IndexAmong(const std::vector<double>& numbers, std::size_t count) {
  const std::size_t member = Member();
  const std::size_t index =
      numbers.empty() ? member : std::ranges::find(numbers, static_cast<double>(member)) - numbers.begin();
  if (index >= count)
    throw InputError(fmt::format("the file holds {} members, and member {} is not among them", count, member));
  return index;
}

io::StoredArray MemberPick::From(io::StoredArray array, const std::string& key, std::vector<std::string>& names,
                                 bool is_series) {
  if (!names.empty() && names.size() != array.shape.size()) return array;
  array.axes.resize(array.shape.size());
  if (file_.time || is_series) {
    std::optional<std::size_t> axis = TakeAxis(array, names, "t");
    if (!axis) axis = TakeAxis(array, names, "time");
    if (!axis) throw InputError("'time' is given, but the array has no axis named t");
    const std::size_t index = IndexOfTime(array.axes[*axis].coordinates, file_.time);
    array = Without(array, *axis, [read = array.read, axis, index] { return read(*axis, index, 1); });
  }
  const std::optional<std::size_t> axis = TakeAxis(array, names, "member");
  if (!axis) return array;
  const std::size_t index = IndexAmong(array.axes[*axis].coordinates, array.shape[*axis]);
  Held& held = held_[key];
  if (held.values.empty() || index < held.first || index >= held.first + held.shape[*axis]) {
    held = {.first = index, .shape = array.shape};
    held.shape[*axis] = std::min(file_.member ? 1 : turn_.count, array.shape[*axis] - index);
    held.values = array.read(*axis, index, held.shape[*axis]);
  }
  return Without(array, *axis,
                 [&held, axis, index] { return Cut(held.values, held.shape, *axis, index - held.first, 1); });
}

}  // namespace nablacl::run
