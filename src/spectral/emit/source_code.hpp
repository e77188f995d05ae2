#pragma once

#include <string_view>
#include <vector>

#include "spectral/emit/round_code.hpp"

// The functions from which inverse passes take their modes.
namespace nablacl::spectral {

/// Appends `cplx NAME(PARAMETERS, int field, Mode m)`. `carried` names the function that finds the results of the pass
/// before.
void AppendSource(RoundCode& code, std::string_view name, const std::vector<Term>& fields,
                  std::string_view carried = "");

/// Appends such a function named source_next, for the chained inverse pass.
void AppendNextSource(RoundCode& code, const std::vector<Term>& fields);

/// Appends `cplx hand_over(PARAMETERS, int field, Mode m, const cplx* values)`: a source for the chained inverse pass.
/// It finds in `values` this round's forward transforms or, if the round repeats, the next stage's input.
void AppendHandOver(RoundCode& code, const std::vector<Term>& fields);

}  // namespace nablacl::spectral
