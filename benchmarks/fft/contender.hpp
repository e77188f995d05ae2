#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "nablacl/fft/fft_plan.hpp"

namespace nablacl::benchmark {

/// One library's unscaled transform in place, with an array of its own.
class Contender {
 public:
  virtual ~Contender() = default;
  virtual void Write(const std::vector<char>& bytes) = 0;
  /// The start of the array.
  virtual void Read(std::vector<char>& bytes) = 0;
  virtual void Run(bool inverse) = 0;
  virtual void Finish() = 0;
};

/// Complex or real, over all axes. Real rows are padded.
struct Problem {
  const OpenclBackend& backend;
  FftSpec spec;

  bool IsReal() const { return spec.kind == FftKind::kReal; }
  bool IsDouble() const { return spec.precision == Precision::kDouble; }
  std::vector<std::size_t> Modes() const {
    std::vector<std::size_t> modes = spec.shape;
    if (IsReal()) modes.back() = modes.back() / 2 + 1;
    return modes;
  }
  std::size_t ModesEach() const {
    std::size_t count = 1;
    for (const std::size_t length : Modes()) count *= length;
    return count;
  }
  std::size_t Bytes() const { return spec.batch * ModesEach() * 2 * BytesOf(spec.precision); }
};

class OpenclContender : public Contender {
 public:
  explicit OpenclContender(const Problem& problem)
      : backend_(problem.backend), data_(backend_.Allocate("data", problem.Bytes())), queue_(backend_.Queue()()) {}
  void Write(const std::vector<char>& bytes) override { backend_.Write(Buffer<char>(data_), bytes); }
  void Read(std::vector<char>& bytes) override { backend_.ReadInto(Buffer<char>(data_), bytes, 0); }
  void Finish() override { backend_.Finish(); }

 protected:
  OpenclBackend backend_;
  DeviceMemory data_;
  cl_command_queue queue_;
};

// Each throws an Error if its library refuses the problem.
std::unique_ptr<Contender> MakeVkfft(const Problem& problem);
std::unique_ptr<Contender> MakeClfft(const Problem& problem);
std::unique_ptr<Contender> MakeFftw(const Problem& problem);
std::unique_ptr<Contender> MakeCufft(const Problem& problem);

}  // namespace nablacl::benchmark
