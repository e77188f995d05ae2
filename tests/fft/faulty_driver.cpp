#include "fft/faulty_driver.hpp"

#include <dlfcn.h>

#include "nablacl/backend/opencl.hpp"

namespace nablacl::test {
namespace {

std::string faulty_text;
std::string faulty_replacement;
std::string faulty_mark;

}  // namespace

std::atomic<int> vkfft_compilations = 0;

Miscompile::Miscompile(std::string text, std::string replacement, std::string only_with) {
  faulty_mark = std::move(only_with);
  faulty_text = std::move(text);
  faulty_replacement = std::move(replacement);
}

Miscompile::~Miscompile() { faulty_text.clear(); }

// Takes the place of the loader's function in this executable.
extern "C" cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                                const size_t* lengths, cl_int* status) {
  const auto create =
      reinterpret_cast<decltype(&clCreateProgramWithSource)>(dlsym(RTLD_NEXT, "clCreateProgramWithSource"));
  std::string source = lengths == nullptr ? strings[0] : "";
  if (source.find("VkFFT_main") == std::string::npos) return create(context, count, strings, lengths, status);
  ++vkfft_compilations;
  if (!faulty_text.empty() && source.find(faulty_mark) != std::string::npos)
    source.replace(source.rfind(faulty_text), faulty_text.size(), faulty_replacement);
  const char* text = source.c_str();
  return create(context, 1, &text, nullptr, status);
}

}  // namespace nablacl::test
