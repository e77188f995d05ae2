#include <future>
#include <random>
#include <thread>

#include "backend/fixtures.hpp"

namespace nablacl::test {

namespace fs = std::filesystem;

struct WithCache {
  TemporaryFolder folder;
  std::string directory = folder.Path() + "/deep/cache";
  DiskCache cache{directory, 1 << 20, "device"};
  OpenclBackend backend = NewBackend({.cache_directory = directory});

  std::vector<fs::path> Files() const {
    std::vector<fs::path> files(fs::directory_iterator(directory), {});
    std::erase(files, directory + "/lock");
    return files;
  }
};

BOOST_FIXTURE_TEST_SUITE(caches, WithCache)

BOOST_AUTO_TEST_CASE(KeepsBytesByScopeAndKeyForTheUserAlone) {
  const std::string bytes("a\0b", 3);
  BOOST_TEST(!cache.Load("../key"));
  BOOST_TEST(cache.Store("../key", bytes));
  BOOST_TEST(cache.Load("../key").value() == bytes);
  BOOST_TEST(!DiskCache(directory, 1 << 20, "another driver").Load("../key"));

  const fs::path file = Files().at(0);
  BOOST_CHECK(fs::status(directory).permissions() == fs::perms::owner_all);
  BOOST_CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  fs::permissions(file, fs::perms::others_write, fs::perm_options::add);
  BOOST_TEST(!cache.Load("../key"));
}

BOOST_AUTO_TEST_CASE(AKeyHasOneHolderAtATime) {
  auto hold = cache.Hold("key");
  BOOST_TEST(cache.Hold("another key"));
  auto second = std::async(std::launch::async, [&] { return cache.Hold("key") && cache.Load("key"); });
  BOOST_CHECK(second.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout);
  cache.Store("key", "bytes");
  hold.reset();
  BOOST_TEST(second.get());
}

BOOST_AUTO_TEST_CASE(AnyDamageIsAMiss) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 100; ++trial) {
    cache.Store("key", std::string(100, 'x'));
    const fs::path file = Files().at(0);
    const std::size_t place = random() % fs::file_size(file);
    if (trial % 2 == 0) {
      fs::resize_file(file, place);
    } else {
      std::fstream(file).seekp(static_cast<std::streamoff>(place)).put('#');
    }
    BOOST_TEST(!cache.Load("key"));
  }
}

