#pragma once

#include <stdexcept>

namespace nablacl {

/// The base of every exception that the library throws. `what()` names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The request is at fault, not the machine or the library. The command line exits with status 2 on it.
class InputError : public Error {
 public:
  using Error::Error;
};

}  // namespace nablacl
