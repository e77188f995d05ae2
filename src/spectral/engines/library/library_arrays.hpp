#pragma once

#include <string>
#include <vector>

#include "spectral/emit/round_builder.hpp"

namespace nablacl::spectral {

/// Where the library engine keeps the fields of a round: their spectra, and their values at the points.
/// - Each has a buffer of its own, as a rule, and one plan transforms it whole.
/// - On several ranks, one plan takes the columns along the last axis, and another the planes (rows, in 2-D).
/// - If a field exceeds a buffer, one rank does the same. Each plan then takes a batch that lies within one piece.
/// - Then, and where a kernel could not take so many buffers, the fields follow each other in one array.
class LibraryArrays {
 public:
  explicit LibraryArrays(RoundBuilder& builder);

  /// Whether columns and planes have plans of their own.
  bool HasTwoPlans() const { return builder_.setup.IsSplit() || is_batched_; }
  /// Makes the arrays parameters of the round, and returns the macros through which its kernels find them.
  std::vector<Macro> Use();

  std::size_t ColumnBatches() const { return CeilDivide(columns, batch_columns); }
  std::size_t PlaneBatches() const { return CeilDivide(planes, batch_planes); }
  /// With two plans, `batch` counts columns for the first of these, and planes for the others.
  Launch::Place Spectrum(int field, std::size_t batch = 0) const { return spectra_.At(field, batch); }
  Launch::Place Points(int field, std::size_t batch = 0) const { return points_.At(field, batch); }
  /// The half-spectra of whole planes, which the fields take in turn.
  Launch::Place Slab(std::size_t batch) const { return slab_.At(0, batch); }

  std::size_t lines = 0;                       ///< along x, that this rank transforms
  std::size_t modes = 0;                       ///< of those lines
  std::size_t columns = 1, batch_columns = 1;  ///< with two plans: along the last axis, that each rank has room for
  std::size_t planes = 1, batch_planes = 1;    ///< with two plans

 private:
  struct Fields {
    Launch::Place At(int field, std::size_t batch) const;
    std::size_t FieldBytes() const { return batches * batch_bytes; }

    std::string name, bundle;  ///< the start of a field's own name, or else the name of all
    std::string type;
    int count = 1;
    std::size_t batches = 1, batch_bytes = 0;
    bool is_bundled = false;
  };

  void Arrange();
  /// Returns a list of pointers to the fields.
  std::string Use(const Fields& fields);

  RoundBuilder& builder_;
  bool is_batched_ = false;
  Fields spectra_, slab_, points_;
};

}  // namespace nablacl::spectral
