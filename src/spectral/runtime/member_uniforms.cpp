#include "spectral/runtime/member_uniforms.hpp"

#include <algorithm>

#include "backend/reals.hpp"
#include "spectral/runtime/device_arrays.hpp"

namespace nablacl::spectral {
namespace {

std::span<char> FlagsOf(std::vector<char>& flags, Slab members) {
  return std::span(flags).subspan(members.first, members.count);
}

}  // namespace

MemberUniforms::MemberUniforms(const OpenclBackend& backend, const Setup& setup, const KernelArguments& arguments,
                               const expr::Values& values)
    : backend_(backend),
      precision_(setup.precision),
      values_(&values),
      terms_(std::from_range, std::span(arguments.uniforms).subspan(arguments.common_uniforms)),
      evaluate_(terms_, values),
      all_parameters_(arguments.uniforms, values),
      own_parameters_(terms_, values),
      has_run_(setup.members),
      has_row_(setup.members),
      memory_(AllocateZeros(backend, "parameters of members",
                            (setup.MemberRoom() * terms_.size() + 1) * setup.RealBytes())) {}

bool MemberUniforms::IsOutdated(Slab members) {
  if (all_parameters_.HasChanged()) std::ranges::fill(has_run_, 0);
  return std::ranges::contains(FlagsOf(has_run_, members), 0);
}

void MemberUniforms::Set(Slab members) {
  std::ranges::fill(FlagsOf(has_run_, members), 1);
  if (own_parameters_.HasChanged()) std::ranges::fill(has_row_, 0);
  if (terms_.empty() || !std::ranges::contains(FlagsOf(has_row_, members), 0)) return;
  std::vector<double> rows;
  values_->ForMembers(members.first, members.count, [&](std::size_t) { rows.append_range(evaluate_()); });
  WriteReals(backend_, precision_, memory_, rows, members.first * terms_.size());
  std::ranges::fill(FlagsOf(has_row_, members), 1);
}

}  // namespace nablacl::spectral
