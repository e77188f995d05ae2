#include "backend/reals.hpp"

#include <algorithm>

namespace nablacl {

void WriteReals(const OpenclBackend& backend, Precision precision, const DeviceMemory& memory,
                std::span<const double> values, std::size_t offset) {
  if (precision == Precision::kDouble) return backend.Write(Buffer<double>(memory), values, offset);
  backend.Write(Buffer<float>(memory), std::vector<float>(values.begin(), values.end()), offset);
}

DeviceMemory UploadReals(const OpenclBackend& backend, Precision precision, const std::string& label,
                         std::span<const double> values) {
  DeviceMemory memory = backend.Allocate(label, std::max<std::size_t>(values.size(), 1) * BytesOf(precision));
  if (!values.empty()) WriteReals(backend, precision, memory, values);
  return memory;
}

std::vector<double> ReadReals(const OpenclBackend& backend, Precision precision, const DeviceMemory& memory,
                              std::size_t offset, std::size_t count) {
  if (precision == Precision::kDouble) return backend.Read(Buffer<double>(memory), offset, count);
  const std::vector<float> values = backend.Read(Buffer<float>(memory), offset, count);
  return {values.begin(), values.end()};
}

}  // namespace nablacl
