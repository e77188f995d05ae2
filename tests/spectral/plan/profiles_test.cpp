#include <algorithm>

#include "codegen/device_profile.hpp"
#include "spectral/emit/written_loops.hpp"
#include "spectral/plan/gpu_shape.hpp"
#include "support/check_throws.hpp"

// Which shapes each family of GPUs gets. tests/solve/profile_values_test.cpp runs them.
namespace nablacl::spectral {

BOOST_AUTO_TEST_SUITE(profiles)

using codegen::AllProfiles;
using codegen::DeviceProfile;

BOOST_AUTO_TEST_CASE(DevicesFindTheirFamily) {
  const auto family = [](const std::string& vendor, const std::string& name, DeviceType type = DeviceType::kGpu) {
    return codegen::ProfileOf({.name = name, .vendor = vendor, .type = type}).name;
  };
  for (const DeviceProfile& profile : AllProfiles())
    BOOST_TEST(codegen::ProfileOf(profile.ExampleDevice()).name == profile.name);
  BOOST_TEST(family("Advanced Micro Devices, Inc.", "gfx942:sramecc+:xnack-") == "amd-cdna");
  BOOST_TEST(family("AMD", "AMD Radeon RX 7900 XTX (radeonsi, navi31)") == "amd-rdna");
  BOOST_TEST(family("Intel(R) Corporation", "Intel(R) Iris(R) Xe Graphics") == "intel-xe");
  BOOST_TEST(family("GenuineIntel", "Intel(R) Xeon(R)", DeviceType::kCpu) == "nvidia");
  BOOST_TEST(family("ARM", "Mali-G78") == "nvidia");
  test::CheckThrows([] { codegen::ProfileNamed("amd-cnda"); }, {"no device profile", "amd-cdna"});
}

BOOST_AUTO_TEST_CASE(LocalMemoryLimitsTheWaves) {
  const DeviceProfile& cdna = codegen::ProfileNamed("amd-cdna");
  BOOST_TEST(cdna.WavesPerSimd(256, 36 << 10) == 1);
  BOOST_TEST(cdna.WavesPerSimd(256, 32 << 10) == 2);
  BOOST_TEST(cdna.WavesPerSimd(65, 16 << 10) == 2);
}

BOOST_AUTO_TEST_CASE(NvidiaKeepsTheShapesThatWereTimed) {
  const Setup setup(Grid({512, 512, 512}, {1}), 2, {}, codegen::ProfileNamed("nvidia").ExampleDevice());
  const auto numbers = [](const GroupShape& shape) {
    return std::vector{shape.line.seats, shape.line.threads, shape.lines, shape.teams, shape.turns};
  };
  BOOST_TEST(numbers(ShapeRows(setup, setup.state, {6}).value()) == std::vector({8, 64, 1, 1, 1}));
  BOOST_TEST(numbers(ShapeColumns(setup, setup.state, 1, 0, {}).value()) == std::vector({16, 32, 8, 1, 2}));
  BOOST_TEST(numbers(ShapeColumns(setup, setup.state, 2, 3, {}).value()) == std::vector({8, 64, 4, 1, 1}));
}

/// For each family whose shapes are lean, in each precision that its example has.
void ForLeanSetups(const Grid& grid, const std::function<void(const DeviceProfile&, const Setup&)>& check) {
  for (const DeviceProfile& profile : AllProfiles()) {
    for (const Precision precision : {Precision::kSingle, Precision::kDouble}) {
      if (profile.registers.least_waves == 0 || !profile.ExampleDevice().Supports(precision)) continue;
      BOOST_TEST_INFO_SCOPE(profile.name << ", " << grid.Points(0) << " points, " << NameOf(precision));
      check(profile, Setup(grid, 2, {precision, Engine::kFused}, profile.ExampleDevice()));
    }
  }
}

BOOST_AUTO_TEST_CASE(FlowsIn3dFitTheRegistersWithTwoWaves) {
  for (const std::size_t points : {64, 96, 128, 256, 384, 512}) {
    ForLeanSetups(Grid({points, points, points}, {1}), [](const DeviceProfile& profile, const Setup& setup) {
      const auto check = [&](const GroupShape& shape, int fields, std::size_t bytes) {
        BOOST_TEST((shape.stash == Stash::kNone));
        BOOST_TEST(CeilDivide(fields, shape.teams) * shape.line.seats * setup.CellBytes() < bytes);
        BOOST_TEST(profile.WavesPerSimd(shape.lines * shape.line.threads, shape.LocalBytes()) >= 2);
      };
      for (const int fields : {6, 12})
        check(ShapeRows(setup, setup.state, {fields}).value(), fields, profile.registers.item_bytes);
      check(ShapeColumns(setup, setup.state, 1, 0, {}).value(), 1, profile.registers.item_bytes);
      check(ShapeColumns(setup, setup.state, 2, 3, {}).value(), 3, profile.registers.update_bytes);
    });
  }
}

BOOST_AUTO_TEST_CASE(AnyLengthGetsAShapeWithinTheLimits) {
  for (const std::size_t points : {4, 7, 30, 49, 243, 625, 1000, 2401, 4096, 8192}) {
    ForLeanSetups(Grid({points, points}, {1}), [](const DeviceProfile& profile, const Setup& setup) {
      const Band& band = setup.state;
      for (const GroupShape& shape : {ShapeRows(setup, band, {4}).value(), ShapeRows(setup, band, {30}).value(),
                                      ShapeColumns(setup, band, 1, 6, {}).value()}) {
        const std::size_t items = std::size_t{1} * shape.lines * shape.line.threads;
        BOOST_TEST(shape.line.threads * shape.line.seats >= shape.length);
        BOOST_TEST(items <= std::min(setup.device.max_work_group_size, profile.hardware.most_items));
        BOOST_TEST(shape.LocalBytes() <= setup.device.local_memory_bytes);
      }
    });
  }
}

BOOST_AUTO_TEST_CASE(OnlyLargeUnrolledLoopsAreWrittenOut) {
  const auto loop = [](const std::string& hint, const std::string& body) {
    return "  " + hint + " for (int s = 0; s < SLOTS; ++s) {\n    " + body + "\n  }\n";
  };
  const std::string written = WithLoopsWrittenOut("before\n" + loop("UNROLL", "f(ARGUMENTS, s);") + "after");
  BOOST_TEST((written.starts_with("before\n") && written.ends_with("}\nafter")));
  BOOST_TEST(written.find("const int s = 15 * 1;\n    f(ARGUMENTS, s);") != std::string::npos);
  BOOST_TEST(written.find("for (int s = 16 * 1; s < SLOTS;") != std::string::npos);
  for (const std::string& kept : {loop("UNROLL", "v[s] = 0;"), loop("NO_UNROLL", "f(ARGUMENTS, s);"),
                                  loop("UNROLL", "if (f(ARGUMENTS, s)) break;"),
                                  "#define STASHES 2\n" + loop("STASH_UNROLL", "f(ARGUMENTS, s);")})
    BOOST_TEST(WithLoopsWrittenOut(kept) == kept);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::spectral
