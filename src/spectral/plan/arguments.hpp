#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "spectral/plan/pieces.hpp"
#include "spectral/plan/round_context.hpp"

namespace nablacl::spectral {

/// An array among the arguments of a round's kernels.
struct BufferUse {
  enum class Kind {
    kStateCopy,  ///< state copy number `index`, which may be FieldRef::kInput
    kArray,      ///< the caller's values at the points, number `index`
    kWork,       ///< shared by name with other rounds and tasks
    kShared,     ///< the same, but one buffer holds that of every rank
    kOwn,        ///< keeps its contents from one run of the task to the next; starts as zeros
  };
  Kind kind;
  std::string name;
  std::string type;  ///< of an element, in OpenCL C
  int index = 0;
  Pieces pieces;
  bool is_common = false;  ///< to the members of a batch
};

/// `View` of kernels/spectral/modes.cl, in reals.
struct ArrayView {
  std::uint64_t offset = 0, member = 0;
  std::uint32_t x = 0, y = 0, z = 0, unused = 0;
};

/// What the kernels call state copy number `index`.
std::string NameOfStateCopy(int index);
/// The caller's array number `index`.
BufferUse CallersArray(const Setup& setup, int index);
/// Where a Forward or Stored node waits for a later round.
BufferUse TemporaryArray(const RoundContext& context, Term job);

/// All kernels of a round take the same arguments: a few numbers (see FixedArgument), the tables of roots, and these.
/// With Setup::takes_views, each buffer is followed by its ArrayView, or by the bytes from one member to the next. In
/// an ensemble each is followed by those bytes, and the last two are the launch's first member and the members'
/// uniforms.
struct KernelArguments {
  /// Each adds its argument unless it is there already.
  void Add(const BufferUse& use);
  void AddStateCopy(const Setup& setup, FieldRef field);
  /// What a kernel needs to load these nodes; see workload.hpp.
  void AddLoads(const RoundContext& context, const std::vector<Term>& loads);

  /// The buffer of that name, which must be there.
  const BufferUse& Buffer(const std::string& name) const;
  /// Whether they stay within the device's limit on a kernel's arguments, with the uniforms packed if need be.
  bool Fit(const Setup& setup) const;
  /// Once all are added: decides `packs_uniforms`. Throws InputError if the device cannot take them either way.
  void Close(const Setup& setup);

  std::vector<BufferUse> buffers;   ///< each piece is an argument
  std::vector<Term> uniforms;       ///< numbers that the host computes from the parameters and the time
  std::size_t common_uniforms = 0;  ///< the first ones; the others differ between members
  bool packs_uniforms = false;      ///< whether the common ones come in one buffer, in place of an argument each
};

}  // namespace nablacl::spectral
