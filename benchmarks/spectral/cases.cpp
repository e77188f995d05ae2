#include "spectral/cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "nablacl/core/text.hpp"
#include "spectral/physics.hpp"

namespace nablacl::benchmark {
namespace {

struct FieldText {
  std::string name;
  int components;  // 0 for a complex scalar
  std::string rate;
};

const std::map<std::string, std::vector<FieldText>>& Equations() {
  static const std::map<std::string, std::vector<FieldText>> equations = {
      {"navier_stokes", {{"u", 3, "project(cross(u, curl(u))) + nu*lap(u)"}}},
      {"mhd",
       {{"u", 3, "project(cross(u, curl(u)) + cross(curl(b), b)) + nu*lap(u)"},
        {"b", 3, "curl(cross(u, b)) + nu*lap(b)"}}},
      {"vorticity", {{"w", 1, "-advect(curl(-inv_lap(w)), w) + nu*lap(w)"}}},
      {"kuramoto_sivashinsky", {{"u", 1, "-dx(u^2)/2 - lap(u) - lap(lap(u))"}}},
      {"cahn_hilliard", {{"c", 1, "lap(c^3 - c - lap(c))"}}},
      {"gross_pitaevskii", {{"psi", 0, "i*(lap(psi)/2 - abs(psi)^2*psi)"}}},
      {"heat", {{"u", 1, "nu*lap(u)"}}},
      {"burgers", {{"u", 1, "-u*dx(u) + nu*lap(u)"}}},
      {"kdv", {{"u", 1, "-3*dx(u^2) - dx(lap(u))"}}},
      {"gray_scott", {{"u", 1, "lap(u)/5 - u*v^2 + (1 - u)/25"}, {"v", 1, "lap(v)/10 + u*v^2 - v/10"}}},
      {"boussinesq",
       {{"u", 3, "project(cross(u, curl(u)) + [0, 0, b]) + nu*lap(u)"}, {"b", 1, "u.z - div(u*b) + nu*lap(b)"}}},
      {"forced_turbulence",
       {{"u", 3, "project(cross(u, curl(u))) + nu*lap(u) + nu*multiplier(k < 0.2, u)/mean(dot(u, u))"}}},
      {"poisson", {}},
      {"poisson_free", {}}};
  return equations;
}

std::vector<std::string> Split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::string InitialOf(const FieldText& field, std::size_t dimensions, int& seed, bool differs) {
  seed += 3;
  const char* form = field.components == 3   ? "project(random([{0}, {0} + 1, {0} + 2], {1}))"
                     : field.components == 0 ? "random({0}, {1}) + i*random({0} + 1, {1})"
                                             : "random({0}, {1})";
  return fmt::format(fmt::runtime(form), fmt::format("{}{}", seed, differs ? " + 9*member" : ""),
                     fmt::format("0.05*k^{}", dimensions - 1));
}

}  // namespace

Case::Case(const std::string& text, std::vector<std::string> known) {
  std::vector<std::string> parts = Split(text, ':');
  shifts = text.ends_with(":shifts");
  if (shifts) parts.pop_back();
  if (parts.size() != 3 || (parts[2] != "single" && parts[2] != "double")) {
    throw InputError(fmt::format("'{}' is not of the form equation:256^3:double", text));
  }
  equation = parts[0];
  for (const auto& entry : Equations()) known.push_back(entry.first);
  if (std::ranges::count(known, equation) == 0)
    throw InputError(fmt::format("unknown equation '{}'; {}", equation, SuggestName(equation, known)));
  size = parts[1];
  if (size.contains('@')) members = std::stoul(size);
  if (size.find_first_not_of("0123456789x^@") != std::string::npos)
    throw InputError(fmt::format("'{}' is not a size", size));
  for (const std::string& factor : Split(size.substr(size.find('@') + 1), 'x')) {
    const std::vector<std::string> power = Split(factor, '^');
    points.insert(points.end(), power.size() > 1 ? std::stoul(power[1]) : 1, std::stoul(power.at(0)));
  }
  precision = parts[2] == "single" ? Precision::kSingle : Precision::kDouble;
}

Grid Case::MakeGrid() const {
  std::vector<double> length;
  for (const std::size_t count : points) length.push_back(2 * static_cast<double>(count));
  std::vector<Basis> basis(points.size(), Basis::kFourier);
  if (equation == "boussinesq") basis.back() = Basis::kSine;
  return {points, length, {0}, basis};
}

std::unique_ptr<Problem> Case::MakeProblem(const OpenclBackend& backend, ProblemOptions options) const {
  options.precision = precision;
  if (shifts) options.truncation = Truncation::kSphereWithShifts;
  options.members = members;
  auto problem = std::make_unique<Problem>(backend, MakeGrid(), options);
  // Each member has its own, as in a sweep, although the baselines take one for all.
  problem->ParameterOfMembers("nu", std::vector<std::complex<double>>(std::max(members, 1UZ), kViscosity));
  int seed = 0;
  for (const FieldText& field : Equations().at(equation)) {
    problem->Field(field.name, problem->Parse(InitialOf(field, points.size(), seed, members > 0)),
                   {.complex = field.components == 0});
  }
  for (const FieldText& field : Equations().at(equation))
    problem->Evolve(problem->Parse(field.name), problem->Parse(field.rate));
  return problem;
}

std::string Case::Name() const {
  return fmt::format("{}:{}:{}{}", equation, size, NameOf(precision), shifts ? ":shifts" : "");
}

std::string Case::RunFile() const {
  const Grid grid = MakeGrid();
  std::string lengths, bases, fields, equations;
  for (int axis = 0; axis < grid.Dimensions(); ++axis) {
    lengths += fmt::format("\n  - {}", grid.Length(axis));
    bases += grid.HasWalls(axis) ? "\n  - sine" : "\n  - fourier";
  }
  int seed = 0;
  for (const FieldText& field : Equations().at(equation)) {
    fields += fmt::format("\n  {}: {{initial: '{}', complex: {}}}", field.name,
                          InitialOf(field, points.size(), seed, members > 0), field.components == 0);
    equations += fmt::format("\n  {}: {}", field.name, field.rate);
  }
  const std::string ensemble = members > 0 ? fmt::format("ensemble: {{members: {}}}\n", members) : "";
  return ensemble + fmt::format(
                        "precision: {}\ngrid:\n  points: [{}]\n  length: {}\n  basis: {}\n  dealias: {}\nparameters: "
                        "{{nu: {}}}\nfields: "
                        "{}\n"
                        "equations: {}\ntime: {{stepper: rk4, step: {}, end: 1e6}}\n",
                        NameOf(precision), fmt::join(points, ", "), lengths, bases, shifts ? "shifts" : "auto",
                        kViscosity, fields, equations, kStep);
}

std::vector<std::string> DefaultCases(bool is_gpu) {
  using Sizes = std::vector<std::pair<std::string, std::string>>;
  const Sizes gpu = {{"navier_stokes", "64^3 128^3 256^3 384^3 512^3 768^3 1024x512x64"},
                     {"mhd", "128^3 256^3 512^3"},
                     {"vorticity", "256^2 1024^2 2048^2 4096^2 8192^2"},
                     {"gross_pitaevskii", "128^3 256^3 512^3"},
                     {"cahn_hilliard", "256^3"},
                     {"kuramoto_sivashinsky", "256 4096"},
                     {"poisson", "256^3 512^3"},
                     {"poisson_free", "128^3 256^3"}};
  const Sizes cpu = {{"navier_stokes", "64^3 96^3 128^3 256^3"},
                     {"mhd", "128^3"},
                     {"vorticity", "256^2 1024^2 2048^2"},
                     {"gross_pitaevskii", "128^3"},
                     {"cahn_hilliard", "128^3"},
                     {"kuramoto_sivashinsky", "256 4096"},
                     {"poisson", "128^3"},
                     {"poisson_free", "64^3"}};
  const Sizes without_baseline = {{"heat", "1024^2"},       {"burgers", "1024"},     {"kdv", "1024"},
                                  {"gray_scott", "1024^2"}, {"boussinesq", "128^3"}, {"forced_turbulence", "128^3"}};
  std::vector<std::string> cases;
  for (const Sizes* table : {is_gpu ? &gpu : &cpu, &without_baseline}) {
    for (const auto& [equation, sizes] : *table) {
      for (const std::string& size : Split(sizes, ' ')) {
        for (const char* precision : {"single", "double"})
          cases.push_back(fmt::format("{}:{}:{}", equation, size, precision));
      }
    }
  }
  return cases;
}

}  // namespace nablacl::benchmark
