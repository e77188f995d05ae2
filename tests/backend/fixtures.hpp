#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <locale>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "nablacl/backend/opencl_backend.hpp"
#include "support/check_throws.hpp"

namespace nablacl::test {

class TemporaryFolder {
 public:
  TemporaryFolder() : path_(std::filesystem::temp_directory_path() / "nablacl-XXXXXX") {
    BOOST_REQUIRE(mkdtemp(path_.data()));
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { std::filesystem::remove_all(path_); }

  const std::string& Path() const { return path_; }

  /// Returns the file's path.
  std::string Write(const std::string& name, const std::string& text) const {
    const std::filesystem::path file = path_ + '/' + name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << text;
    return file;
  }

 private:
  std::string path_;
};

class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  ~ScopedVariable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

/// While it lives, streams write 1234.5 as "1.234,5".
class GermanNumbers {
  struct Punctuation : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  std::locale old_ = std::locale::global(std::locale(std::locale::classic(), new Punctuation));

 public:
  ~GermanNumbers() { std::locale::global(old_); }
};

/// A new backend on one context for all tests, since a context takes a GPU driver a large part of a second.
inline OpenclBackend NewBackend(const BackendOptions& options = {}) {
  static const OpenclBackend& first = *new OpenclBackend;  // Oclgrind cannot release objects once main has returned
  return {first.Context()(), first.Device()(), options};
}

struct WithBackend {
  OpenclBackend backend = NewBackend();
};

template <class T>
std::vector<T> Iota(std::size_t size) {
  std::vector<T> values(size);
  std::iota(values.begin(), values.end(), T{});
  return values;
}

inline bool Contains(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

inline constexpr std::string_view kAddSource = "kernel void add(global int* x, int n) { x[get_global_id(0)] += n; }";

/// What the kernel `answer(global int*)` of a program writes.
inline int AnswerOf(const OpenclBackend& backend, const Program& program) {
  const auto out = backend.CreateBuffer<int>("answer", 1);
  backend.Launch(program.CreateKernel("answer"), 1, out);
  return backend.Read(out)[0];
}

inline std::string AnswerSource(const std::string& expression) {
  return "kernel void answer(global int* out) { *out = " + expression + "; }\n";
}

}  // namespace nablacl::test
