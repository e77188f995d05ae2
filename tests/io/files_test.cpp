#include <bit>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <random>

#include "io/scratch_folder.hpp"
#include "nablacl/io/checkpoint.hpp"
#include "nablacl/io/picture.hpp"
#include "nablacl/io/snapshot.hpp"
#include "nablacl/io/table.hpp"
#include "support/check_throws.hpp"

namespace nablacl::io {

using test::CheckThrows;

constexpr std::size_t kMostBytes = 1 << 20;

BOOST_FIXTURE_TEST_SUITE(Files, test::ScratchFolder)

BOOST_AUTO_TEST_CASE(TablesReadBackExactly) {
  std::mt19937_64 random(1);
  const std::vector<std::string> names = {"plain", "a,b", "\"quoted\"", "\"", "\"\",\""};
  Journal journal(folder / "table.csv", TableLayout(names), -1);
  std::vector<std::vector<double>> rows(200, std::vector<double>(names.size()));
  for (int step = 0; step < std::ssize(rows); ++step) {
    for (double& value : rows[step]) {
      while (!std::isnormal(value)) value = std::bit_cast<double>(random());
    }
    journal.Append(TableRow(step / 3.0, step, rows[step]));
  }
  const Table table = ReadTable(folder / "table.csv");
  for (std::size_t column = 0; column < names.size(); ++column) {
    for (std::size_t row = 0; row < rows.size(); ++row)
      BOOST_TEST(table.Column(names[column]).at(row) == rows[row][column]);
  }
  BOOST_TEST(ReadTable(folder / "table.csv", 8).Column("step") ==
             std::vector<double>({0, 32, 64, 96, 128, 160, 192, 199}));
  CheckThrows([&] { table.Column("plian"); }, {"did you mean 'plain'"});
}

BOOST_AUTO_TEST_CASE(AJournalCutAtAnyByteRecoversItsWholeLines) {
  const Path path = folder / "index.xdmf";
  const SnapshotLayout layout = {{Grid({4}, {1})}, {{"u"}}};
  const auto entry = [&](int step) { return XdmfEntry("a.h5", layout, step, step); };
  const std::string kept = XdmfLayout().header + entry(0) + entry(10), footer = XdmfLayout().footer;
  const std::string whole = kept + entry(100) + footer;
  for (std::size_t cut = kept.size(); cut <= whole.size(); ++cut) {
    WriteFile(path, whole.substr(0, cut));
    Journal(path, XdmfLayout(), 10).Append(entry(20));
    BOOST_TEST_REQUIRE(ReadFile(path, kMostBytes) == kept + entry(20) + footer);
  }
}

BOOST_AUTO_TEST_CASE(AJournalThatSomeoneEditedIsLeftAlone) {
  for (const std::string text : {"t;step;a\n0;0;1\n", "t,step,a\n0,0,1\nmy note\n1,9,2\n"}) {
    WriteFile(folder / "table.csv", text);
    CheckThrows([&] { Journal(folder / "table.csv", TableLayout({"a"}), 5); }, {"table.csv", "move it away"});
    BOOST_TEST(ReadFile(folder / "table.csv", kMostBytes) == text);
  }
}

BOOST_AUTO_TEST_CASE(ATableKeepsItsRowsWhenItsColumnsChange) {
  const Path path = folder / "table.csv";
  WriteFile(path, "t,step,k,a,b\n0,0,1,2,3\n1,5,1,4,5\n2,9,1,6,7\n");
  TableWriter table(path, {"k", "c", "a"}, 5);
  BOOST_TEST(table.LastRow() == "1,5,1,4,5,nan");
  table.Append(3, 7, {{1, 8, 9}, {2, 10, 11}});
  BOOST_TEST(table.LastRow() == "3,7,2,11,nan,10");
  BOOST_TEST(ReadFile(path, kMostBytes) ==
             "t,step,k,a,b,c\n0,0,1,2,3,nan\n1,5,1,4,5,nan\n3,7,1,9,nan,8\n3,7,2,11,nan,10\n");
  TableWriter(path, {"k", "d"}, -1).Close();
  BOOST_TEST(ReadFile(path, kMostBytes) == "t,step,k,d\n");
}

BOOST_AUTO_TEST_CASE(NamesStayTextInXml) {
  const std::string entry = XdmfEntry("a&b.h5", {{Grid({4}, {1})}, {{"<\"u\">"}}}, 0, 0);
  BOOST_TEST(entry.find("a&#38;b.h5:/&#60;&#34;u&#34;&#62;<") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(ACheckpointReplacesTheLastOneOnlyWhenComplete) {
  const Path path = folder / "checkpoint.h5";
  const CheckpointHeader header = {.grid = Grid({4, 6}, {1, 2}, {-1}, {Basis::kFourier, Basis::kSine}),
                                   .clock = {0.1, 1e-18, (std::int64_t{1} << 40) + 1, 0.25, 0.5, 7},
                                   .identity = {{"equations.u", "u<=1"}, {"empty", ""}},
                                   .written = {{"snapshots", 3}}};
  const Spectrum modes = {{3, 1, 2}, {{1, 2}, {3, 4}, {5, 6}, {7, 8}, {9, 10}, {11, 12}}};
  CheckpointWriter writer(path, header);
  writer.Write("conj(u.x)", modes.modes, modes.values);
  writer.Commit();
  CheckpointWriter(path, header).Write("abandoned", modes.modes, modes.values);
  BOOST_TEST(std::distance(std::filesystem::directory_iterator(folder), {}) == 1);

  const CheckpointReader reader(path);
  BOOST_TEST(reader.Names() == std::vector<std::string>{"conj(u.x)"});
  BOOST_TEST(reader.Read("conj(u.x)").modes == modes.modes);
  BOOST_TEST(reader.Read("conj(u.x)").values == modes.values);
  const auto& [time, residual, steps, last_step, next_step, speed] = reader.Header().clock;
  BOOST_TEST(std::vector({time, residual, last_step, next_step, speed}) == std::vector({0.1, 1e-18, 0.25, 0.5, 7.0}));
  BOOST_TEST(steps == header.clock.steps);
  BOOST_TEST(reader.Header().identity == header.identity);
  BOOST_TEST(reader.Header().written == header.written);
  BOOST_TEST(reader.Header().grid.Coordinate(1, 2) == header.grid.Coordinate(1, 2));
}

BOOST_AUTO_TEST_CASE(PicturesSurviveAnyValues) {
  const std::vector<double> extremes = {0, 1, -1e308, 1e308, 1e-320, 1 + 1e-15, NAN, INFINITY};
  std::mt19937 random(2);
  for (int trial = 0; trial < 16; ++trial) {
    const std::vector<double> values = {extremes[trial / 2], extremes[random() % extremes.size()]};
    const Grid grid = trial % 2 == 0 ? Grid({2}, {1e-9}, {1e9}) : Grid({2, 1}, {1e9, 1e-9});
    SavePicture(folder / "picture.png", "caf\xC3\xA9\n" + std::string(500, '#'), {grid}, values);
    BOOST_TEST(ReadFile(folder / "picture.png", kMostBytes).starts_with("\x89PNG"));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::io
