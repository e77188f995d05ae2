#pragma once

#include <cstddef>
#include <string>

#include "spectral/plan/round_work.hpp"

namespace nablacl::spectral {

/// A place in one of a round's arrays.
struct ArrayPlace {
  std::string array;
  std::size_t offset = 0;  ///< in bytes
};

/// The library engine's round: ordinary FFT plans, with sweeps between them.
/// - As a rule each field has a buffer of its own, and one plan transforms it whole.
/// - On several ranks, one plan takes the columns along the last axis, and another the planes (rows, in 2-D).
/// - If a field exceeds a buffer, one rank does the same. Each plan then takes a batch that lies within one piece.
/// - Then, and where a kernel could not take so many buffers, the fields are bundled: one array holds them in turn.
struct LibraryPasses {
  /// Where some fields lie.
  struct Fields {
    ArrayPlace At(int field, std::size_t batch = 0) const;
    std::size_t FieldBytes() const { return batches * batch_bytes; }

    std::string name;    ///< with a field's number, that of its own array
    std::string bundle;  ///< the name of the array of all
    std::string type;
    int count = 1;
    std::size_t batches = 1, batch_bytes = 0;
    bool is_bundled = false;
  };

  bool has_two_plans = false;
  bool is_batched = false;
  std::size_t lines = 0;                       ///< along x, that this rank transforms
  std::size_t modes = 0;                       ///< of those lines
  std::size_t columns = 1, batch_columns = 1;  ///< with two plans: along the last axis, that each rank has room for
  std::size_t planes = 1, batch_planes = 1;    ///< with two plans
  Fields spectra;                              ///< in batches of columns
  Fields slab;    ///< with two plans: the half-spectra of whole planes, which the fields take in turn
  Fields points;  ///< in batches of planes, as is the slab
};

/// `bundles` asks for one array of all fields even where each would fit a buffer.
LibraryPasses PlanLibraryPasses(const RoundContext& context, bool bundles, RoundWork& work);

}  // namespace nablacl::spectral
