#include <boost/test/unit_test.hpp>
#include <cstdlib>
#include <numeric>

#include "nablacl/parallel/mpi.hpp"
#include "parallel/exchange.hpp"
#include "support/world.hpp"

namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(ranks)

BOOST_AUTO_TEST_CASE(SlabsCoverAnAxisOnce) {
  for (const std::size_t extent : {1, 2, 7, 16}) {
    std::size_t next = 0;
    for (const Slab& slab : World().AllGather(std::vector{World().SlabOf(extent)})) {
      BOOST_TEST(slab.first == next);
      next += slab.count;
    }
    BOOST_TEST(next == extent);
  }
}

BOOST_AUTO_TEST_CASE(JoinsAndBroadcasts) {
  const double rank = World().Rank(), size = World().Size();
  const std::vector<double> joined = World().Join(
      {rank, rank}, [](std::size_t index, double a, double b) { return index == 0 ? a + b : std::max(a, b); });
  BOOST_TEST(joined == (std::vector{size * (size - 1) / 2, size - 1}));
  BOOST_TEST(World().Broadcast(rank == 0 ? "runs/flow" : "") == "runs/flow");
  BOOST_TEST(World().Broadcast(rank == 0 ? "" : "unused").empty());
}

BOOST_AUTO_TEST_CASE(ParcelsChangePlacesAndNothingElseMoves) {
  constexpr std::size_t kRuns = 5, kRun = 7, kBlock = kRuns * kRun;
  const int rank = World().Rank();
  const OpenclBackend backend("auto", {.rank_on_node = World().Info().rank_on_node});
  std::vector<int> values(kBlock * World().Size());
  std::iota(values.begin(), values.end(), 1000 * rank);
  const auto buffer = backend.CreateBuffer("blocks", values);
  // On queues of its own, as on a GPU. The engines' tests take the device's own way.
  parallel::Exchange exchange(backend, World(), /*shares_cores=*/false);
  // Numbers 2 to 4 of each run but the first, in parcels that grow.
  for (const auto& [first, runs] : {std::pair<std::size_t, std::size_t>(1, 1), {2, 1}, {3, 2}}) {
    exchange.Start(buffer,
                   {(first * kRun + 2) * sizeof(int), 3 * sizeof(int), runs, kRun * sizeof(int), kBlock * sizeof(int)});
    exchange.Finish(1);
  }
  exchange.Finish();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool moves = i % kBlock >= kRun && i % kRun >= 2 && i % kRun <= 4;
    if (moves) values[i] = static_cast<int>(1000 * (i / kBlock) + rank * kBlock + i % kBlock);
  }
  BOOST_TEST(backend.Read(buffer) == values, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(ParcelsCrossPiecesWithOrWithoutRoomToPackThem) {
  constexpr std::size_t kRuns = 5, kRun = 7, kBlock = kRuns * kRun, kPiece = 3 * kRun;
  const int rank = World().Rank();
  std::vector<int> values(kBlock * World().Size());
  std::iota(values.begin(), values.end(), 1000 * rank);
  for (const bool has_room : {true, false}) {
    const OpenclBackend backend("auto", {.memory_limit_bytes = values.size() * sizeof(int) * (has_room ? 4 : 1),
                                         .rank_on_node = World().Info().rank_on_node});
    std::vector<Buffer<int>> pieces;
    for (std::size_t first = 0; first < values.size(); first += kPiece) {
      const std::vector part(&values[first], values.data() + std::min(first + kPiece, values.size()));
      pieces.push_back(backend.CreateBuffer("piece " + std::to_string(first), part));
    }
    parallel::Exchange exchange(backend, World(), /*shares_cores=*/false);
    exchange.Start({{pieces.begin(), pieces.end()}, kPiece * sizeof(int)},
                   {(kRun + 2) * sizeof(int), 3 * sizeof(int), 4, kRun * sizeof(int), kBlock * sizeof(int)});
    exchange.Finish();
    BOOST_TEST((backend.MemoryInUse() > values.size() * sizeof(int)) == has_room);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const bool moves = i % kBlock >= kRun && i % kRun >= 2 && i % kRun <= 4;
      const int expected = moves ? static_cast<int>(1000 * (i / kBlock) + rank * kBlock + i % kBlock) : values[i];
      BOOST_TEST(backend.Read(pieces[i / kPiece], i % kPiece, 1).front() == expected);
    }
  }
}

BOOST_AUTO_TEST_CASE(AMessageMayExceedTwoGibibytes,
                     *boost::unit_test::precondition([](auto) { return World().Size() == 2; })) {
  constexpr std::size_t kBytes = (std::size_t{1} << 31) + 4099, kStride = (1 << 24) - 1;
  // Untouched zeros take no memory.
  const std::shared_ptr<char> arrays(static_cast<char*>(std::calloc(2, kBytes)), std::free);
  char *const send = arrays.get(), *const receive = send + kBytes;
  const auto mark = [](std::size_t back, int rank) { return static_cast<char>(1 + (back / kStride + rank) % 100); };
  for (std::size_t back = 0; back < kBytes; back += kStride) send[kBytes - 1 - back] = mark(back, World().Rank());
  const Transport::Pending swap = World().GetTransport().StartSwap({arrays, send, receive, kBytes});
  World().Await([&] { return swap->IsDone(); });
  for (std::size_t back = 0; back < kBytes; back += kStride) {
    BOOST_TEST(receive[kBytes - 1 - back] == mark(back, 1 - World().Rank()));
  }
}

BOOST_AUTO_TEST_CASE(AFailureReachesThoseWhoWait) {
  const Communicator doomed = MpiCommunicator(MPI_COMM_WORLD);
  if (doomed.Rank() == 1) {
    doomed.Fail(InputError("no such file"));
  } else {
    BOOST_CHECK_EXCEPTION(doomed.Receive(1, 1), InputError,
                          [](const Error& error) { return error.what() == std::string("on rank 1: no such file"); });
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
