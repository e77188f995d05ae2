#include "fft/providers/native/line_pass.hpp"

#include <algorithm>
#include <bit>

#include "backend/reals.hpp"
#include "core/arithmetic.hpp"
#include "fft/cores.hpp"
#include "fft/templates.hpp"
#include "line/roots.hpp"

namespace nablacl::fft::native {
namespace {

/// In vectors. An odd number of cells keeps the rooms of a tile out of each other's sets in the cache.
int RoomOf(const PassKind& kind) { return 2 * (kind.core.Room() | 1); }

std::size_t RoomBytes(const PassKind& kind) {
  return BytesOf(kind.numbers.precision) * kind.numbers.lanes * RoomOf(kind);
}

}  // namespace

// Memory is fastest in long runs, as long as the tile stays in the cache.
int PassKind::Tile() const {
  constexpr std::size_t kTileBytes = 144 << 10, kMostCells = 8;
  if (in != Arrangement::kColumns) return 1;
  return static_cast<int>(std::bit_floor(std::clamp<std::size_t>(kTileBytes / RoomBytes(*this), 2, kMostCells)));
}

line::LineSource MovingSource(const line::Numbers& numbers, int parts, int tile, int room) {
  line::LineSource source(numbers, Templates());
  source.Define({{"SKIPS_FETCHES", false}, {"PARTS", parts}, {"TILE", tile}, {"ROOM", room}});
  source.Include({"line/cpu/cache.cl", "line/cpu/transpose.cl", "fft/jobs.cl", "fft/native/move.cl"});
  return source;
}

void AppendLongRoots(line::LineSource& source, std::size_t order, int steps) {
  const long long fine = 1LL << std::bit_width(order) / 2, whole = static_cast<long long>(order);
  const auto roots = [&](long long stride, long long end) {
    std::vector<std::complex<double>> values;
    for (long long power = 0; power < end; power += stride) values.push_back(line::RootOfUnity(power, whole));
    return source.Table(values);
  };
  source.Define({{"FINE_COUNT", fine},
                 {"FINE_ROOTS", roots(1, fine)},
                 {"COARSE_ROOTS", roots(fine, whole)},
                 {"LANE_ROOTS", source.LaneRoots(steps, static_cast<int>(order), std::multiplies<int>())}});
  source.Include({"fft/native/long_roots.cl"});
}

line::LineSource PassSource(const PassKind& kind) {
  const int length = kind.core.Length();
  line::LineSource source = MovingSource(kind.numbers, kind.parts, kind.Tile(), RoomOf(kind));
  kind.core.Append(source);
  if (kind.long_length > 0) AppendLongRoots(source, kind.long_length, length);
  const auto mixes = [](const LineMap& map) { return !map.before.slots.empty() || !map.after.slots.empty(); };
  source.Include(
      {"fft/native/pass.cl"},
      {{"CORE", length},
       {"IN_ARRANGEMENT", static_cast<int>(kind.in)},
       {"OUT_ARRANGEMENT", static_cast<int>(kind.out)},
       {"PAIR_ROOTS", kind.pairs_points ? source.Roots(length / 2 + 1, 2 * length) : -1},
       {"MIXES", std::ranges::any_of(kind.maps, mixes)},
       {"TWIDDLE(z, k)", kind.long_length > 0 ? "z = product(z, long_roots(tables, k * column, k))" : "{}"}});
  return source;
}

LinePass::LinePass(const OpenclBackend& backend, const PassKind& kind, Lines lines)
    : device_(backend.Info()),
      precision_(kind.numbers.precision),
      lines_(lines),
      room_bytes_(kind.Tile() * RoomBytes(kind)) {
  lines_.width = kind.in == Arrangement::kColumns ? lines.counts[0] : lines.Total();
  tiles_per_stretch_ = CeilDivide(CeilDivide(lines_.width, kind.numbers.lanes), kind.Tile());
  line::LineSource source = PassSource(kind);
  Slots lists;
  const auto add = [&](const Slots& slots) {
    lists.append_range(slots);
    return static_cast<cl_uint>(lists.size() - slots.size());
  };
  const auto count = [](const Slots& slots) { return static_cast<cl_uint>(slots.size()); };
  const auto factors = [&](const Mixes& mixes) { return static_cast<cl_uint>(source.Table(mixes.factors)); };
  for (const Side from : {kSignal, kSpectrum}) {
    const LineMap& map = kind.maps[from];
    maps_[from] = {add(map.inputs),
                   count(map.inputs),
                   add(map.outputs),
                   count(map.outputs),
                   add(map.places),
                   map.is_inverse,
                   {add(map.before.slots), add(map.after.slots)},
                   {count(map.before.slots) / 4, count(map.after.slots) / 4},
                   {factors(map.before), factors(map.after)}};
    scales_[from] = map.scale;
  }
  source_ = source.Text();
  kernel_ = CompileGenerated(backend, source_, "native FFT").CreateKernel("fft_pass");
  tables_ = UploadTables(backend, source, precision_);
  lists_ = backend.Allocate("fft tables", lists.size() * sizeof(cl_uint));
  OnPlanningQueue(backend).Write(Buffer<cl_uint>(lists_), lists);
  kernel_.SetArgument(3, tables_);
  kernel_.SetArgument(4, lists_);
}

std::size_t LinePass::CoresFor(std::size_t stretches) const {
  return fft::CoresFor(device_, stretches * tiles_per_stretch_, stretches * lines_.width * maps_[0].input_count);
}

std::size_t LinePass::WorkspaceBytes() const {
  return kCounterBytes + room_bytes_ * CoresFor(lines_.Total() / lines_.width);
}

std::size_t LinePass::MostWorkspaceBytes() const { return kCounterBytes + room_bytes_ * device_.compute_units; }

void LinePass::Run(Chain& chain, Side from, Operand in, Operand out, double scale, const Location& workspace,
                   std::optional<std::array<std::size_t, 2>> first_and_count) const {
  constexpr std::size_t kJobsPerCore = 16;
  const auto [first, stretches] = first_and_count.value_or({0, lines_.Total() / lines_.width});
  const std::size_t cores = CoresFor(stretches), tiles = stretches * tiles_per_stretch_;
  for (Operand* operand : {&in, &out}) operand->array.offset += operand->location.offset / BytesOf(precision_);
  const struct {
    Lines lines;
    Array in, out;
    cl_ulong first_tile, tiles, tiles_per_job, workspace_offset;
    Map map;
  } pass = {lines_,
            in.array,
            out.array,
            first * tiles_per_stretch_,
            tiles,
            CeilDivide(tiles, kJobsPerCore * cores),
            workspace.offset,
            maps_[from]};
  kernel_.SetArgument(0, in.location.memory);
  kernel_.SetArgument(1, out.location.memory);
  kernel_.SetArgument(2, workspace.memory);
  kernel_.SetArgument(5, pass);
  SetReal(kernel_, 6, precision_, scale * scales_[from]);
  LaunchOnCores(chain, "fft pass", kernel_, cores, workspace);
}

}  // namespace nablacl::fft::native
