#pragma once

#include <set>
#include <string>
#include <vector>

#include "codegen/emit.hpp"
#include "nablacl/backend/range.hpp"
#include "nablacl/fft/fft_spec.hpp"
#include "parallel/exchange.hpp"
#include "spectral/emit/kernel_source.hpp"
#include "spectral/schedule/clusters.hpp"
#include "spectral/schedule/schedule.hpp"

namespace nablacl::spectral {

/// An array among a round's kernel parameters.
struct BufferUse {
  enum class Kind {
    kRegister,  ///< `index`, which may be Slot::kInput
    kArray,     ///< the caller's, number `index`
    kWork,      ///< shared by name with other rounds and tasks
    kShared,    ///< the same, but one buffer holds that of every rank
    kOwn,       ///< keeps its contents from one run of the task to the next; starts as zeros
  };
  Kind kind;
  std::string name;
  std::string type;
  int index = 0;
  Pieces pieces;
};

struct Launch {
  enum class Kind {
    kKernel,
    kInverseFft,
    kForwardFft,
    kStartExchange,
    kFinishExchanges,  ///< all but the last `part`
    kJoinReductions,   ///< over the ranks
  };
  Kind kind = Kind::kKernel;
  std::string kernel;
  std::size_t groups = 1;
  int width = 1, height = 1;  ///< of a work-group
  int part = 0;               ///< an argument of every kernel; its meaning is the kernel's
  /// What the kernel does not touch: the registers, and one work buffer. Each buffer adds to the cost of a launch.
  bool skips_registers = false;
  std::string skipped_buffer;
  bool awaits_ranks = false;  ///< whether all ranks must finish their earlier work first
  /// Whether it is the first inverse pass, which the launch before it may have done already.
  bool may_be_done = false;
  /// If it is the last forward pass: the `part` that makes it go on with the successor's first inverse pass.
  std::optional<int> chaining_part;
  struct Place {
    std::string array;
    std::size_t offset = 0;  ///< in bytes
  };
  Place spectrum, points;  ///< of a library transform, each within one piece; the first also names an exchange's array
  FftSpec fft;
  parallel::Parcel parcel;
};

/// One round as an OpenCL program and the launches that run it. All its kernels take the same parameters:
/// variant, part, draw, rank, tables, the pieces of the arrays, and the uniforms.
struct RoundPlan {
  std::string source;
  std::vector<std::complex<double>> tables;
  std::vector<BufferUse> buffers;
  std::vector<Term> uniforms;
  bool packs_uniforms = false;  ///< whether they come in one buffer, as they would exceed the limit on arguments
  std::vector<Launch> launches;
  std::vector<Term> reductions;
  bool is_constant = false;
  std::size_t traffic = 0;    ///< bytes that the fused passes move between them, through device memory
  std::size_t exchanged = 0;  ///< bytes that a rank sends to the others
  bool runs_stages = false;   ///< whether its one launch takes a number of stages as its `part`
};

std::vector<RoundPlan> PlanRounds(const Setup& setup, const Schedule& schedule);

/// A RoundPlan in the making. The engines add their kernels and launches; the expressions are the same for all.
class RoundBuilder {
 public:
  RoundBuilder(const Setup& engine_setup, const Schedule& task_schedule, std::size_t index, bool primed);

  /// Appends `cplx NAME(PARAMETERS, int field, Mode m)`. `carried` is the function that finds carried fields.
  void AppendSource(std::string_view name, const std::vector<Term>& fields, std::string_view carried = "");
  /// Appends `cplx hand_over(PARAMETERS, int field, Mode m, const cplx* values)`: like a source, but it takes from
  /// `values` this round's forward transforms or, if the round repeats, the next stage's input. They are not stored,
  /// unless something else reads them.
  void AppendHandOver(const std::vector<Term>& fields);
  /// How many values that takes.
  int Handed() const { return handed_.value_or(0); }
  /// Whether the round is its own successor: it is a whole stage, and another follows.
  bool Repeats() const { return successor == &round; }
  /// The most that the update of one mode loads.
  int MostReads() const { return most_reads_; }
  /// Appends pointwise() and update(), and what visits them.
  void AppendExpressions();

