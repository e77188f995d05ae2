#include "nablacl/solve/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <list>
#include <set>
#include <utility>

#include <map>
#include <ranges>
#include "expr/analysis/parity.hpp"
#include "expr/graph/algebra.hpp"
#include "expr/graph/chebyshev.hpp"
#include "expr/language/operands.hpp"
#include "expr/language/parameters.hpp"
#include "nablacl/core/text.hpp"
#include "solve/control/blow_up.hpp"
#include "solve/control/integrator.hpp"
#include "solve/control/tuner.hpp"
#include "solve/model/assignment.hpp"
#include "solve/model/cut_survey.hpp"
#include "solve/model/scaled_reductions.hpp"
#include "solve/model/solenoidal.hpp"
#include "solve/model/symmetric_tensors.hpp"
#include "solve/summary.hpp"
#include "spectral/runtime/point_array.hpp"
#include "spectral/runtime/shell_sums.hpp"

namespace nablacl {

using expr::Term;
using expr::Terms;
using spectral::CompiledTask;
using spectral::Task;

class Simulation::Implementation {
 public:
  enum class Purpose { kMeasure, kEvaluate, kModes, kSizesOfModes, kShares, kAssign };

  Implementation(const Problem& problem, const std::optional<Stepping>& stepping)
      : backend(problem.Backend()),
        system(problem, stepping && solve::IsExplicit(stepping->stepper) ? std::nullopt : stepping),
        samples(problem.AllSamples()),
        initial(PlanStart()),
        awaits_tuning(problem.Options().tune && stepping && problem.Options().members == 0) {
    Plan(stepping, system.setup.tuning);
    if (stepping && !stepping->cfl && !stepping->tolerance) clock.next_step = *stepping->step;
  }

  /// A grid whose state alone is too large may have no plan at all, so it is refused first.
  solve::CutSurvey PlanStart() const {
    const std::size_t bytes = system.setup.StateBytes(static_cast<int>(system.fields.stored.size()));
    if (bytes > backend.Info().global_memory_bytes) CheckFits({.total = bytes}, "over ");
    return solve::SurveyOfInitialValues(system);
  }

  void Plan(const std::optional<Stepping>& stepping, const FusedTuning& tuning) {
    if (stepping) steps.emplace(system, *stepping, tuning);
    const solve::StepPlan* plan = steps ? &*steps : nullptr;
    memory = solve::MemoryNeedOf(system, initial.Plan(), plan, samples.size());
    summary = solve::Summarize(system, plan, memory);
  }

  void CheckFits() const { CheckFits(memory, ""); }
  void CheckFits(const solve::MemoryNeed& need, std::string_view bound) const {
    const auto bytes = [](std::size_t count) { return FormatBytes(static_cast<double>(count)); };
    const DeviceInfo& device = backend.Info();
    // The ranks of a node share its processor's memory.
    const int sharers = device.type == DeviceType::kCpu ? system.setup.communicator.Info().ranks_on_node : 1;
    const std::size_t limit = std::min(backend.MemoryLimit(), device.global_memory_bytes / sharers);
    const std::size_t free = limit - std::min(backend.MemoryInUse(), limit);
    const char* hint = system.Members() > 1 ? "use fewer members at a time"
                       : system.setup.precision == Precision::kDouble
                           ? "use fewer points, single precision or more devices"
                           : "use fewer points or more devices";
    if (need.total > free) {
      throw OutOfMemoryError(
          fmt::format("the grid is too large for the device: it needs {}{} of memory, and {} has {}{}; {}", bound,
                      bytes(need.total), device.name, bytes(free), sharers > 1 ? " for each rank" : "", hint));
    }
    if (need.largest_buffer > (system.Members() > 1 ? system.setup.BufferLimit() : device.max_allocation_bytes)) {
      throw OutOfMemoryError(
          fmt::format("the grid is too large for the device: it needs {} of memory in one buffer, and {} allows {}; {}",
                      bytes(need.largest_buffer), device.name, bytes(device.max_allocation_bytes), hint));
    }
  }

