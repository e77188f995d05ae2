#include "fft/providers/provider.hpp"

#include "fft/providers/clfft/clfft_provider.hpp"
#include "fft/providers/native/native_provider.hpp"
#include "fft/providers/vkfft/vkfft_provider.hpp"

namespace nablacl::fft {

std::vector<const Provider*> ProvidersFor(FftProvider choice) {
  std::vector<const Provider*> providers = {&Native(), &Vkfft(), &Clfft()};
  if (choice != FftProvider::kAuto)
    std::erase_if(providers, [&](const Provider* provider) { return provider->Id() != choice; });
  if (providers.empty()) throw InputError("the FFT's provider is none of FftProvider's values");
  return providers;
}

void CheckProviderSettings(const FftSpec& spec) {
  for (const Provider* provider : ProvidersFor(FftProvider::kAuto)) provider->CheckSettings(spec);
}

}  // namespace nablacl::fft
