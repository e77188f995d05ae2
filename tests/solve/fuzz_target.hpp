#pragma once

#include <string>

namespace nablacl::test {

/// Takes `text` as an equation, as far as its kernels' source. `variant` picks the grid and the stepper.
/// Returns false if the text is refused as bad input; any other exception is a fault.
bool PlansEquation(unsigned variant, const std::string& text);

}  // namespace nablacl::test
