#pragma once

#include <optional>
#include <string>

#include "line/radices.hpp"
#include "spectral/plan/setup.hpp"

// Fits the GPU passes to the device's limits.
namespace nablacl::spectral {

/// Gaps in local memory for one exchange: `size` elements after each `every`.
struct Padding {
  int every = 1;
  int size = 0;
};

/// How many fields of a row wait in private memory, for lack of registers.
enum class Stash { kNone, kSome, kAll };

struct GroupShape {
  int length = 1;  ///< of the transform within a group
  int split = 1;   ///< groups that share a column
  int batch = 1;   ///< the most fields of a row that go through each stage together
  int teams = 1;   ///< of work-items, which share the fields of a row; each counts among `lines`
  Stash stash = Stash::kNone;
  line::SharedLine line;
  int lines = 1;       ///< in a work-group
  int interleave = 1;  ///< lines that alternate in local memory: all of a group of columns, but no rows
  /// 2 if real and imaginary parts are exchanged in turn, which halves the local memory. The longest lines take more
  /// turns, section by section.
  int parts = 1;
  std::size_t real_bytes = 0;

  /// For the exchange after a stage that has joined `radix` transforms of length `span`.
  Padding PaddingOf(int span, int radix) const;
  /// The local memory of `interleave` lines, in pairs of reals.
  int TilePairs() const;
  std::size_t LocalBytes() const { return 2 * real_bytes * TilePairs() * (lines / interleave); }
};

/// `updated` is how many fields the pass holds at once for the update; 0 for any other pass.
std::optional<GroupShape> ShapeColumns(const Setup& setup, const Band& band, int axis, int updated,
                                       FusedTuning::Pass wish);
std::optional<GroupShape> ShapeRows(const Setup& setup, const Band& band, int fields);

/// For how many slots an update of `fields` transforms has the state's loads under way, if a mode takes `reads`.
int ReadsAhead(const Setup& setup, const GroupShape& shape, int fields, int reads);

/// Whether the last forward pass should go on with an inverse pass of `next_fields` fields.
bool ChainsOnGpu(const Setup& setup, const Band& band, int next_fields);

/// Whether two rows share a transform along x, as only the GPU shape's do.
bool HasTwins(const Setup& setup, const Band& band);

/// The length of the complex transform that serves a real row.
inline int RowLength(const Setup& setup, const Band& band) {
  return band[0].length % 2 == 0 && !HasTwins(setup, band) ? band[0].length / 2 : band[0].length;
}

/// Empty if every line of the band fits a work-group.
std::string WhyNotOnGpu(const Setup& setup, const Band& band);

}  // namespace nablacl::spectral
