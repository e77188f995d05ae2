#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/emit.hpp"
#include "spectral/emit/round_code.hpp"

// OpenCL C for the nodes that a kernel loads. Each function gives nothing for a node that is computed from others.
namespace nablacl::spectral {

using Loaded = std::optional<std::string>;

/// The position of a term in a list, if it is there.
std::optional<std::size_t> IndexIn(const std::vector<Term>& terms, Term term);

/// A number that is the same everywhere.
Loaded LoadUniform(const RoundCode& code, Term term);
/// At the mode `m`. `carried` names the function that finds the results of the pass before.
Loaded LoadAtMode(const RoundCode& code, Term term, codegen::Emitter& emitter, std::string_view carried = "");
/// The same after the forward transforms, which are in `values`.
Loaded LoadAfterForward(const RoundCode& code, Term term, codegen::Emitter& emitter);
/// The names of the load's NumbersBehind().
std::vector<std::string> NumberNames(const RoundCode& code, const Term& load);

/// The modes of a stored field at the mode `m`, which may lie beyond those of the state.
std::string StoredModes(const RoundContext& context, FieldRef field);
/// The element of a state copy at the mode `m`.
std::string StateElement(FieldRef field);
/// That of a forward transform which is kept for a later round.
std::string TemporaryElement(const RoundContext& context, Term forward);

/// The name of an array of values at the points, and its `Strides`, as two arguments.
std::string WithStrides(const RoundCode& code, const std::string& array);
/// Whether only the cell of its mean is read and written.
bool IsUniformField(const RoundContext& context, FieldRef field);

}  // namespace nablacl::spectral