BOOST_AUTO_TEST_CASE(DropsTheLeastRecentlyUsedAndNothingElse) {
  const std::string third(300'000, 'x');
  const std::string foreign = folder.Write("deep/cache/thesis.tex", third + third + third + third);
  for (const char* key : {"a", "b", "c"}) cache.Store(key, third);
  cache.Load("a");
  cache.Store("d", third);
  BOOST_TEST(!cache.Store("too large", std::string(2 << 20, 'x')));
  for (const std::string key : {"a", "b", "c", "d"}) BOOST_TEST(cache.Load(key).has_value() == (key != "b"));
  BOOST_TEST(fs::exists(foreign));
}

BOOST_AUTO_TEST_CASE(ThreadsSeeOnlyWholeEntries, *boost::unit_test::label("threads")) {
  std::atomic<int> torn = 0;
  {
    std::vector<std::jthread> threads;
    for (char letter = 'a'; letter < 'e'; ++letter) {
      threads.emplace_back([&, letter] {
        for (int i = 0; i < 50; ++i) {
          cache.Store("key", std::string(50'000, letter));
          const std::string entry = cache.Load("key").value_or("?");
          torn += entry != std::string(50'000, entry[0]);
        }
      });
    }
  }
  BOOST_TEST(torn == 0);
  BOOST_TEST(Files().size() == 1u);
}

BOOST_AUTO_TEST_CASE(RebuildsWhenAnythingThatMattersChanges) {
  const std::string file = folder.Write("main.cl", "#include \"outer.h\"\n" + AnswerSource("A + B"));
  folder.Write("outer.h", "#include <inner.h>");
  CompileOption options;
  options.KernelIncludePath(folder.Path() + "/first").KernelIncludePath(folder.Path() + "/second").SetIntConst("B", 10);
  const auto check = [&](int answer) {
    for (const bool again : {false, true}) {
      const Program program = backend.BuildProgram(file, options);
      BOOST_TEST(program.FromCache() == again);
      BOOST_TEST(AnswerOf(backend, program) == answer);
    }
  };
  const std::string inner = folder.Write("second/inner.h", "#define A 1");
  check(11);
  const auto time = fs::last_write_time(inner);
  fs::last_write_time(folder.Write("second/inner.h", "#define A 2"), time);
  check(12);
  folder.Write("first/inner.h", "#define A 3");
  check(13);
  options.SetIntConst("B", 20);
  check(23);

  for (const fs::path& entry : Files()) fs::resize_file(entry, fs::file_size(entry) / 2);
  check(23);
}

BOOST_AUTO_TEST_CASE(AnIncludeThroughAMacroIsNeverStale) {
  const std::string file = folder.Write("main.cl", "#define NAME \"a.h\"\n#include NAME\n" + AnswerSource("A"));
  for (const int answer : {1, 2}) {
    folder.Write("a.h", "#define A " + std::to_string(answer));
    BOOST_TEST(AnswerOf(backend, backend.BuildProgram(file)) == answer);
  }
}

BOOST_AUTO_TEST_CASE(AFileThatIsOnlyLookedForCountsToo) {
  const std::string file = folder.Write(
      "main.cl", "#if __has_include(<a.h>)\n#define A 1\n#else\n#define A 2\n#endif\n" + AnswerSource("A"));
  const CompileOption options = CompileOption().KernelIncludePath(folder.Path() + "/headers");
  BOOST_TEST(AnswerOf(backend, backend.BuildProgram(file, options)) == 2);
  folder.Write("headers/a.h", "");
  BOOST_TEST(AnswerOf(backend, backend.BuildProgram(file, options)) == 1);
}

BOOST_AUTO_TEST_CASE(ACachedProgramStillChecksItsArguments) {
  const GermanNumbers locale;
  const std::string source =
      "typedef float real;\ntypedef struct { int a[300]; } Big;\n"
      "kernel void set(global real* x, real value, global Big* unused) { *x = value; }";
  backend.BuildSource(source);
  BOOST_TEST(backend.BuildSource(source).FromCache());
  const auto x = backend.CreateBuffer<float>("x", 1);
  backend.Launch("set", 1, x, 0.25, backend.CreateBuffer<std::array<int, 300>>("big", 1));
  BOOST_TEST(backend.Read(x)[0] == 0.25f);
  CheckThrows([&] { backend.Launch("set", 1, Buffer<int>(x), 0.25, nullptr); }, {"'x'", "float (real)"});
}

BOOST_AUTO_TEST_CASE(AnUnwritableCacheCostsOnlyTime) {
  std::string log;
  backend = NewBackend(
      {.log = [&](std::string_view line) { log += line; }, .cache_directory = folder.Write("file", "") + "/cache"});
  BOOST_TEST(AnswerOf(backend, backend.BuildSource(AnswerSource("1"))) == 1);
  BOOST_TEST(Contains(log, "could not keep"));
  BOOST_TEST(!NewBackend({.cache_directory = "off"}).Cache().Store("key", "bytes"));
}

BOOST_AUTO_TEST_CASE(OneOfManyProcesses, *boost::unit_test::disabled()) {
  backend = NewBackend();
  BOOST_TEST(AnswerOf(backend, backend.BuildSource(AnswerSource("8"))) == 8);
}

// On PoCL, whose own cache is where such processes collide.
BOOST_AUTO_TEST_CASE(ProcessesShareAColdCache) {
  const ScopedVariable device("NABLACL_DEVICE", "cpu");
  const ScopedVariable ours("NABLACL_CACHE_DIR", directory), pocl("POCL_CACHE_DIR", folder.Path() + "/pocl");
  const ScopedVariable self("SELF", fs::read_symlink("/proc/self/exe"));
  BOOST_TEST(std::system(R"(seq 8 | xargs -P 8 -I{} "$SELF" --run_test=caches/OneOfManyProcesses --report_level=no)") ==
             0);
  BOOST_TEST(Files().size() == 1u);
  backend = OpenclBackend();
  const Program program = backend.BuildSource(AnswerSource("8"));
  BOOST_TEST(program.FromCache());
  BOOST_TEST(AnswerOf(backend, program) == 8);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
