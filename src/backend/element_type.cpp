#include "nablacl/backend/element_type.hpp"

#include <fmt/core.h>

namespace nablacl {

std::string ElementType::Name() const {
  if (kind == Kind::kUnknown) return "an unknown type";
  if (kind == Kind::kStruct) return fmt::format("a struct of {} bytes", bytes);
  const std::size_t lane = LaneBytes();
  const char* floating = lane == 8 ? "double" : lane == 4 ? "float" : "half";
  const char* integer = lane == 8 ? "long" : lane == 4 ? "int" : lane == 2 ? "short" : "char";
  return fmt::format("{}{}{}", kind == Kind::kUnsigned ? "u" : "", kind == Kind::kFloating ? floating : integer,
                     lanes > 1 ? std::to_string(lanes) : "");
}

}  // namespace nablacl
