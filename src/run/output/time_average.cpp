#include "run/output/time_average.hpp"

#include <fmt/format.h>

#include <ranges>
#include <sstream>

#include "backend/reals.hpp"
#include "fft/chain.hpp"
#include "run/settings/identity.hpp"

namespace nablacl::run {

bool TimeAverage::Advance(double time) {
  if (span_ && span_->second == time) return false;
  if (span_) share_ = (time - span_->second) / (time - span_->first);
  span_ = {span_ ? span_->first : time, time};
  return true;
}

void TimeAverage::Add(const Analysis::Sample& sample) {
  if (!share_) on_host_.fill(sample);
  for (const auto& [means, lasts, values] : std::views::zip(on_host_[kMean], on_host_[kLast], sample)) {
    for (const auto& [mean, last, value] : std::views::zip(means, lasts, values))
      mean += share_.value_or(0) * ((std::exchange(last, value) + value) / 2 - mean);
  }
}

void TimeAverage::Add(std::size_t part, const Field& sample) {
  Workbench& bench = context_.bench;
  for (int role = 0; role < FieldRoles() && on_device_.at(role).size() == part; ++role)
    on_device_.at(role).emplace_back(bench.backend, bench.layout, "time average");
  const Kernel& kernel = bench.GetKernel("add_to_mean");
  for (std::size_t piece = 0; piece < sample.Buffers().size(); ++piece) {
    const auto array = [&](int role) { return on_device_.at(std::min(role, FieldRoles() - 1))[part].Buffers()[piece]; };
    const std::size_t count = bench.layout.OwnBytesOf(piece) / BytesOf(bench.precision);
    fft::SetArguments(kernel, sample.Buffers()[piece], array(kMean), array(kLast), array(kLost), cl_ulong{count},
                      cl_int{!share_});
    SetReal(kernel, 6, bench.precision, share_.value_or(0));
    if (count > 0) bench.Launch(kernel, count);
  }
}

std::string TimeAverage::NameOf(int role, std::size_t part) const {
  return fmt::format("{}, {} {}", series_.name, std::array{"mean", "last", "lost"}.at(role), part);
}

std::string TimeAverage::Content() const {
  std::string text = ContentOf(series_);
  for (const auto& [key, value] : UsedBy(context_.settings, series_.values)) text += fmt::format("{}:{};", key, value);
  return text;
}

void TimeAverage::Describe(io::CheckpointHeader& header) const {
  if (!span_) return;
  header.averages[series_.name] = fmt::format("{} {} {} {}", span_->first, span_->second,
                                              std::max(Means().size(), on_device_[kMean].size()), Content());
}

void TimeAverage::Save(const PendingCheckpoint& file) const {
  const Workbench& bench = context_.bench;
  const std::size_t width = bench.grid.PointsAcross(), rows = bench.layout.members * bench.grid.TotalPoints() / width;
  for (int role = 0; role < FieldRoles(); ++role) {
    for (std::size_t part = 0; part < on_device_.at(role).size(); ++part) {
      context_.downloader.Collect(
          on_device_.at(role)[part], part, {bench.grid},
          [=, name = NameOf(role, part), precision = bench.precision](std::size_t, std::size_t first, auto bytes) {
            (*file)->WriteAverage(name, rows, width, first, bytes, precision);
          });
    }
  }
  for (const int role : {kMean, kLast}) {
    for (std::size_t part = 0; part < Means().size(); ++part) {
      context_.writer.Post(0, [file, name = NameOf(role, part), values = on_host_.at(role)[part]] {
        const std::span bytes(reinterpret_cast<const unsigned char*>(values.data()), values.size() * sizeof(double));
        (*file)->WriteAverage(name, 1, values.size(), 0, bytes, Precision::kDouble);
      });
    }
  }
}

void TimeAverage::Restore(const io::CheckpointReader& file) {
  const Workbench& bench = context_.bench;
  const auto entry = file.Header().averages.find(series_.name);
  if (entry == file.Header().averages.end()) return;
  if (!entry->second.ends_with(' ' + Content()))
    return bench.backend.Log(
        fmt::format("restart: '{}' has changed, so its average over time begins anew", series_.name));
  std::istringstream words(entry->second);
  words.imbue(std::locale::classic());
  std::size_t parts = 0;
  auto& [first, latest] = span_.emplace();
  words >> first >> latest >> parts;
  const Slab own = bench.communicator.SlabOf(bench.layout.members * bench.grid.Points(bench.layout.last_axis));
  for (std::size_t part = 0; part < parts; ++part) {
    if (series_.kind != SeriesSettings::Kind::kSnapshots) {
      for (const int role : {kMean, kLast}) on_host_.at(role).push_back(file.ReadAverage(NameOf(role, part), 0, 1));
      continue;
    }
    for (int role = 0; role < FieldRoles(); ++role) {
      on_device_.at(role)
          .emplace_back(bench.backend, bench.layout, "time average")
          .Write(bench.backend, file.ReadAverage(NameOf(role, part), own.first, own.count));
    }
  }
}

}  // namespace nablacl::run
