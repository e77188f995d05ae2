#pragma once

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "io/scratch_folder.hpp"
#include "nablacl/run/check.hpp"
#include "nablacl/run/run.hpp"
#include "support/check_throws.hpp"

namespace nablacl::test {

using Overrides = std::vector<std::string>;

/// Runs the text of a run file, and keeps what the user would see.
struct TypedRun {
  explicit TypedRun(const std::string& text, const Overrides& overrides = {}) {
    const ScratchFolder scratch;
    const auto keep = [&](std::string_view line) { log += std::string(line) + '\n'; };
    rows = Run(ParseSettings(text, "typed.yaml", overrides), {.output = scratch.folder / "run", .log = keep})
               .Diagnostics();
  }

  double operator[](const std::string& column) const { return rows.Column(column).back(); }
  bool Says(const std::string& words) const { return log.find(words) != std::string::npos; }

  /// The last row's values, to a relative tolerance, or to an absolute one for 0.
  void Check(double tolerance, const std::map<std::string, double>& truths) const {
    for (const auto& [column, truth] : truths) {
      const double error = std::abs((*this)[column] - truth) / (truth == 0 ? 1 : std::abs(truth));
      BOOST_CHECK_MESSAGE(error <= tolerance,
                          column << " is " << (*this)[column] << ", not " << truth << ": " << error);
    }
  }

  std::string log;
  io::Table rows;
};

/// What `nablacl check` prints.
inline std::string Checked(const std::string& text, const Overrides& overrides = {}) {
  return Check(ParseSettings(text, "typed.yaml", overrides)).text;
}

inline void CheckSays(const std::string& text, const std::string& words) {
  BOOST_CHECK_MESSAGE(text.find(words) != std::string::npos, "'" << words << "' is not in:\n" << text);
}

}  // namespace nablacl::test
