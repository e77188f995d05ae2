#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "nablacl/backend/opencl_backend.hpp"
#include "nablacl/expr/calculus.hpp"
#include "nablacl/expr/scope.hpp"
#include "nablacl/spectral/buffer_list.hpp"
#include "nablacl/spectral/engine_options.hpp"

namespace nablacl {

/// A spectral expression applied to the caller's own device buffers, such as a Poisson solve or a projection inside a
/// finite-volume code. Each buffer holds one real component, [z][y][x], in the operator's precision. No mode is cut.
/// With a communicator, a buffer holds the rank's slab of the last axis.
///
///     SpectralOperator poisson(backend, grid);
///     poisson.SetOutput(InvLap(poisson.Input("rho")));
///     poisson.Apply({rho}, {phi});
class SpectralOperator : public Scope {
 public:
  SpectralOperator(const OpenclBackend& backend, const Grid& grid, const EngineOptions& options = {});
  ~SpectralOperator();

  /// The next of Apply's inputs. Between walls it has the grid's basis.
  Expr Input(const std::string& name);
  /// As many inputs as the grid has axes. Between walls the vector slips freely.
  Expr VectorInput(const std::string& name);

  /// Compiles the operator. `value` is real, and each of its components is one of Apply's outputs.
  void SetOutput(const Expr& value);

  /// Queues the work on the backend's queue. An output may be the same buffer as an input. Throws InputError if a
  /// buffer has the wrong size, or is a Buffer<T> of other elements than the operator's reals or bytes.
  void Apply(const BufferList& inputs, const BufferList& outputs);

  /// Fused or library.
  Engine GetEngine() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace nablacl