  /// Allocates the state, lets `fill` set it, and then prepares the steps.
  void Begin(const std::function<void()>& fill) {
    integrator.reset();
    state.clear();
    started = false;
    CheckFits();
    for (const std::string& remark : summary.remarks) backend.Log(remark);
    if (std::exchange(awaits_tuning, false))
      Plan(Stepping(steps->stepping), solve::TuneStages(backend, system, *steps));
    SetTime();
    if (steps) solve::CheckForcings(backend, system);
    const int fields = std::max(static_cast<int>(system.fields.stored.size()), 1);
    state = {spectral::StateCopy(backend, system.setup, "state", fields)};
    watch.emplace(backend, system, workspace);
    fill();
    if (steps) integrator.emplace(backend, system, *steps, workspace, state[0]);
    samples = {};
    started = true;
  }

  /// Makes the state on the device that of the clock, once the queue has got there.
  void Start() {
    if (integrator) integrator->Flush();
    if (started) return;
    Begin([&] {
      solve::CheckInitialFormulas(backend, system);
      const std::vector<solve::FieldSize> whole = initial.Write(backend, samples, state[0]);
      const std::vector<solve::Watch::Tail> tails = Look();
      for (std::size_t member = 0; member < system.Members(); ++member) {
        const std::optional<std::size_t> field = watch->NonFiniteField(member);
        if (!field) continue;
        const std::string& name = system.infos[*field].name;
        throw ProblemError({solve::Part::kInitialValue, name},
                           fmt::format("the initial value of '{}'{} is not finite", name, system.roster->Of(member)));
      }
      initial.Judge(backend, whole, watch->ComponentSizes());
      RemoveGradientParts("initial");
      Report(tails);
    });
    if (integrator) integrator->MeetConditions(clock.time);
  }

  /// After a look at the state. A pressure would remove those parts at once.
  void RemoveGradientParts(std::string_view which) {
    std::set<std::size_t> owners;
    for (std::size_t vector = 0; vector < system.solenoidal.size(); ++vector) {
      const std::size_t owner = system.solenoidal[vector].owner;
      const double share = watch->GradientShare(vector);
      if (!(share > 1000 * system.Epsilon()) || !owners.insert(owner).second) continue;
      backend.Log(
          fmt::format("the equation of '{0}' keeps it free of divergence, so the {1} '{0}' is projected; that "
                      "removes {2:.3g}% of its mean square",
                      system.infos[owner].name, which, 100 * share * share));
    }
    if (owners.empty()) return;
    CompiledTask(backend, spectral::TaskPlan(system.setup, solve::ProjectionTask(system)), *system.values, workspace)
        .Run({.copies = state});
  }

  std::vector<solve::Watch::Tail> Look() {
    SetTime();
    looked_at = clock.steps;
    return watch->Look(state[0], clock);
  }

  void Report(const std::vector<solve::Watch::Tail>& tails) {
    for (const solve::Watch::Tail& tail : tails)
      backend.Log(solve::DescribeTail(system, tail, [&](const Terms& terms) { return Measure(terms); }));
  }

  /// A look costs a small part of a step, and the wait for its result.
  void LookAfter(std::int64_t steps_between) {
    if (clock.steps - looked_at < steps_between) return;
    Report(Look());
    StopNonFiniteMembers();
  }

  void StopNonFiniteMembers() {
    if (!system.roster->IsEnsemble()) return;
    system.ForLiveMembers([&](std::size_t member) {
      const std::optional<std::size_t> field = watch->NonFiniteField(member);
      if (!field) return;
      system.roster->Stop(member, clock.time,
                          fmt::format("the field '{}' is no longer finite", system.infos[*field].name));
      state[0].Spoil(backend, member);
    });
  }

