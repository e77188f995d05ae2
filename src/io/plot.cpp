#include <algorithm>
#include <ranges>

#include "io/axes.hpp"

namespace nablacl::io {
namespace {

constexpr int kPanelWidth = 640, kPanelHeight = 320;

/// Logarithmic if no value is negative, and on a linear axis a fifth of them would lie within a pixel of 0.
Scale ScaleFor(std::vector<double> values, bool may_be_logarithmic) {
  const ValueRange whole = RangeOf(values);
  std::erase_if(values, [](double value) { return !(value > 0 && std::isfinite(value)); });
  if (!may_be_logarithmic || whole[0] < 0 || values.size() < 3) return {whole};
  std::ranges::sort(values);
  if (values[values.size() / 5] > whole[1] / kPanelHeight) return {whole};
  return {{std::max(values.front(), 1e-24 * whole[1]), whole[1]}, true};
}

std::vector<double> AllOf(const Panel& panel, std::vector<double> Curve::* axis) {
  return panel.curves | std::views::transform(axis) | std::views::join | std::ranges::to<std::vector>();
}

void DrawPanel(Canvas& canvas, const Rectangle& area, const Panel& panel) {
  const Scale up = panel.range ? Scale{*panel.range} : ScaleFor(AllOf(panel, &Curve::y), panel.may_be_logarithmic);
  std::vector<double> places = AllOf(panel, &Curve::x);
  Scale across = ScaleFor(places, panel.may_be_logarithmic);
  // A power law is a straight line only if both axes are logarithmic.
  std::erase(places, 0.0);
  if (panel.is_spectrum && up.is_logarithmic && places.size() > 1) across = {RangeOf(places), true};
  DrawAxes(canvas, area, panel.title, panel.x_name, across, up);
  for (std::size_t index = 0; index < panel.curves.size(); ++index) {
    const Curve& curve = panel.curves[index];
    const double age = 1 - static_cast<double>(index + 1) / static_cast<double>(panel.curves.size());
    const Colour colour = panel.curves.size() == 1 ? Colour{30, 100, 190} : ColourAt(kRising, 0.85 * age);
    const auto x = [&](std::size_t at) { return area.left + across.ShareOf(curve.x[at]) * area.width; };
    const auto y = [&](std::size_t at) {
      return area.Bottom() - std::clamp(up.ShareOf(curve.y[at]), 0.0, 1.0) * area.height;
    };
    const auto is_shown = [&](std::size_t at) { return std::isfinite(x(at) + up.ShareOf(curve.y[at])); };
    for (std::size_t at = 0; at < curve.x.size(); ++at) {
      const std::size_t from = at > 0 && !panel.has_dots && is_shown(at - 1) ? at - 1 : at;
      if (is_shown(at)) canvas.Line(x(from), y(from), x(at), y(at), colour);
    }
  }
}

}  // namespace

void SavePlot(const Path& path, const std::vector<Panel>& panels) {
  const int count = static_cast<int>(std::min<std::size_t>(panels.size(), 12)), columns = count > 2 ? 2 : 1;
  const int width = kLeft + kPanelWidth + kRight, height = kTop + kPanelHeight + kBottom;
  Canvas canvas(columns * width, (count + columns - 1) / columns * height);
  for (int panel = 0; panel < count; ++panel)
    DrawPanel(canvas, {panel % columns * width + kLeft, panel / columns * height + kTop, kPanelWidth, kPanelHeight},
              panels[panel]);
  canvas.SavePng(path);
}

void SavePlot(const Path& path, const Table& table, const std::string& abscissa,
              const std::vector<std::string>& ordinates) {
  std::vector<Panel> panels;
  for (const std::string& name : ordinates)
    panels.push_back({name, abscissa, {{table.Column(abscissa), table.Column(name)}}, true});
  SavePlot(path, panels);
}

}  // namespace nablacl::io
