#include "spectral/mpi_jobs.hpp"

#include <algorithm>
#include <random>

#include "nablacl/nablacl.hpp"
#include "spectral/measure.hpp"

namespace nablacl::benchmark {
namespace {

Expr ComponentOf(const Expr& field, int component) { return field.IsVector() ? field[component] : field; }

/// A component at a time, so that reading takes less device memory than a step.
void AppendValues(Simulation& simulation, const Expr& scalar, std::vector<double>& out) {
  const std::vector<double> real = simulation.Read(Re(scalar));
  const std::vector<double> imaginary = scalar.IsComplex() ? simulation.Read(Im(scalar)) : std::vector<double>();
  for (std::size_t i = 0; i < real.size(); ++i) {
    out.push_back(real[i]);
    if (!imaginary.empty()) out.push_back(imaginary[i]);
  }
}

template <class R>
RankJob StartTransformsIn(const OpenclBackend& backend, const Communicator& ranks, const Case& spec) {
  const std::vector<std::size_t> shape(spec.points.rbegin(), spec.points.rend());
  const auto plan = std::make_shared<DistributedFftPlan>(
      backend, ranks, FftSpec{.shape = shape, .kind = FftKind::kReal, .precision = spec.precision},
      DistributedFftOptions{.transposed = true});
  std::vector<R> values(plan->SignalBytes() / sizeof(R));
  std::minstd_rand random(1 + ranks.Rank());
  for (R& value : values) value = std::uniform_real_distribution<R>(-1, 1)(random);
  // OpenCL has no empty buffers.
  const Buffer<R> signal(backend.Allocate("signal", std::max(plan->SignalBytes(), sizeof(R))));
  const Buffer<R> spectrum(backend.Allocate("spectrum", std::max(plan->SpectrumBytes(), sizeof(R))));
  backend.Write(signal, values, 0);
  const auto run = [=] {
    plan->Forward(signal(), spectrum());
    plan->Inverse(spectrum(), signal());
  };
  run();
  const std::vector<R> result = backend.Read(spectrum, 0, plan->SpectrumBytes() / sizeof(R));
  return {BoxOf(spec.MakeGrid(), {}, false), {values.begin(), values.end()}, {result.begin(), result.end()}, run};
}

}  // namespace

RankJob StartSteps(const OpenclBackend& backend, const Case& spec, const ProblemOptions& options) {
  const auto problem = spec.MakeProblem(backend, options);
  const auto simulation = std::make_shared<Simulation>(*problem, Job().stepping);
  const Expr& first = problem->Fields()[0].value;
  RankJob job{.box = BoxOf(problem->GetGrid(), simulation->Summary().highest_mode, first.IsComplex()),
              .run = [simulation] { simulation->AdvanceTo(simulation->Time() + Case::kStep); }};
  for (const Problem::FieldInfo& field : problem->Fields()) {
    for (int c = 0; c < field.value.Size(); ++c) AppendValues(*simulation, ComponentOf(field.value, c), job.input);
  }
  job.run();
  // The four stages mix all fields, so the first one speaks for them.
  AppendValues(*simulation, ComponentOf(first, 0), job.result);
  return job;
}

RankJob StartTransforms(const OpenclBackend& backend, const Communicator& ranks, const Case& spec) {
  return (spec.precision == Precision::kDouble ? StartTransformsIn<double> : StartTransformsIn<float>)(backend, ranks,
                                                                                                       spec);
}

}  // namespace nablacl::benchmark
