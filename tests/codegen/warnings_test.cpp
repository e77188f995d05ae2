#include <boost/test/unit_test.hpp>
#include <filesystem>
#include <fstream>

#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"
#include "expr/language/operands.hpp"
#include "fft/providers/native/long_lines.hpp"
#include "fft/pruned/programs.hpp"
#include "fft/templates.hpp"
#include "line/cpu/cpu_transform.hpp"
#include "line/gpu/gpu_transform.hpp"
#include "nablacl/solve/simulation.hpp"
#include "spectral/emit/kernel_source.hpp"
#include "spectral/lower/lowering.hpp"
#include "spectral/runtime/task_plan.hpp"

// Users' builds hide the driver's warnings. Here programs from every template go through clang, with warnings as
// errors. They stay in NABLACL_KERNELS_DIR, where clang's messages point.
namespace nablacl {
namespace {

using Programs = std::map<std::string, std::string>;  // by name
using enum Basis;
using enum Precision;
constexpr auto kGpu = FusedTuning::Shape::kGpu, kCpu = FusedTuning::Shape::kCpu;

/// The second of three ranks, for planning only.
class SilentRank : public Transport {
 public:
  RankInfo Info() const override { return {.rank = 1, .size = 3}; }
  Pending StartSwap(const Message&) override { return Refuse(); }
  Pending StartAllGather(const Message&) override { return Refuse(); }
  Pending StartBroadcast(const Message&) override { return Refuse(); }
  Pending StartSend(const Message&, int) override { return Refuse(); }
  Pending StartReceive(const Message&, int) override { return Refuse(); }
  Pending StartNotice(const std::string&) override { return Refuse(); }
  std::optional<std::string> TakeNotice() override { return std::nullopt; }