  std::vector<double> Measure(const Terms& terms) {
    CompiledTask& task = Prepare(Purpose::kMeasure, terms, [&](spectral::Lowering& lowering) {
      Task measure;
      for (const Term& term : terms) measure.scalars.push_back(lowering.ToPoints(term));
      return measure;
    });
    task.Run({.copies = state});
    return task.ReadScalars();
  }

  void SetTime() { system.Set(system.graph->Time(), clock.time); }

  /// The compiled task for these terms, ready to run at the present time.
  CompiledTask& Prepare(Purpose purpose, const Terms& terms, const std::function<Task(spectral::Lowering&)>& make) {
    constexpr std::size_t kMostTasks = 64;
    SetTime();
    const auto known =
        std::ranges::find_if(tasks_, [&](const Entry& e) { return e.purpose == purpose && e.terms == terms; });
    if (known != tasks_.end()) {
      tasks_.splice(tasks_.begin(), tasks_, known);
      return known->task;
    }
    expr::CheckNoSamples(terms);
    for (const Term& term : PostOrder(terms)) {
      if (term.Is(expr::Op::kField) && term->tag >= std::ssize(system.fields.of_component)) {
        throw InputError(fmt::format("the field '{}' was added after the simulation was made",
                                     system.graph->components[term->tag].name));
      }
    }
    spectral::Lowering lowering = system.MakeLowering();
    if (tasks_.size() == kMostTasks) tasks_.pop_back();
    tasks_.push_front(
        {purpose, terms,
         CompiledTask(backend, spectral::TaskPlan(system.setup, make(lowering)), *system.values, workspace)});
    return tasks_.front().task;
  }

  /// One field: the modes of the first real term or, for kSizesOfModes, the length of the vector of all terms' modes.
  spectral::StateCopy ModesOf(Purpose purpose, const Terms& terms) {
    Start();
    const std::vector copies = {state[0], spectral::StateCopy(backend, system.setup, "modes to read", 1)};
    Prepare(purpose, terms, [&](spectral::Lowering& lowering) {
      std::vector<std::pair<Term, expr::AxisMask>> values;
      for (const Term& term : terms) values.emplace_back(term, ExpansionOf(term, true));
      Terms modes;
      for (const spectral::Form& form : lowering.ToModes(values))
        modes.push_back(spectral::ToTerm(*system.graph, form));
      return Task{.variants = {{{{1, 0}, purpose == Purpose::kModes ? modes.front() : Modulus(modes)}}}};
    }).Run({.copies = copies});
    return copies[1];
  }

  /// Each mode's term in the mean of Σ a·b, as its root with its sign. `pairs` has each a before its b. Between
  /// Chebyshev walls, b takes the weights of the quadrature.
  spectral::StateCopy SharesOfModes(const Terms& pairs) {
    Start();
    const std::vector copies = {state[0], spectral::StateCopy(backend, system.setup, "modes to read", 1)};
    Prepare(Purpose::kShares, pairs, [&](spectral::Lowering& lowering) {
      expr::Graph& graph = *system.graph;
      const Term weight =
          graph.grid.HasChebyshevAxis() ? PointTableTerm(graph, expr::PointTable::kQuadrature) : graph.Constant(1);
      std::vector<std::pair<Term, expr::AxisMask>> values;
      for (const auto pair : std::views::chunk(pairs, 2)) {
        const expr::AxisMask odd = ExpansionOf(pair[0], true);
        CheckParity(pair[1], odd, "a cross-spectrum");
        values.insert(values.end(), {{pair[0], odd}, {weight * pair[1], odd}});
      }
      Term sum = graph.Constant(0);
      for (const auto pair : lowering.ToModes(values) | std::views::chunk(2))
        sum = sum + Re(Conj(spectral::ToTerm(graph, pair[0])) * spectral::ToTerm(graph, pair[1]));
      return Task{.variants = {{{{1, 0}, expr::Apply("sign", {sum}) * expr::Apply("sqrt", {expr::Modulus({sum})})}}}};
    }).Run({.copies = copies});
    return copies[1];
  }

