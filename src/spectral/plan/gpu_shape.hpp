#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "line/gpu/gpu_transform.hpp"
#include "spectral/plan/setup.hpp"

// Chooses how the work-items of a GPU share the lines of each pass, from the device's limits and its profile.
// A transform has several LEVELS of butterflies. Each work-item keeps some SEATS of a line in its registers, and
// between two levels the work-items exchange them through local memory.
namespace nablacl::spectral {

constexpr std::size_t kCompilerLocalBytes = 64;  ///< what a compiler may add to a kernel's local memory

/// How many fields of a row wait in private memory, for lack of registers.
enum class Stash { kNone, kSome, kAll };

/// The work of one work-group. A LINE is a row along x or a column along y or z.
struct GroupShape {
  int length = 1;        ///< of the transform within a work-group
  int column_parts = 1;  ///< the number of parts: work-groups that share a column
  int batch = 1;         ///< the most fields of a row that go through each level together
  int teams = 1;         ///< sets of work-items that share out the fields of a row; each counts among `lines`
  Stash stash = Stash::kNone;
  line::SharedLine line;
  int lines = 1;       ///< in a work-group
  int interleave = 1;  ///< lines that alternate in local memory: all of a group of columns, but no rows
  /// The turns that one exchange takes, which divide the local memory that it needs. With 2, the real components go
  /// first and then the imaginary ones. With more, they also go section by section of the line.
  int turns = 1;
  std::size_t real_bytes = 0;
  int bank_bytes = 0;  ///< what the banks of local memory serve at once

  /// For the exchange after a level that has joined `radix` transforms of length `span`.
  line::gpu::Padding PaddingOf(int span, int radix) const;
  /// The local memory of `interleave` lines, in pairs of reals.
  int TilePairs() const;
  int Items() const { return lines * line.threads; }
  std::size_t LocalBytes() const { return 2 * real_bytes * TilePairs() * (lines / interleave); }
};

/// `updated` is how many fields the pass holds at once for the update; 0 for any other pass.
std::optional<GroupShape> ShapeColumns(const Setup& setup, const Band& band, int axis, int updated,
                                       FusedTuning::Pass wish);
/// What goes through the pass along x.
struct RowWork {
  int Fields() const { return std::max(inverses, forwards); }

  int inverses = 1, forwards = 0;
  bool calls_functions = false;  ///< whose code is long, such as exp
};

/// Both give nothing if no shape fits.
std::optional<GroupShape> ShapeRows(const Setup& setup, const Band& band, const RowWork& work);
/// Whether a barrier may stand in a branch that the whole work-group takes. PoCL miscompiles that for CPUs.
inline bool BranchesAroundBarriers(const DeviceInfo& device) {
  return !device.IsPocl() || device.type != DeviceType::kCpu;
}
/// Whether so many fields should go through the pass along x as a RowStream, and the shape for one.
bool StreamsRows(const Setup& setup, const Band& band, const RowWork& work);
std::optional<GroupShape> ShapeStream(const Setup& setup, const Band& band, int slots);

/// How many seats ahead of its work an update starts to load the state, so as not to wait for memory. It holds `fields`
/// transforms, and loads `reads` numbers for each mode.
int ReadsAhead(const Setup& setup, const GroupShape& shape, int fields, int reads);

/// Whether the last forward pass should go on with an inverse pass of `next_fields` fields.
bool ChainsOnGpu(const Setup& setup, const Band& band, int next_fields);

/// Whether two real rows of a field go through one complex transform along x. Only the GPU shape does that.
bool HasTwins(const Setup& setup, const Band& band);

/// The length of the complex transform that serves a real row.
inline int RowLength(const Setup& setup, const Band& band) {
  return band[0].length % 2 == 0 && !HasTwins(setup, band) ? band[0].length / 2 : band[0].length;
}

/// Empty if every line of the band fits a work-group.
std::string WhyNotOnGpu(const Setup& setup, const Band& band);

}  // namespace nablacl::spectral
