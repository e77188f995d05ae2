#pragma once

#include <optional>
#include <vector>

#include "spectral/lower/form.hpp"

// Transforms are linear, so one that is a combination of others need not run.
namespace nablacl::spectral {

/// Indices, each with a real factor that is the same for all modes.
using Combination = std::vector<std::pair<std::size_t, Term>>;

/// For each of `forms` that is a combination of others, which one; those others are then no combinations themselves.
/// A form is only made of simpler ones that have no source which it lacks, so it inherits no other field's rounding.
std::vector<std::optional<Combination>> FindCombinations(const std::vector<Form>& forms);

/// Drops the forward transforms that enter `forms` as a combination of others, and adds their operands to those of the
/// others. So project(div(u u)) takes five transforms and not six, and the projection of a gradient none.
void FoldForwards(std::vector<Form>& forms);

}  // namespace nablacl::spectral