  /// The real and imaginary part of each component.
  Terms PartsOf(const Expr& value) const {
    Terms parts;
    for (const Term& component : expr::TermsOf(MoveTo(system.graph, value)))
      parts.insert(parts.end(), {Re(component), Im(component)});
    for (const Term& part : parts) CheckRealValue(part);
    return parts;
  }

  /// Throws unless `bytes` on the host hold just so many.
  std::vector<spectral::PointArray> ArraysFor(std::size_t count, std::size_t bytes) const {
    const spectral::PointLayout layout(system.setup);
    if (bytes != count * layout.own_bytes)
      throw InputError(fmt::format("the values take {} bytes, but the array has {}", count * layout.own_bytes, bytes));
    std::vector<spectral::PointArray> arrays;
    while (arrays.size() < count) arrays.emplace_back(backend, layout, "values of the host");
    return arrays;
  }

  /// Calls `copy(array, its part of host, offset)`, where the host has [member][array][point].
  template <class Byte, class Copy>
  void ForParts(const std::vector<spectral::PointArray>& arrays, std::span<Byte> host, const Copy& copy) const {
    const std::size_t bytes = arrays.size() == 1 ? host.size() : host.size() / arrays.size() / system.Members();
    for (std::size_t part = 0; part * bytes < host.size(); ++part)
      copy(arrays[part % arrays.size()], host.subspan(part * bytes, bytes), part / arrays.size() * bytes);
  }

  /// After the state has been changed from outside.
  void TakeUpState(std::string_view which) {
    if (integrator) integrator->Bounds().Forget();
    system.roster->Revive();
    const std::vector<solve::Watch::Tail> tails = Look();
    StopNonFiniteMembers();
    RemoveGradientParts(which);
    Report(tails);
  }

  std::vector<double> SumOverShells(const spectral::StateCopy& sizes, std::optional<int> axis, double factor) {
    std::vector<double> sums = shell_sums.try_emplace(axis, backend, system.setup, axis).first->second(sizes);
    const Grid& grid = system.graph->grid;
    for (double& sum : sums) sum *= factor / (axis ? grid.Fundamental(*axis) : grid.ShellWidth());
    return sums;
  }

  Terms ScalarsOf(const std::vector<Expr>& values) const {
    Terms terms;
    for (const Expr& value : values) {
      terms.push_back(expr::ScalarOf(MoveTo(system.graph, value), "this"));
      CheckRealValue(terms.back());
    }
    return terms;
  }

  /// The state copy and the field of each stored name.
  std::vector<std::pair<std::string, spectral::FieldRef>> StoredRefs() const {
    std::vector<std::pair<std::string, spectral::FieldRef>> refs;
    const auto& fields = system.fields.stored;
    for (int f = 0; f < std::ssize(fields); ++f) refs.push_back({fields[f].name, {0, f}});
    for (int f = 0; steps && steps->scheme.is_multistep && f < system.fields.evolving; ++f) {
      // What the history holds depends on what the linear part leaves, so its name does too.
      refs.push_back({(system.has_moved_terms ? "remainder(" : "history(") + fields[f].name + ")", {1, f}});
    }
    return refs;
  }
  const spectral::StateCopy& MemoryOf(spectral::FieldRef ref) const {
    return ref.buffer == 0 ? state[0] : integrator->History();
  }

  OpenclBackend backend;
  solve::System system;
  std::vector<std::vector<double>> samples;
  solve::CutSurvey initial;
  bool awaits_tuning;
  std::optional<solve::StepPlan> steps;
  solve::MemoryNeed memory;
  SimulationSummary summary;

