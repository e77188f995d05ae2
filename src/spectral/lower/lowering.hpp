#pragma once

#include <optional>
#include <vector>

#include "spectral/lower/balancer.hpp"
#include "spectral/lower/form.hpp"

namespace nablacl::spectral {

/// The arrays of modes that make up the state.
struct StateFields {
  std::vector<StoredField> stored;
  std::vector<int> of_component;  ///< for each component in the graph, its index in `stored`
  int evolving = 0;               ///< how many have equations; these come first
};

/// Rewrites what users write into terms with explicit transforms, as few as it can find: linear operations stay in
/// Fourier space, and everything else stays pointwise for as long as possible.
class Lowering {
 public:
  /// Evolving fields are read from `buffer`, the others from state copy 0. White noise needs the time `step`.
  Lowering(expr::Graph& graph, const Band& state, Precision precision, StateFields fields, int buffer = 0,
           std::optional<Term> step = {});

  /// The kept modes of some values, each expanded in sines along its mask.
  std::vector<Form> ToModes(const std::vector<std::pair<Term, AxisMask>>& values);
  /// The modes of the conjugate of the field that `form` describes.
  Form Conjugate(const Form& form) const;
  /// A value at the grid points. A uniform value stays uniform.
  Term ToPoints(Term value);

 private:
  /// A value as the sum of three parts.
  struct ThreeParts {
    Form modes;
    AxisMask odd = 0;  ///< of `modes`
    Term points;
    Term uniform;
  };

  Term PointsOf(Term value);
  Form Balanced(Form form);
  const ThreeParts& ThreePartsOf(Term value);
  ThreeParts Compute(Term value);
  ThreeParts OfModes(Form modes, AxisMask odd) const;
  ThreeParts OfPoints(Term points) const;
  ThreeParts Sum(Term a, Term b);
  ThreeParts PartOf(Term value, bool imaginary);
  Form AcrossWalls(const Form& form) const;
  ThreeParts OfColumnJob(const Term& result);
  Term LowerUniform(Term value);
  Term LowerRandom(Term random);
  Term LowerConvolution(Term convolution);
  Form FormOf(Term value, AxisMask odd);
  Form RealPart(const Form& form, bool imaginary) const;
  Term InverseOf(Form form, AxisMask odd);
  Form WithRealNyquist(const Form& form, AxisMask forward_axes) const;

  expr::Graph& graph_;
  Band state_;
  StateFields fields_;
  int buffer_;
  std::optional<Term> step_;
  Balancer balance_;
  TermMap<ThreeParts> parts_;
  TermMap<Term> points_;
};

/// The task that writes real values into consecutive arrays. Throws InputError if one is complex.
Task OutputTask(Lowering& lowering, const std::vector<Term>& values, int first_array);

}  // namespace nablacl::spectral
