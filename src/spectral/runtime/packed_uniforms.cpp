#include "spectral/runtime/packed_uniforms.hpp"

#include <cstring>

#include "spectral/plan/layout.hpp"

namespace nablacl::spectral {

PackedUniforms::PackedUniforms(const OpenclBackend& backend, Precision precision, std::size_t count)
    : backend_(backend),
      precision_(precision),
      on_device_(CeilDivide(count * BytesOf(precision), sizeof(Block))),
      memory_(backend.Allocate("parameters", on_device_.size() * sizeof(Block))) {}

void PackedUniforms::Set(const std::vector<double>& values) {
  std::vector<Block> blocks(on_device_.size());
  const auto pack = [&](const auto& reals) {
    std::memcpy(blocks.data(), reals.data(), reals.size() * sizeof(reals[0]));
  };
  precision_ == Precision::kDouble ? pack(values) : pack(std::vector<float>(values.begin(), values.end()));
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (on_device_[i] == blocks[i]) continue;
    backend_.Fill(memory_, blocks[i], i, 1);
    on_device_[i] = blocks[i];
  }
}

}  // namespace nablacl::spectral