  /// Whether pointwise() came out as a few sums and products.
  bool HasShortPointwise() const { return has_short_pointwise_; }

  struct StagedArray {
    std::string name;
    bool is_written;
  };
  /// With `stages_arrays`, those that pointwise() finds in array_line(), by number.
  const std::vector<StagedArray>& StagedArrays() const { return staged_; }

  /// Returns the name.
  std::string UseBuffer(const BufferUse& use);
  void CountTraffic(std::size_t cells) { plan_.traffic += cells * setup.CellBytes(); }
  void AddLaunch(Launch launch) { plan_.launches.push_back(std::move(launch)); }
  void StartExchange(const std::string& buffer, const parallel::Parcel& parcel);
  void FinishExchanges(int left) { AddLaunch({.kind = Launch::Kind::kFinishExchanges, .part = left}); }
  /// Joins the round's reductions, if any, of which earlier launches have left `jobs` partial results.
  void FinishReductions(std::size_t jobs);
  /// Updates or sums modes in a kernel of its own. The engine has appended transformed().
  void SweepModes();
  /// For `count` elements, in a kernel that follows SWEEP_GROUP and SWEEP_SPAN.
  Launch Sweep(std::string kernel, std::size_t count) const;

  /// Makes the round's one launch run whole stages; see kernels/spectral/fused/stages.cl.
  void RunWholeStages();

  static std::vector<Term> InverseOperands(const Round& of);
  static std::vector<int> OddAxes(const std::vector<Term>& transforms);

  /// Adds the engine's kernels and launches.
  void AddPasses();
  /// After that: whether the buffers alone exceed the device's limit on a kernel's arguments.
  bool HasTooManyBuffers() const;
  RoundPlan Finish();

  const Setup& setup;
  const Schedule& schedule;
  const Round& round;
  const Round* const successor;
  const bool only_feeds_successor;
  const bool is_primed;  ///< whether the round before always does this one's first inverse pass
  const Band band;
  const int inverses, forwards;
  KernelSource source;
  Clusters clusters;            ///< of the update, if a pass can part it
  bool bundles_fields = false;  ///< whether the library engine keeps all fields in one array, to save arguments
  bool stages_arrays = false;   ///< see kernels/spectral/cpu/arrays.cl

 private:
  using Loaded = std::optional<std::string>;
  Loaded LoadUniform(Term term);
  Loaded LoadAtMode(Term term, std::string_view carried, bool after_forward);
  Loaded LoadAtPoint(Term term, codegen::Emitter& emitter);
  std::string UseRegister(int index, int field = 0);
  std::string Temporary(Term job);
  std::string CallersArray(int index);
  bool IncludeAccessInPieces(const std::string& name);
  std::string ReadArray(const std::string& name);
  std::string WriteArray(const std::string& name, const std::string& value);
  std::string CoordinateCode(int axis) const;
  std::string UpdateBlock(std::size_t variant, std::vector<std::string>& reads);
  std::string StoreTemporaries();
  void AppendChoice(const std::vector<Term>& fields, const codegen::Emitter::Loader& loader);
  void AppendPointwise();
  void AppendUpdate();
  void AppendUserFunctions();
  int SweepGroup() const;
  int SweepSpan() const;
  std::size_t RanksIn(const BufferUse& use) const {
    return use.kind == BufferUse::Kind::kShared ? setup.share.ranks : 1;
  }
  std::size_t ParameterBytes(bool packs_uniforms) const;
  void CheckParameters() const;
  void DefineParameters();

  RoundPlan plan_;
  std::vector<StagedArray> staged_;
  std::set<std::string> read_in_pieces_;
  int register_fields_ = 1;  // how far into a register the round may reach
  std::size_t partials_ = 0;
  std::optional<int> handed_;
  int most_reads_ = 1;
  bool has_short_pointwise_ = false;
};

// The engines. Each adds the kernels and launches of a round that has pointwise work.
void AddLibraryPasses(RoundBuilder& builder);
void AddGpuPasses(RoundBuilder& builder);
void AddCpuPasses(RoundBuilder& builder);

}  // namespace nablacl::spectral
