#pragma once

#include <complex>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "nablacl/core/grid.hpp"
#include "nablacl/expr/source_text.hpp"
#include "nablacl/io/picture.hpp"
#include "nablacl/solve/problem.hpp"
#include "nablacl/spectral/engine_options.hpp"
#include "nablacl/spectral/truncation.hpp"

// A run file as plain data; docs/run_files.md describes each key. Numbers are evaluated and checked. Expressions are
// still text, with their places in the file.
namespace nablacl {

/// A named expression, or a list of them for a vector.
struct Formula {
  SourceText name;
  std::vector<SourceText> parts;
  bool is_list = false;
  std::size_t columns = 0;  ///< if it is a list of lists, for a tensor; `parts` then runs row by row
};

struct ParameterSettings {
  SourceText name;
  std::complex<double> value;
  std::vector<std::complex<double>>
      of_members;           ///< in its place, if it differs between members: those of Settings::Turn()
  bool is_complex = false;  ///< for some member of the ensemble
};

struct FieldFile {
  SourceText place;
  std::vector<io::Path> paths;  ///< one, or one for each component
  std::optional<std::string> dataset;
  bool resample = false;
  std::vector<std::string> axes;      ///< what the array's indices stand for, if the user says so
  std::optional<double> time;         ///< of a file that holds several
  std::optional<std::size_t> member;  ///< of a file that holds an ensemble, for all members alike
};

struct FieldSettings {
  Formula initial;  ///< without parts if there is a file
  std::optional<FieldFile> file;
  bool complex = false;
  std::vector<std::vector<Basis>> basis;  ///< as in FieldOptions
  bool uniform = false;
};

struct ConditionSettings {
  Wall wall;
  SourceText equation;
};

struct EnsembleSettings {
  std::size_t members = 1;
  Slab only;                           ///< the members that are run
  std::optional<Slab> turn;            ///< those of them that run together, if the run is one of several turns
  std::optional<std::size_t> at_once;  ///< the most in a turn
};

struct TimeSettings {
  std::string stepper;
  std::optional<double> step;
  std::optional<double> cfl;
  std::optional<double> tolerance;
  std::optional<Formula> velocity;
  double end = 0;
  bool exact_coupling = true;
};

/// One stream of output.
struct SeriesSettings {
  enum class Kind { kSnapshots, kPictures, kSpectra, kCrossSpectra, kProfiles, kProbes, kHistograms };
  /// Where snapshots go. By default that follows from their size and number.
  enum class Layout { kAuto, kFiles, kOneFile };

  static constexpr std::size_t kMostBins = 4096, kMostProbes = 4096;

  Kind kind = Kind::kSnapshots;
  std::string name;             ///< of its folder or file
  std::optional<double> every;  ///< without it, only at the start and the end
  std::vector<Formula> values;
  io::Region region;  ///< on a grid that may be coarser than the run's
  Precision precision = Precision::kDouble;
  std::optional<io::ValueRange> range;

  Layout layout = Layout::kAuto;
  bool exports_well = false;
  bool makes_film = false;
  std::size_t member = 0;  ///< that pictures show
  std::vector<int> along;  ///< the axes of a profile, or that of a spectrum
  std::vector<std::array<double, 3>> probes;
  std::size_t bins = 64;

  bool averages_members = false;
  std::optional<double> average_from;  ///< set if it averages over time
  std::optional<double> sample_every;  ///< without it, after each step
};

struct CheckpointSettings {
  bool enabled = true;
  std::optional<double> every;  ///< in simulated time
  double wall_every = 1800;     ///< in seconds
  std::optional<double> wall_limit;
};

struct Settings {
  io::Path file;
  std::string device = "auto";
  Precision precision = Precision::kDouble;
  Engine engine = Engine::kAuto;
  bool tune = false;
  Grid grid;
  std::optional<double> dealias_degree;
  std::vector<std::optional<double>> dealias_by_axis;  ///< as in ProblemOptions
  Truncation truncation = Truncation::kBox;
  std::optional<EnsembleSettings> ensemble;
  std::vector<ParameterSettings> parameters;
  std::vector<FieldSettings> fields;
  std::vector<Formula> definitions;
  std::vector<Formula> equations;
  std::vector<ConditionSettings> walls;
  std::optional<TimeSettings> time;
  std::optional<double> diagnostics_every;
  std::vector<Formula> diagnostics;
  std::vector<SeriesSettings> output;
  CheckpointSettings checkpoint;

  /// A run file for the same run from any folder: overrides applied, aliases expanded, the main defaults filled in.
  std::string resolved;
  /// Where top-level keys stand, for errors that only the device or the planner can find.
  std::map<std::string, SourceText> places;

  /// The members that run together; none without an ensemble.
  Slab Turn() const { return ensemble ? ensemble->turn.value_or(ensemble->only) : Slab(); }
  ProblemOptions OptionsOfProblem(const Communicator& ranks) const {
    return {precision, engine,     dealias_degree,  {},           ranks,
            tune,      truncation, dealias_by_axis, Turn().count, Turn().first};
  }
  double End() const { return time ? time->end : 0; }
  /// The file as a whole, if it lacks the key.
  SourceText PlaceOf(const std::string& key) const {
    const auto found = places.find(key);
    return found == places.end() ? SourceText{"", file} : found->second;
  }
};

/// Each override is "key.path=VALUE", with VALUE in YAML. Throws InputError, with the position if there is one.
Settings LoadSettings(const io::Path& file, const std::vector<std::string>& overrides = {});

/// The same from text, as if `file` held it.
Settings ParseSettings(std::string_view text, const io::Path& file, const std::vector<std::string>& overrides = {});

}  // namespace nablacl
