#pragma once

#include <complex>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nablacl/solve/problem.hpp"
#include "nablacl/solve/stepping.hpp"
#include "nablacl/spectral/buffer_list.hpp"
#include "nablacl/spectral/spectrum.hpp"

namespace nablacl {

/// What a simulation will do, known before anything is compiled or allocated.
struct SimulationSummary {
  struct Equation {
    std::string field;      ///< "u.x"
    std::string linear;     ///< the factor on the field's own mode, which exponential steppers integrate exactly
    std::string remainder;  ///< the rest, in terms of the `products`
    std::string coupling;   ///< the linear terms in other fields that they integrate exactly too; may be empty
  };

  Engine engine = Engine::kAuto;  ///< fused or library
  std::vector<Equation> equations;
  std::vector<std::string> products;  ///< the forward transforms: "F#1 = fft(u^2)"
  std::vector<std::string> velocity;  ///< for `cfl`, the speed along each axis
  /// The linear terms that are not integrated exactly, and so limit the step: "b: -N^2*u.y".
  std::vector<std::string> explicit_terms;
  std::vector<std::vector<std::string>> blocks;  ///< the sets of fields whose coupling is integrated exactly
  std::vector<std::string> passes;               ///< the plan of a stage, in a few lines for each round
  double dealias_degree = 1;                     ///< the least of `dealias_by_axis`
  std::vector<double> dealias_by_axis;
  Truncation truncation = Truncation::kBox;
  std::vector<int> highest_mode;  ///< along each axis
  int stages = 0;                 ///< evaluations of the right-hand side in a step
  int rounds = 0;                 ///< trips to the grid points in a stage
  int inverse_transforms = 0;     ///< in a stage, counted in real fields
  int forward_transforms = 0;
  std::size_t device_bytes = 0;     ///< this and the next two are for one rank
  std::size_t pass_bytes = 0;       ///< what the fused passes of a stage write and read between them
  std::size_t exchanged_bytes = 0;  ///< what a stage sends to other ranks
  /// Why `auto` fell back, that a term is not polynomial, and the like. Start() also sends them to the backend's log.
  std::vector<std::string> remarks;
};

/// A Problem's state on the device, and the means to advance and read it. It is not thread-safe.
/// The problem may be destroyed first; its parameters can be changed at any time. Each simulation has its own clock.
/// With a communicator, arrays hold the rank's slab of points or share of modes, and numbers are the same on all ranks.
/// In an ensemble, each array of results has one more index in front, for the member. All members take the same steps.
class Simulation {
 public:
  /// Plans only, and throws ProblemError if the problem cannot be run so. Without `stepping`, time stays at 0.
  explicit Simulation(const Problem& problem, const std::optional<Stepping>& stepping = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  const SimulationSummary& Summary() const;
  /// The OpenCL C of each program that a step runs.
  std::vector<std::string> KernelSources() const;
  /// Throws OutOfMemoryError if the device has too little memory, with room for so many `arrays` of values at the
  /// points, and for so many `copies` of it all.
  void CheckFits(std::size_t arrays = 0, std::size_t copies = 1) const;

  /// Gives this simulation a value of its own, from the next step on, in place of the problem's.
  void SetParameter(const std::string& name, std::complex<double> value);

  /// The same with a value for each member, for a parameter that was declared so.
  void SetParameterOfMembers(const std::string& name, const std::vector<std::complex<double>>& values);

  /// 1 for a single run.
  std::size_t Members() const;
  /// In the order in which they were found. It takes a look at the modes, as NonFiniteField() does.
  const std::vector<StoppedMember>& StoppedMembers();

  /// Allocates and sets the initial state. The first call that needs the state does this by itself.
  void Start();

  /// Takes one step, shortened if need be to land exactly on `limit`. With a fixed step it only queues the work,
  /// and on a line or a small grid it may hold steps back to launch them together, until one arrives or the state is
  /// read.
  void Step(double limit);
  void AdvanceTo(double time);
  const Clock& GetClock() const;
  double Time() const { return GetClock().time; }

  /// The values of real scalars that are the same at every point, such as reductions. They share their transforms,
  /// and the mean of a product of two linear terms needs none.
  std::vector<double> Measure(const std::vector<Expr>& quantities);
  /// Not for an ensemble.
  double Measure(const Expr& quantity);
  /// Throws the InputError that Measure would, without touching the device.
  static void CheckMeasurable(const Expr& quantity);

  /// Whether it is a tensor that equals its transpose at all times. A field of that kind is stored once.
  bool IsSymmetric(const Expr& value) const;
  /// A real expression at the grid points: [component][z][y][x].
  std::vector<double> Read(const Expr& value);
  /// The same into the caller's memory, with no other copy. It takes numbers of the problem's precision. Each component
  /// of a complex value has its real and then its imaginary part.
  void ReadInto(const Expr& value, std::span<unsigned char> host);
  /// Gives a field new values, in that layout. They are treated as initial values are: cut to the kept modes,
  /// projected, and made to meet the walls' conditions. The next step is sized afresh, and uses no history.
  void Write(const std::string& field, std::span<const unsigned char> host);
  /// Queues Read for real scalars, into device buffers of the problem's precision, one for each. Values that
  /// exceed the device's largest buffer take several in turn, each with as many whole planes (rows in 2-D) as fit one.
  void Evaluate(const std::vector<Expr>& values, const BufferList& outputs);
  /// The kept modes of a real scalar.
  Spectrum ReadModes(const Expr& value);
  /// The energy spectrum of a scalar or a vector, summed on the device: entry n is ½ Σ |c|² / Δk over the kept modes
  /// whose wavenumber is nearest to n·Δk, where Δk is the grid's ShellWidth().
  /// With `axis`, the modes count by the size of their wavenumber along that axis, and Δk is its fundamental.
  std::vector<double> ShellEnergy(const Expr& value, std::optional<int> axis = {});
  /// The same sums of Re(conj(a)·b) / Δk. If b is a term in the equation of a, that is its transfer of ½ mean |a|².
  std::vector<double> CrossSpectrum(const Expr& a, const Expr& b, std::optional<int> axis = {});

  /// How many entries those have, for each member.
  std::size_t Shells(std::optional<int> axis = {}) const;

  /// The name of the first field that holds an infinity or a NaN. The same look at the modes also finds the fields that
  /// have stopped being resolved, and tells the backend's log. Measure takes such a look every few steps. In an
  /// ensemble the look stops such members, and gives no name.
  std::optional<std::string> NonFiniteField();
  /// After a field has become infinite, or a StepError: the likeliest cause and its cure, in whole sentences.
  std::string ExplainBlowUp();

  /// The arrays of modes that a restart needs: "u.x", "psi", "conj(psi)", "history(u.x)" and so on.
  std::vector<std::string> StoredNames() const;
  Spectrum ReadStored(const std::string& name);
  const ModeShare& OwnModes() const;
  /// Takes the place of Start(): continues from `clock`, with each stored array from `read`.
  void Restore(const Clock& clock, const std::function<Spectrum(const std::string& name)>& read);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace nablacl