  bool started = false;
  Clock clock;
  std::vector<spectral::StateCopy> state;  // state copy 0 alone
  spectral::Workspace workspace;
  std::optional<solve::Watch> watch;
  std::int64_t looked_at = 0;  // the step of the watch's last look
  std::optional<solve::Integrator> integrator;
  std::map<std::optional<int>, spectral::ShellSums> shell_sums;  // by their axis

 private:
  struct Entry {
    Purpose purpose;
    Terms terms;
    CompiledTask task;
  };
  std::list<Entry> tasks_;  // the most recently used first
};

Simulation::Simulation(const Problem& problem, const std::optional<Stepping>& stepping)
    : implementation_(std::make_unique<Implementation>(problem, stepping)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

const SimulationSummary& Simulation::Summary() const { return implementation_->summary; }
const ModeShare& Simulation::OwnModes() const { return implementation_->system.setup.split.modes; }
const Clock& Simulation::GetClock() const { return implementation_->clock; }
void Simulation::CheckFits(std::size_t arrays, std::size_t copies) const {
  const Implementation& self = *implementation_;
  const std::size_t bytes = arrays == 0 ? 0 : spectral::PointLayout(self.system.setup).own_bytes;
  if (self.started) return;
  self.CheckFits(
      {copies * (self.memory.total + arrays * bytes), std::max(self.memory.largest_buffer, Members() > 1 ? bytes : 0)},
      "");
}
void Simulation::SetParameter(const std::string& name, std::complex<double> value) {
  SetParameterOfMembers(name, {value});
}
void Simulation::SetParameterOfMembers(const std::string& name, const std::vector<std::complex<double>>& values) {
  expr::SetParameter(*implementation_->system.graph, name, values, *implementation_->system.values);
}
std::size_t Simulation::Members() const { return implementation_->system.Members(); }
const std::vector<StoppedMember>& Simulation::StoppedMembers() {
  NonFiniteField();
  return implementation_->system.roster->Stopped();
}
void Simulation::Start() { implementation_->Start(); }

std::vector<std::string> Simulation::KernelSources() const {
  const Implementation& self = *implementation_;
  std::vector<std::string> sources;
  const auto add = [&](this const auto& again, const spectral::TaskPlan& plan) -> void {
    for (const spectral::TaskPlan& earlier : plan.earlier) again(earlier);
    for (const spectral::RoundPlan& round : plan.rounds) sources.push_back(round.source);
  };
  add(self.steps ? self.steps->stage : self.initial.Plan());
  if (self.steps && self.steps->block_tables) add(*self.steps->block_tables);
  if (self.steps && self.steps->walls) add(self.steps->walls->columns);
  return sources;
}

void Simulation::Step(double limit) {
  Implementation& self = *implementation_;
  if (!self.steps) throw InputError("the simulation was made without time stepping");
  if (!(limit > self.clock.time))
    throw InputError(fmt::format("cannot step from t = {} to t = {}", self.clock.time, limit));
  if (!self.started) self.Start();
  self.integrator->Step(self.clock, limit);
}

void Simulation::AdvanceTo(double time) {
  if (!std::isfinite(time)) throw InputError("the time to advance to is not finite");
  while (Time() != time) Step(time);
}

void Simulation::CheckMeasurable(const Expr& quantity) {
  const Term term = expr::ScalarOf(quantity, "a diagnostic");
  CheckRealValue(term);
  if (!term.IsUniform())
    throw InputError("a diagnostic is one number, but this varies over the grid; take its mean, integral, min or max");
  expr::CheckNoWhiteNoise({term});
}

double Simulation::Measure(const Expr& quantity) {
  if (Members() > 1) throw InputError("an ensemble has a value for each member; give Measure a list of quantities");
  return Measure(std::vector{quantity}).front();
}

std::vector<double> Simulation::Measure(const std::vector<Expr>& quantities) {
  Implementation& self = *implementation_;
  for (const Expr& quantity : quantities) {
    if (!quantity.IsUniform() || !quantity.IsScalar()) CheckMeasurable(quantity);
  }
  const Terms terms = self.ScalarsOf(quantities);
  self.Start();
  self.LookAfter(16);
  std::vector<double> values = self.Measure(terms);
  // Such a value may be a power of a tiny or a huge field that has left the range of the precision.
  const double smallest = self.system.setup.precision == Precision::kDouble ? 1e-70 : 1e-8;
  const auto is_suspect = [&](double value) { return !std::isfinite(value) || std::abs(value) < smallest; };
  if (std::ranges::none_of(values, is_suspect)) return values;
  self.LookAfter(1);
  const std::vector<solve::FieldSize> sizes = self.watch->FieldSizes();
  if (!solve::HasExtremeField(self.system, sizes)) return values;
  Terms scaled;
  for (const Term& term : terms) scaled.push_back(solve::WithScaledReductions(self.system, sizes, term));
  return self.Measure(scaled);
}

void Simulation::Evaluate(const std::vector<Expr>& values, const BufferList& outputs) {
  Implementation& self = *implementation_;
  const Terms terms = self.ScalarsOf(values);
  spectral::CheckPieces(self.backend, self.system.setup, outputs, terms.size(), "output");
  self.Start();
  self.Prepare(Implementation::Purpose::kEvaluate, terms,
               [&](spectral::Lowering& lowering) { return OutputTask(lowering, terms, 0); })
      .Run({.copies = self.state, .arrays = outputs.Buffers()});
}

bool Simulation::IsSymmetric(const Expr& value) const {
  const solve::System& system = implementation_->system;
  return solve::IsSymmetric(MoveTo(system.graph, value), system.twins, system.setup.state);
}

std::vector<double> Simulation::Read(const Expr& value) {
  const auto read = [&]<class Real>(Real) {
    std::vector<Real> values(Members() * value.Size() * implementation_->system.setup.OwnPoints());
    ReadInto(value, {reinterpret_cast<unsigned char*>(values.data()), values.size() * sizeof(Real)});
    return values;
  };
  implementation_->ScalarsOf(value.Components());  // refuses a complex value
  if (implementation_->system.setup.precision == Precision::kDouble) return read(0.0);
  return {std::from_range, read(0.0F)};
}

void Simulation::ReadInto(const Expr& value, std::span<unsigned char> host) {
  Implementation& self = *implementation_;
  std::vector<Expr> parts;
  for (const Expr& component : value.Components()) {
    parts.push_back(Re(component));
    if (value.IsComplex()) parts.push_back(Im(component));
  }
  self.Start();
  const std::vector<spectral::PointArray> arrays = self.ArraysFor(parts.size(), host.size());
  Evaluate(parts, spectral::PointArray::BuffersOf(arrays));
  self.ForParts(arrays, host,
                [&](const spectral::PointArray& array, std::span<unsigned char> part, std::size_t offset) {
                  array.ReadAsync(self.backend, part, offset);
                });
  self.backend.Finish();
}

void Simulation::Write(const std::string& field, std::span<const unsigned char> host) {
  Implementation& self = *implementation_;
  const std::size_t index = solve::FieldToAssign(self.system, field);
  const Expr& stored = self.system.infos[index].stored;
  self.Start();
  const std::vector<spectral::PointArray> arrays =
      self.ArraysFor(stored.Size() * (stored.IsComplex() ? 2UZ : 1UZ), host.size());
  solve::CheckNewValues(self.system, index, host);
  self.ForParts(arrays, host,
                [&](const spectral::PointArray& array, std::span<const unsigned char> part, std::size_t offset) {
                  array.WriteBytes(self.backend, part, offset);
                });
  self.Prepare(Implementation::Purpose::kAssign, expr::TermsOf(stored),
               [&](spectral::Lowering& lowering) { return solve::AssignmentTask(self.system, lowering, index); })
      .Run({.copies = self.state, .arrays = spectral::PointArray::BuffersOf(arrays)});
  self.TakeUpState("new");
  if (!self.integrator) return;
  self.integrator->MeetConditions(self.clock.time);
  if (self.steps->scheme.is_multistep) self.integrator->History().Clear(self.backend);
  self.clock.last_step = 0;
  if (self.steps->Adapts()) self.clock.next_step = self.clock.speed = 0;
}

Spectrum Simulation::ReadModes(const Expr& value) {
  Implementation& self = *implementation_;
  const spectral::StateCopy modes = self.ModesOf(Implementation::Purpose::kModes, self.ScalarsOf({value}));
  return spectral::ReadSpectrum(self.backend, self.system.setup, modes, 0);
}

std::vector<double> Simulation::ShellEnergy(const Expr& value, std::optional<int> axis) {
  Implementation& self = *implementation_;
  if (self.system.graph->grid.HasChebyshevAxis()) {
    std::vector<double> energies = CrossSpectrum(value, value, axis);
    for (double& energy : energies) energy /= 2;
    return energies;
  }
  return self.SumOverShells(self.ModesOf(Implementation::Purpose::kSizesOfModes, self.PartsOf(value)), axis, 0.5);
}

std::size_t Simulation::Shells(std::optional<int> axis) const {
  return spectral::CountShells(implementation_->system.setup, axis);
}

std::vector<double> Simulation::CrossSpectrum(const Expr& a, const Expr& b, std::optional<int> axis) {
  Implementation& self = *implementation_;
  if (a.Shape() != b.Shape())
    throw InputError(
        fmt::format("a cross-spectrum needs two of a kind, not {} and {}", expr::RankOf(a), expr::RankOf(b)));
  Terms pairs;
  for (const auto& [first, second] : std::views::zip(self.PartsOf(a), self.PartsOf(b))) {
    if (!first.Is(0.0) && !second.Is(0.0)) pairs.insert(pairs.end(), {first, second});
  }
  return self.SumOverShells(self.SharesOfModes(pairs), axis, 1);
}

std::optional<std::string> Simulation::NonFiniteField() {
  Implementation& self = *implementation_;
  self.Start();
  self.LookAfter(1);
  if (self.system.roster->IsEnsemble()) return std::nullopt;
  const std::optional<std::size_t> field = self.watch->NonFiniteField();
  return field ? std::optional(self.system.infos[*field].name) : std::nullopt;
}

std::string Simulation::ExplainBlowUp() {
  Implementation& self = *implementation_;
  if (!self.steps) throw InputError("the simulation was made without time stepping");
  self.Start();
  return solve::ExplainBlowUp(self.system, *self.steps, self.integrator->Bounds(), *self.watch, self.clock);
}

std::vector<std::string> Simulation::StoredNames() const {
  std::vector<std::string> names;
  for (const auto& entry : implementation_->StoredRefs()) names.push_back(entry.first);
  return names;
}

Spectrum Simulation::ReadStored(const std::string& name) {
  Implementation& self = *implementation_;
  self.Start();
  for (const auto& [known, ref] : self.StoredRefs()) {
    if (known == name) return spectral::ReadSpectrum(self.backend, self.system.setup, self.MemoryOf(ref), ref.field);
  }
  throw InputError(fmt::format("nothing is stored as '{}'; {}", name, SuggestName(name, StoredNames())));
}

void Simulation::Restore(const Clock& clock, const std::function<Spectrum(const std::string&)>& read) {
  Implementation& self = *implementation_;
  if (self.started) self.Start();
  self.clock = clock;
  if (!self.started) self.Begin([] {});
  for (const auto& [name, ref] : self.StoredRefs()) {
    spectral::WriteSpectrum(self.backend, self.system.setup, self.MemoryOf(ref), ref.field, read(name));
  }
  self.TakeUpState("restored");
}

}  // namespace nablacl
