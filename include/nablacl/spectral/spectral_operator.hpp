#pragma once

#include <memory>
#include <string>
#include <vector>

#include "nablacl/backend/opencl_backend.hpp"
#include "nablacl/expr/calculus.hpp"
#include "nablacl/expr/scope.hpp"
#include "nablacl/spectral/buffer_list.hpp"
#include "nablacl/spectral/engine_options.hpp"

namespace nablacl {

/// What one of an operator's arrays holds.
struct ArrayKind {
  /// Whether the field is complex. Real and imaginary parts then alternate in its array.
  bool complex = false;
  /// Whether the array holds the field's complex Fourier coefficients, as an FftPlan with FftScaling::kForward leaves
  /// them. A real field has only those of kx ≥ 0.
  bool modes = false;
};

/// What an array over the modes holds, as a symbol.
struct SymbolKind {
  bool complex = false;
  /// Whether it has every mode. Else it has those of kx ≥ 0, and the others are their conjugates.
  bool whole = false;
};

/// A spectral expression applied to the caller's own device arrays, such as a Poisson solve or a projection inside a
/// finite-volume code. Each array is one component in the operator's precision: a whole buffer, [z][y][x], or a View.
/// No mode is cut. With a communicator, an array holds the rank's slab of the last axis.
///
///     SpectralOperator poisson(backend, grid);
///     poisson.SetOutput(InvLap(poisson.Input("rho")));
///     poisson.Apply({rho}, {phi});
class SpectralOperator : public Scope {
 public:
  struct Output {
    Expr value;
    ArrayKind kind;
  };

  SpectralOperator(const OpenclBackend& backend, const Grid& grid, const EngineOptions& options = {});
  ~SpectralOperator();

  /// The next of Apply's inputs. Between walls it has the grid's basis.
  Expr Input(const std::string& name, ArrayKind kind = {});
  /// As many inputs as the grid has axes. Between walls the vector slips freely.
  Expr VectorInput(const std::string& name, ArrayKind kind = {});
  /// The next of Apply's inputs, as the symbol of a Multiplier or a part of one.
  Expr SymbolInput(const std::string& name, SymbolKind kind = {});

  /// An array as the kernel of Convolve or PeriodicConvolve. SetKernel gives its values.
  Expr KernelArray(const std::string& name, bool complex = false);
  /// After SetOutput, copies the values, which hold until the next call. The view gives their number along each axis.
  /// `centre` is the index of zero separation along each, by default half that number, rounded down.
  void SetKernel(const std::string& name, const View& values, const std::vector<std::size_t>& centre = {});

  /// Compiles the operator. Each component of each value is one of Apply's outputs.
  void SetOutputs(const std::vector<Output>& outputs);
  void SetOutput(const Expr& value, ArrayKind kind = {}) { SetOutputs({{value, kind}}); }

  /// Queues the work on the backend's queue, for each member of the outputs. An input with one member serves them all.
  /// An output at the points may be an input too, unless some output is of modes. Throws InputError for any other
  /// overlap, and if an array does not fit its buffer or is a Buffer<T> of other numbers than the operator's.
  void Apply(const BufferList& inputs, const BufferList& outputs);

  /// Fused or library.
  Engine GetEngine() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace nablacl
