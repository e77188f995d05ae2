#pragma once

#include <boost/test/unit_test.hpp>
#include <initializer_list>
#include <string_view>

#include "nablacl/core/error.hpp"

namespace nablacl::test {

/// Checks that `action` throws an `Exception` whose message holds each of `parts`.
template <class Exception = InputError, class Action>
void CheckThrows(const Action& action, std::initializer_list<std::string_view> parts) {
  try {
    action();
    BOOST_ERROR("nothing was thrown; expected '" << *parts.begin() << "'");
  } catch (const Exception& error) {
    for (const std::string_view part : parts) {
      BOOST_CHECK_MESSAGE(std::string_view(error.what()).find(part) != std::string_view::npos,
                          "'" << part << "' is not in: " << error.what());
    }
  }
}

}  // namespace nablacl::test
