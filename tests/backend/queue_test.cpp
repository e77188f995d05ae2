#include <boost/property_tree/json_parser.hpp>
#include <future>
#include <set>

#include "backend/fixtures.hpp"

namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(queues)

BOOST_FIXTURE_TEST_CASE(QueuesRunApartUntilAnEventJoinsThem, WithBackend) {
  const OpenclBackend copier = backend.OnQueue("copy");
  BOOST_TEST(copier.Queue()() != backend.Queue()());
  BOOST_TEST(copier.OnQueue("main").Queue()() == backend.Queue()());
  backend.BuildSource(kAddSource);
  const auto x = backend.CreateBuffer<int>("x", 4);
  const HostArray<int> in = backend.CreatePinned<int>(4), out = backend.CreatePinned<int>(4);
  std::ranges::fill(in, 40);
  backend.Launch("add", 4, x, 0).wait();

  cl::UserEvent gate(backend.Context());
  backend.WaitFor(gate);
  const cl::Event added = backend.Launch("add", 4, x, 2);
  copier.WriteAsync(x, in).wait();
  BOOST_TEST(added.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE);
  copier.WaitFor(added);
  const cl::Event read = copier.ReadAsync(x, out);
  gate.setStatus(CL_COMPLETE);
  read.wait();
  BOOST_TEST(std::ranges::count(out, 42) == 4);
}

BOOST_AUTO_TEST_CASE(ProfilesByNameAsATableAndATrace) {
  const GermanNumbers locale;
  CheckThrows([] { NewBackend().GetProfile(); }, {"BackendOptions::profile"});
  const OpenclBackend backend = NewBackend({.profile = true});
  backend.BuildSource(kAddSource);
  const auto x = backend.CreateBuffer<int>("\"x\"\n\\", 4);
  backend.Read(x);
  backend.ResetProfile();

  const cl::Event before = backend.Marker();
  std::uint64_t nanoseconds = 0;
  std::vector<cl::Event> events(300);
  for (cl::Event& event : events) event = backend.Launch("add", 4, x, 1);
  backend.Record("all", backend.Marker(), before);
  const Kernel other = backend.CompileSource("kernel void idle() {}").CreateKernel("idle");
  backend.Enqueue(other, 1);
  backend.Finish();
  backend.OnQueue("copy").Read(x);
  for (const cl::Event& event : events) {
    nanoseconds +=
        event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
  }

  const Profile profile = backend.GetProfile();
  BOOST_REQUIRE(profile.totals.size() == 4u);
  BOOST_TEST(profile.totals[0].name == "all");
  const Profile::Total& add = *std::ranges::find(profile.totals, "add", &Profile::Total::name);
  BOOST_TEST(add.calls == 300u);
  BOOST_TEST(add.seconds == 1e-9 * nanoseconds, boost::test_tools::tolerance(1e-9));
  BOOST_TEST(Contains(profile.Table(), " 300 "));

  boost::property_tree::ptree trace;
  std::istringstream json(profile.ChromeTrace());
  boost::property_tree::read_json(json, trace);
  std::multiset<std::string> names;
  for (const auto& [key, event] : trace.get_child("traceEvents")) {
    names.insert(event.get_child(event.count("args") ? "args.name" : "name").data());
  }
  BOOST_TEST(names.count("add") == 300u);
  for (const char* name : {"main", "copy", "idle", "read \"x\"\n\\"}) BOOST_TEST(names.count(name) == 1u);
}

BOOST_AUTO_TEST_CASE(ThreadsShareOneBackend, *boost::unit_test::label("threads")) {
  const TemporaryFolder folder;
  int remarks = 0;
  const OpenclBackend shared =
      NewBackend({.log = [&](std::string_view) { ++remarks; }, .profile = true, .cache_directory = folder.Path()});
  constexpr int kThreads = 6, kRounds = 20, kLaunches = 10, kSize = 4;
  const auto work = [&](int thread) {
    const std::string name = std::to_string(thread);
    const OpenclBackend backend = thread % 2 == 0 ? shared : shared.OnQueue(name);
    backend.BuildSource(kAddSource);
    std::int64_t total = 0;
    for (int round = 0; round < kRounds; ++round) {
      const auto x = backend.CreateBuffer<int>(name, kSize);
      for (int i = 0; i < kLaunches; ++i) backend.Submit("add", kSize, backend.GetBuffer<int>(name), thread);
      total += backend.Sum(x);
      backend.ReleaseBuffer(name);
      backend.MemoryTable();
      backend.GetProfile();
    }
    return total;
  };
  std::vector<std::future<std::int64_t>> totals(kThreads);
  for (int thread = 0; thread < kThreads; ++thread) totals[thread] = std::async(std::launch::async, work, thread);
  for (int thread = 0; thread < kThreads; ++thread)
    BOOST_TEST(totals[thread].get() == thread * kRounds * kLaunches * kSize);

  BOOST_TEST(remarks == kThreads - 1);
  const Profile profile = shared.GetProfile();
  BOOST_TEST(std::ranges::count(profile.spans, "add", &Profile::Span::name) == kThreads * kRounds * kLaunches);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
