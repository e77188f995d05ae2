#pragma once

#include <array>
#include <functional>
#include <optional>

#include "spectral/emit/round_builder.hpp"
#include "spectral/schedule/carry.hpp"

namespace nablacl::spectral {

/// What the GPU and CPU shapes of a round share: the fields that each inverse pass carries, and the code at the ends
/// of each transform.
class FusedPasses {
 public:
  explicit FusedPasses(RoundBuilder& builder);

  /// How many fields the inverse pass along y or z carries.
  int Carried(int axis) const { return static_cast<int>(staging_[axis].carried.size()); }
  /// The same for the successor's first inverse pass, or 0.
  int CarriedNext() const { return static_cast<int>(next_.carried.size()); }
  /// Whether one launch does the whole round, as it can in 1-D.
  bool RunsStages() const;
  /// The extents of the array between the z and y passes, and of `slabs` planes between the y and x passes.
  Layout::Extents PlanesExtents() const;
  Layout::Extents RowsExtents(int slabs) const;

  /// On several ranks: how many planes, or rows in 2-D, to exchange at once. It is a multiple of `unit`.
  int ExchangedChunk(int unit) const;

  /// Appends the buffers, the expressions and the ends of the row transform.
  /// If `hands_over`, the successor's first inverse pass takes this round's results before they are stored.
  void AppendShared(const Layout& planes, const Layout& rows, int chunk, bool hands_over = false);
  /// Calls `add` for the launches of each chunk of this rank's planes or rows. Meanwhile the next one arrives from the
  /// other ranks, and the one before goes back.
  void AddChunks(const std::function<void(int first, int count)>& add);
  /// The macros of fused_column.cl, for functions whose names start with `prefix`.
  static std::vector<Macro> ColumnMacros(int axis, const std::string& prefix, bool of_successor);

 private:
  int ExchangedFields() const;
  /// In cells: from one run of a parcel to the next.
  std::size_t RunStride() const;
  void UseArray(const std::string& name, const Layout& layout, bool has_blocks);
  /// Returns whether there was anything to send.
  bool StartExchange(int first, int fields);

  RoundBuilder& builder_;
  std::array<Carry, 3> staging_;
  Carry next_;
  std::vector<Term> row_sources_;
  std::optional<Layout> block_;
  int chunk_ = 1;
};

}  // namespace nablacl::spectral
