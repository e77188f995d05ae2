#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fft/providers/transform.hpp"

namespace nablacl::fft {

/// What a provider transforms in one pass. A plan brings the caller's arrays into that form, with copies if it must.
enum class PassForm {
  /// One axis, of any kind of transform, scaled, in place or not. The first axis is contiguous and the strides ascend.
  kOneAxis,
  /// All transformed axes, which come first, of a dense complex array, in place and unscaled.
  kWholeArray,
};

/// A source of kernels for transforms. To add one, implement this, and list it in provider.cpp.
class Provider {
 public:
  virtual ~Provider() = default;

  virtual FftProvider Id() const = 0;
  /// Throws a Refusal if the provider is absent from the build.
  virtual std::string Version() const = 0;
  virtual PassForm Form() const = 0;
  /// Whether `kAuto` tries it.
  virtual bool Suits(const DeviceInfo& /*device*/, const FftSpec& /*spec*/) const { return true; }
  /// Throws an InputError if the settings that `spec` holds for this provider make no sense.
  virtual void CheckSettings(const FftSpec& /*spec*/) const {}
  /// The kernels of one pass of `spec`, checked against a known answer on this device. Throws a Refusal if the provider
  /// cannot do the pass, or does it wrongly. Several threads may call it at once.
  virtual std::unique_ptr<Transform> Plan(const OpenclBackend& backend, const Geometry& pass,
                                          const FftSpec& spec) const = 0;
};

/// Those that `choice` allows, in the order in which a plan tries them.
std::vector<const Provider*> ProvidersFor(FftProvider choice);

/// Checks the settings for every provider, so that a mistake shows whichever of them a device gets.
void CheckProviderSettings(const FftSpec& spec);

}  // namespace nablacl::fft