 private:
  static Pending Refuse() { throw Error("planning sent a message"); }
};

const OpenclBackend& Backend() {
  static const OpenclBackend backend("auto");
  return backend;
}

constexpr const char* kPlain = "lap(u) - u*u*u + dx(u)*dx(u)*u";
/// With noise, reductions over points and modes, a nested term and a division.
constexpr const char* kRich = "lap(u) - u*mean(u*u) + u*lap(u*u) + max(u)*u/(2 + u*u) + white_noise(1, k < 20)";

/// Adds the rounds of a stage, and those that take an initial value from an array.
void AddProblem(Programs& programs, const std::string& name, const Grid& grid, const ProblemOptions& options,
                const char* rate, const OpenclBackend& backend = Backend()) {
  BOOST_TEST_INFO_SCOPE(name);
  Problem problem(backend, grid, options);
  const std::vector<double> samples(problem.OwnSlab().count * grid.PointsAcross());
  const Expr u = problem.Field("u", problem.Samples(samples));
  problem.Evolve(u, problem.Parse(rate));
  int round = 0;
  for (const std::optional<Stepping>& stepping : {std::optional<Stepping>(), std::optional(Stepping{.step = 0.1})}) {
    for (const std::string& source : Simulation(problem, stepping).KernelSources())
      programs[fmt::format("{}_{}", name, round++)] = source;
  }
}

void AddEngine(Programs& programs, const std::string& name, Engine engine, FusedTuning::Shape shape) {
  const auto options = [&](Precision precision) { return ProblemOptions{precision, engine, {}, {.shape = shape}}; };
  const Grid cube({32, 32, 32}, {1});
  AddProblem(programs, name + "_1d", Grid({512}, {1}), options(kDouble), kPlain);
  AddProblem(programs, name + "_1d_walls", Grid({240}, {1}, {0}, {kCosine}), options(kSingle), kRich);
  AddProblem(programs, name + "_2d", Grid({45, 64}, {1}), options(kSingle), kPlain);
  AddProblem(programs, name + "_2d_walls", Grid({48, 40}, {1}, {0}, {kFourier, kCosine}), options(kDouble), kRich);
  AddProblem(programs, name + "_3d", cube, options(kSingle), kRich);
  AddProblem(programs, name + "_3d_walls", Grid({16, 12, 20}, {1}, {0}, {kCosine}), options(kDouble), kPlain);

  ProblemOptions shifts = options(kDouble);
  shifts.truncation = Truncation::kSphereWithShifts;
  AddProblem(programs, name + "_shifts", cube, shifts, "lap(u) + sin(x)*u");
  ProblemOptions ranks = options(kDouble), pieces = options(kDouble);
  ranks.communicator = Communicator(std::make_shared<SilentRank>());
  AddProblem(programs, name + "_2d_ranks", Grid({64, 64}, {1}), ranks, kPlain);
  AddProblem(programs, name + "_3d_ranks", cube, ranks, kPlain);
  pieces.tuning.max_buffer_bytes = 64 << 10;
  AddProblem(programs, name + "_pieces", cube, pieces, kPlain);
}

/// The ways of the GPU shape for long lines and many fields.
void AddLargeShapes(Programs& programs) {
  const auto add = [&](const std::string& name, const Grid& grid, FusedTuning tuning, const std::string& rate) {
    tuning.shape = kGpu;
    tuning.max_work_group_size = 256;
    tuning.local_memory_bytes = 32 << 10;
    AddProblem(programs, name, grid, {.tuning = tuning}, rate.c_str());
  };
  std::string many = "u*u", derivative = "u";
  for (int order = 1; order < 14; ++order) {
    derivative = fmt::format("lap({})", derivative);
    many += fmt::format(" + {0}*{0}", derivative);
  }
  add("twins", Grid({32, 32, 32}, {1}), {.twins = true}, kPlain);
  add("teams", Grid({256, 16}, {1}), {.teams = 2}, many);
  add("stashes", Grid({4096, 16}, {1}), {.teams = 1}, many);
  // PoCL gets neither of these two, so they are planned for a simulator.
  DeviceInfo simulator = Backend().Info();
  simulator.platform = "Oclgrind";
  AddProblem(programs, "stream", Grid({64, 16}, {1}), {.tuning = {.shape = kGpu, .streams = true, .one_launch = true}},
             many.c_str(), OpenclBackend("auto", {.described_as = simulator}));
  add("parts", Grid({16, 8192}, {1}), {}, "lap(u) + u*u");
}

/// Coupled fields, and Chebyshev walls.
void AddMatrices(Programs& programs) {
  for (const Basis basis : {kFourier, Basis::kChebyshev}) {
    Problem problem(Backend(), Grid({16, 16}, {1}, {0}, {kFourier, basis}), {.precision = kSingle});
    const Expr u = problem.VectorField("u", {0, 0}), b = problem.Field("b", 0);
    problem.Evolve(u, problem.Parse("project(cross(u, curl(u)) + [0, b]) + lap(u)"));
    problem.Evolve(b, problem.Parse("-u.y + y*dx(b)"));
    for (const Wall wall : {Wall::kLower, Wall::kUpper}) {
      if (basis != kFourier) problem.Condition(wall, u, 0);
    }
    for (const std::string& source : Simulation(problem, Stepping{.step = 0.1}).KernelSources())
      programs[fmt::format("matrices_{}", programs.size())] = source;
  }
}

void AddSymmetrizers(Programs& programs) {
  const spectral::Setup setup(Grid({16, 16}, {1}), 2, {}, Backend().Info());
  for (const bool in_pieces : {false, true}) {
    spectral::KernelSource source(setup);
    source.DefineList("kPartners", {0});
    source.DefineList("kOdd", {0});
    source.Define({{"STATE", source.BandCode(setup.state)}, {"PLANES", 1}, {"FIELDS", 1}});
    if (in_pieces) source.Define({{"IN_PIECES", true}, {"STATE_PIECES", "global cplx* state"}});
    source.Include({"spectral/symmetrize.cl"});
    programs[fmt::format("symmetrize_{}", in_pieces)] = source.Text();
  }
}

void AddShellSums(Programs& programs) {
  const spectral::Setup setup(Grid({16, 16}, {1}), 2, {}, Backend().Info());
  spectral::KernelSource source(setup);
  source.Include({"spectral/shells.cl"},
                 {{"STATE", source.BandCode(setup.state)}, {"STATE_PIECES", "global cplx* state"}});
  programs["shells"] = source.Text();
}

void AddLines(Programs& programs, const char* real, Precision precision) {
  const line::Hooks hooks{"global cplx* data", "data[index]", "data[index] = value"};
  line::LineSource cpu({precision, 4}), gpu({precision});
  cpu.Define({{"SKIPS_FETCHES", false}});
  cpu.Include({"line/cpu/cache.cl"});
  line::cpu::AppendTransform(cpu, "fft", line::cpu::RadicesOf(120), line::Direction::kInverse, hooks);
  gpu.Include({"line/gpu/shared_line.cl"});
  line::gpu::AppendTransform(gpu, "fft", {120, line::ShareLine(120, 8)}, line::Direction::kForward, hooks);
  programs[fmt::format("line_cpu_{}", real)] = cpu.Text();
  programs[fmt::format("line_gpu_{}", real)] = gpu.Text();
}

void AddFftKernels(Programs& programs, const std::string& real) {
  const auto add = [&](const std::string& name, const std::vector<codegen::Macro>& macros) {
    programs[name + "_" + real] = fft::FillTemplate("fft/" + name + ".cl", macros);
  };
  add("copy",
      {{"REAL", real}, {"REAL2", real + "2"}, {"REAL4", real + "4"}, {"FROM", 1}, {"TO", 6}, {"WEIGHTED", true}});
  add("half_length",
      {{"COMPLEX", real + "2"}, {"HALF", 8}, {"PITCH", 9}, {"LINES", 5}, {"GROUP_LINES", 2}, {"GROUP_SIZE", 4}});
  add("known_answer", {{"REAL", real}});
  add("move_rows", {{"ELEMENT", real + "2"}});
}

void AddNativeAndPruned(Programs& programs) {
  using namespace fft::native;
  const CoreTransform core(37);
  const line::Numbers numbers{kSingle, 8};
  const PassKind kind{numbers, core, {MapLine(core, FftKind::kDct2, 74, fft::kSignal)}, true, 1, Arrangement::kColumns};
  programs["native"] = PassSource(kind).Text();
  programs["native_long"] = PassSource({.numbers = numbers, .core = CoreTransform(64), .long_length = 4096}).Text();
  programs["native_pairs"] = PairingSource(numbers, 4096).Text();
  for (int variant = 0; variant < 8; ++variant) {
    const fft::pruned::Box box{{12, 1 + variant / 2, 20}, variant % 3 != 0, {kDouble, variant < 4 ? 4 : 1}};
    programs[fmt::format("pruned_{}", variant)] =
        WriteProgram(Backend().Info(), box, static_cast<fft::pruned::Operation>(variant % 4)).source.Text();
  }
}

void AddViews(Programs& programs) {
  const Grid grid({16, 16}, {1});
  for (const auto shape : {kCpu, kGpu}) {
    spectral::Setup setup(grid, 1, {.tuning = {.shape = shape}}, Backend().Info());
    setup.takes_views = true;
    Scope scope(grid);
    expr::Graph& graph = *expr::GraphOf(scope);
    spectral::Lowering lowering(graph, setup.state, kDouble, {});
    const Expr f =
        ToExpr(expr::GraphOf(scope),
               {graph.Array(0) + WithCoefficients(ModeArrayTerm(graph, {1, 0, expr::ModeArray::kEven}))}, false);
    for (const auto& round : spectral::TaskPlan(setup, OutputTask(lowering, expr::TermsOf(InvLapFree(f)), 2)).rounds)
      programs[fmt::format("views_{}", programs.size())] = round.source;
  }
}

void CheckCovers(const Programs& programs, const codegen::TemplateSet& templates) {
  for (const codegen::KernelTemplate* file : templates.All()) {
    const auto holds_it = [&](const auto& program) { return program.second.find(file->text) != std::string::npos; };
    const bool has_code = file->text.find("\n\n") != std::string_view::npos;
    if (!has_code || std::ranges::any_of(programs, holds_it)) continue;
    BOOST_ERROR("no program of this test includes " << file->path);
  }
}

/// Returns whether clang is content. Templates are libraries, and every function is passed all of a kernel's arguments,
/// so unused functions, lists and parameters are no fault; nor is a parameter as an operand of && or ||.
bool CompilesCleanly(const Programs& programs) {
  const std::filesystem::path folder = NABLACL_KERNELS_DIR;
  std::filesystem::remove_all(folder);
  std::filesystem::create_directories(folder);
  for (const auto& [name, text] : programs) std::ofstream(folder / (name + ".cl")) << text;
  const std::string command = fmt::format(
      "'{}' -x cl -cl-std=CL1.2 -fsyntax-only -Wall -Wextra -Wundef -Werror -Wno-unused-function "
      "-Wno-unused-const-variable -Wno-unused-parameter -Wno-constant-logical-operand '{}'/*.cl",
      NABLACL_CLANG, folder.string());
  return std::system(command.c_str()) == 0;
}

}  // namespace

BOOST_AUTO_TEST_CASE(GeneratedProgramsHaveNoWarnings) {
  Programs programs;
  AddEngine(programs, "cpu", Engine::kFused, kCpu);
  AddEngine(programs, "gpu", Engine::kFused, kGpu);
  AddEngine(programs, "library", Engine::kLibrary, {});
  AddLargeShapes(programs);
  AddMatrices(programs);
  AddSymmetrizers(programs);
  AddShellSums(programs);
  AddNativeAndPruned(programs);
  AddViews(programs);
  for (const auto& [real, precision] : {std::pair("float", kSingle), {"double", kDouble}}) {
    AddLines(programs, real, precision);
    AddFftKernels(programs, real);
  }
  CheckCovers(programs, spectral::Templates());
  CheckCovers(programs, fft::Templates());
  BOOST_TEST(CompilesCleanly(programs));
}

}  // namespace nablacl
