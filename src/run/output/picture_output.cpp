#include <fmt/core.h>

#include "run/output/series_output.hpp"
#include "run/output/sketch.hpp"

namespace nablacl::run {
namespace {

/// A picture of each value at each time. Those of a line also go into the series' file, for a diagram against time.
class PictureOutput : public SeriesOutput {
 public:
  PictureOutput(const OutputContext& context, const SeriesSettings& series, const SeriesValues& values)
      : SeriesOutput(context, series, values), member_(series.member - context.settings.Turn().first) {
    if (!context.Writes() || !HasMember()) return;
    std::filesystem::create_directory(context.folder / series.name);
    context.header.written.try_emplace(series.name, 0);
    if (series.region.FreeAxes().size() == 1) OpenFile(LayoutAtPoints(series, values), true);
  }

 private:
  bool HasMember() const { return member_ < context_.bench.layout.members; }

  void AddRecord() override {
    if (!HasMember()) return;
    const io::Region& region = series_.region;
    const Precision precision = context_.bench.precision;
    const std::int64_t number = context_.header.written[series_.name]++;
    std::string where = fmt::format("t = {:.6g}", context_.bench.simulation.Time());
    for (int axis = 0; axis < 3; ++axis) {
      if (region.held.at(axis)) where += fmt::format(", {} = {:.4g}", AxisName(axis), region.Coordinates(axis)[0]);
    }
    if (context_.settings.ensemble) where += fmt::format(", member {}", series_.member);
    const auto sketch = std::make_shared<std::optional<Sketch>>();
    const auto add = [=, this, &region](std::size_t part, std::size_t first, std::span<const unsigned char> bytes) {
      if (file_) file_->Write(part, first, bytes, precision);
      if (first == 0) sketch->emplace(region, precision);
      (*sketch)->Add(bytes);
      if (first + bytes.size() / BytesOf(precision) < region.Points()) return;
      const io::Path path = context_.folder / FileName(series_, part, number);
      io::SavePicture(path, fmt::format("{} at {}", series_.values[part].name.text, where), (*sketch)->GetRegion(),
                      (*sketch)->Values(), series_.range);
      context_.note_written(path);
    };
    context_.downloader.Fetch(values_.parts, region, add, member_);
    if (file_) Commit();
  }

  std::size_t member_;  // its index in this turn; beyond the last if another turn has it
};

}  // namespace

std::unique_ptr<SeriesOutput> MakePictureOutput(const OutputContext& context, const SeriesSettings& series,
                                                const SeriesValues& values) {
  return std::make_unique<PictureOutput>(context, series, values);
}

}  // namespace nablacl::run
