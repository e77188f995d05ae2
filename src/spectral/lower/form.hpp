#pragma once

#include <map>
#include <vector>

#include "spectral/lower/task.hpp"

namespace nablacl::spectral {

/// A linear combination in Fourier space: each source of coefficients with its symbol. The sources are stored modes,
/// noise, forward transforms, and the constant 1.
using Form = std::map<Term, Term>;

/// sum += factor · form
void AddScaled(Form& sum, Term factor, const Form& form);
Form Scaled(Term factor, const Form& form);

Term ToTerm(expr::Graph& graph, const Form& form);
/// The reverse, for a term that is linear in its sources.
Form ToForm(Term modes);

/// A real uniform factor, and what is left of `term` without it.
std::pair<Term, Term> TakeRealFactor(Term term);

/// Joins forward transforms that enter all of `forms` alike, up to a real factor: F[a] + 2 F[b] is F[a + 2b].
void MergeForwards(std::vector<Form>& forms);

}  // namespace nablacl::spectral
