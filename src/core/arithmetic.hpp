#pragma once

#include <cstddef>

namespace nablacl {

constexpr std::size_t CeilDivide(std::size_t a, std::size_t b) { return (a + b - 1) / b; }
constexpr int RoundUp(int a, int multiple) { return (a + multiple - 1) / multiple * multiple; }

}  // namespace nablacl
