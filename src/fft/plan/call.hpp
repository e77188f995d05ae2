#pragma once

#include "fft/chain.hpp"
#include "nablacl/fft/fft_plan.hpp"

namespace nablacl::fft {

/// Throws an InputError for a queue of another context or device.
Chain ChainOn(const OpenclBackend& backend, const cl::CommandQueue& queue);

/// Lets `enqueue` add commands to a chain on the call's queue, after the events that it waits for.
template <class Enqueue>
void RunAsCalled(const OpenclBackend& backend, const FftCall& call, const Enqueue& enqueue) {
  Chain chain = ChainOn(backend, call.queue);
  for (const cl::Event& event : call.wait_for) chain.WaitFor(event);
  if (call.done != nullptr) chain.MakeEvents();
  enqueue(chain);
  if (call.done != nullptr) *call.done = chain.Last();
}

}  // namespace nablacl::fft
