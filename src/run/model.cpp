#include "run/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "nablacl/core/text.hpp"
#include "run/initial/field_file.hpp"

namespace nablacl::run {
namespace {

Expr Parse(Problem& problem, const Formula& formula) {
  std::vector<Expr> parts;
  for (const SourceText& text : formula.parts) {
    parts.push_back(problem.Parse(text));
    if (parts.size() > 1 && parts.back().Shape() != parts.front().Shape())
      throw SourceError(text, 0, "the components must be alike: all scalars or, for a tensor, all vectors");
  }
  if (!formula.is_list) return parts.front();
  return At(formula.name, 0, [&] {
    if (formula.columns == 0) return Vector(parts);
    std::vector<Expr> rows;
    for (const auto row : std::views::chunk(parts, static_cast<std::ptrdiff_t>(formula.columns)))
      rows.push_back(Vector({row.begin(), row.end()}));
    return Vector(rows);
  });
}

/// Where a fault of the formula as a whole is shown.
const SourceText& PlaceOf(const Formula& formula) { return formula.is_list ? formula.name : formula.parts.front(); }

void DefineNames(const Settings& settings, const std::optional<StoredState>& stored, Problem& problem) {
  for (const ParameterSettings& parameter : settings.parameters) {
    At(parameter.name, 0, [&] {
      problem.ParameterOfMembers(parameter.name.text,
                                 parameter.of_members.empty() ? std::vector{parameter.value} : parameter.of_members);
    });
  }
  for (const FieldSettings& field : settings.fields) {
    problem.Declare(field.initial.name, [&] {
      At(field.file ? field.file->place : PlaceOf(field.initial), 0, [&] {
        const Expr initial = !field.file ? Parse(problem, field.initial)
                             : stored    ? UnusedInitialValue(field, problem, stored->names)
                                         : LoadInitialValue(field, problem);
        problem.Field(field.initial.name.text, field.uniform && field.file ? Mean(initial) : initial,
                      {field.complex, field.basis, field.uniform});
      });
    });
  }
  for (const Formula& definition : settings.definitions) {
    problem.Declare(definition.name, [&] { problem.Define(definition.name.text, Parse(problem, definition)); });
  }
  problem.DefineDeclared();
}

void AddEquations(const Settings& settings, Problem& problem) {
  std::vector<std::string> fields;
  for (const FieldSettings& field : settings.fields) fields.push_back(field.initial.name.text);
  for (const Formula& equation : settings.equations) {
    const std::string& name = equation.name.text;
    if (std::ranges::count(fields, name) == 0) {
      throw SourceError(equation.name, 0, fmt::format("'{}' is not a field; {}", name, SuggestName(name, fields)));
    }
    At(PlaceOf(equation), 0, [&] { problem.Evolve(problem.Parse(name), Parse(problem, equation)); });
  }
  for (const auto& [wall, equation] : settings.walls) problem.Condition(wall, equation);
}

void AddPair(const Formula& formula, Problem& problem, SeriesValues& values) {
  const Expr a = problem.Parse(formula.parts[0]), b = problem.Parse(formula.parts[1]);
  if (a.Shape() != b.Shape()) throw InputError("a cross-spectrum needs two scalars, two vectors or two tensors");
  Simulation::CheckMeasurable(Mean(Abs(a) + Abs(b)));
  values.variables.push_back({formula.name.text});
  values.whole.insert(values.whole.end(), {a, b});
}

SeriesValues ParseSeries(const SeriesSettings& series, Problem& problem, const Simulation& simulation) {
  SeriesValues values;
  std::set<std::string> datasets;
  for (const Formula& formula : series.values) {
    At(PlaceOf(formula), 0, [&] {
      if (series.kind == SeriesSettings::Kind::kCrossSpectra) return AddPair(formula, problem, values);
      Expr value = Parse(problem, formula);
      if (series.kind == SeriesSettings::Kind::kPictures && (!value.IsScalar() || value.IsComplex()))
        value = Abs(value);
      values.variables.push_back({formula.name.text, value.IsScalar() ? 0 : value.Shape().back(), value.IsComplex(),
                                  value.IsTensor() ? value.Shape()[0] : 0, simulation.IsSymmetric(value)});
      values.whole.push_back(value);
      for (const Expr& part : RealParts(value, values.variables.back())) {
        // What has no mean has no values at the grid points either.
        Simulation::CheckMeasurable(Mean(part));
        values.parts.push_back(part);
      }
      for (const std::string& name : values.variables.back().Datasets()) {
        if (!datasets.insert(name).second) throw InputError(fmt::format("the output already has a '{}'", name));
      }
    });
  }
  return values;
}

Simulation Plan(const Settings& settings, Problem& problem, std::int64_t first_draw) {
  std::optional<Stepping> stepping;
  if (const std::optional<TimeSettings>& time = settings.time) {
    stepping = {.stepper = time->stepper,
                .step = time->step,
                .cfl = time->cfl,
                .tolerance = time->tolerance,
                .first_draw = first_draw,
                .exact_coupling = time->exact_coupling};
    if (time->velocity) stepping->velocity = Parse(problem, *time->velocity);
  }
  // What has no part of the problem to blame is a lack of memory.
  return At(settings.PlaceOf("grid"), 0,
            [&] { return WithPlace(settings, [&] { return Simulation(problem, stepping); }); });
}

}  // namespace

SourceText PlaceOf(const Settings& settings, const ProblemError::Place& place) {
  using enum ProblemError::Part;
  for (const FieldSettings& field : settings.fields) {
    if (place.part == kInitialValue && field.initial.name.text == place.field)
      return field.file ? field.file->place : PlaceOf(field.initial);
  }
  for (const Formula& equation : settings.equations) {
    if (place.part == kEquation && equation.name.text == place.field) return PlaceOf(equation);
  }
  switch (place.part) {
    case kEngine: return settings.PlaceOf("engine");
    case kGrid: return settings.PlaceOf("grid");
    case kVelocity: return PlaceOf(*settings.time->velocity);
    case kInitialValue: return settings.PlaceOf("fields");
    case kEquation: return settings.PlaceOf("equations");
    case kWalls: return settings.PlaceOf(settings.walls.empty() ? "equations" : "walls");
    case kStepping: break;
  }
  return settings.PlaceOf("time");
}

std::vector<Expr> RealParts(const Expr& value, const io::Variable& kind) {
  std::vector<Expr> parts;
  for (int stored = 0; const auto& [component, index] : std::views::zip(value.Components(), kind.StoredIndices())) {
    if (index != stored) continue;
    ++stored;
    parts.push_back(Re(component));
    if (value.IsComplex()) parts.push_back(Im(component));
  }
  return parts;
}

OpenclBackend OpenDevice(const Settings& settings, const BackendOptions& options) {
  BackendOptions wanted = options;
  wanted.precision = settings.precision;
  const OpenclBackend backend =
      At(settings.PlaceOf("device"), 0, [&] { return OpenclBackend(settings.device, wanted); });
  At(settings.PlaceOf("precision"), 0, [&] { backend.Info().Require(settings.precision); });
  return backend;
}

Model BuildModel(const Settings& settings, const OpenclBackend& backend, const Communicator& communicator,
                 const std::optional<StoredState>& stored) {
  // The problem holds the samples from files, so it must not outlive the start.
  Problem problem(backend, settings.grid, settings.OptionsOfProblem(communicator));
  DefineNames(settings, stored, problem);
  AddEquations(settings, problem);
  std::vector<Expr> diagnostics;
  for (const Formula& formula : settings.diagnostics) {
    diagnostics.push_back(Parse(problem, formula));
    At(PlaceOf(formula), 0, [&] { Simulation::CheckMeasurable(diagnostics.back()); });
  }
  // The noise of a run that goes on from another's fields must not repeat what is in them.
  std::int64_t first_draw = stored ? stored->first_draw : 0;
  for (const FieldSettings& field : settings.fields) {
    if (field.file && !stored) first_draw = std::max(first_draw, DrawsBehind(*field.file, settings.Turn()));
  }
  Model model{Plan(settings, problem, first_draw), std::move(diagnostics), {}, first_draw};
  for (const SeriesSettings& each : settings.output)
    model.series.push_back(ParseSeries(each, problem, model.simulation));
  return model;
}

}  // namespace nablacl::run
