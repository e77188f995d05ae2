#include <atomic>
#include <chrono>
#include <exception>

#include "binding.hpp"
#include "nablacl/run/check.hpp"
#include "nablacl/run/run.hpp"

namespace nablacl::python {
namespace {

/// Calls into Python during a run. An exception there, such as that of Ctrl-C, stops the run as a signal would: after
/// a checkpoint.
class RunCallbacks {
 public:
  template <class Action>
  void Call(const Action& action) {
    const nb::gil_scoped_acquire lock;
    if (!lock) return;
    try {
      action();
    } catch (const nb::python_error&) {
      if (!has_failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  Request Poll() {
    // Taking the interpreter's lock for every step would slow a small run.
    if (const auto now = std::chrono::steady_clock::now(); now - polled_at_ > std::chrono::milliseconds(100)) {
      polled_at_ = now;
      Call([] {
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
      });
    }
    return has_failed_ ? Request::kStop : Request::kNone;
  }

  void ThrowIfFailed() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;
  std::chrono::steady_clock::time_point polled_at_;
};

RunResult RunFromPython(const Settings& settings, const std::string& output, bool restart, bool allow_changes,
                        const Communicator& ranks, const nb::callable& log, const nb::callable& progress) {
  RunCallbacks callbacks;
  const auto run = [&] {
    const DeviceCall call;
    return Run(settings, {.output = output,
                          .restart = restart,
                          .log = [&](std::string_view line) { callbacks.Call([&] { log(line); }); },
                          .progress = [&](const Progress& now) { callbacks.Call([&] { progress(now.time); }); },
                          .poll = [&] { return callbacks.Poll(); },
                          .communicator = ranks,
                          .allow_changes = allow_changes});
  };
  RunResult result = run();
  callbacks.ThrowIfFailed();
  return result;
}

}  // namespace

void BindRuns(nb::module_& module) {
  using Overrides = const std::vector<std::string>&;
  nb::class_<Settings>(module, "Settings")
      .def_static("load", [](const std::string& file, Overrides overrides) { return LoadSettings(file, overrides); })
      .def_static("parse", [](const std::string& text, const std::string& file,
                              Overrides overrides) { return ParseSettings(text, file, overrides); })
      .def_ro("precision", &Settings::precision)
      .def_prop_ro("end", &Settings::End)
      .def_prop_ro("members", [](const Settings& self) { return self.Turn().count; })
      .def(
          "shell_width",
          [](const Settings& self, std::optional<int> axis) {
            return axis ? self.grid.Fundamental(*axis) : self.grid.ShellWidth();
          },
          nb::arg("axis").none())
      .def_prop_ro("points",
                   [](const Settings& self) {
                     std::vector<std::size_t> points(self.grid.Dimensions());
                     for (int axis = 0; axis < self.grid.Dimensions(); ++axis) points[axis] = self.grid.Points(axis);
                     return points;
                   })
      .def("coordinates", [](const Settings& self, int axis) {
        std::vector<double> places(self.grid.Points(axis));
        for (std::size_t index = 0; index < places.size(); ++index) places[index] = self.grid.Coordinate(axis, index);
        return ToNumpy(std::move(places));
      });

  nb::class_<RunResult>(module, "RunResult")
      .def_prop_ro("folder", [](const RunResult& self) { return self.folder.native(); })
      .def_prop_ro("finished", [](const RunResult& self) { return self.ending == RunResult::Ending::kFinished; })
      .def_prop_ro("time", [](const RunResult& self) { return self.progress.time; })
      .def_prop_ro("steps", [](const RunResult& self) { return self.progress.step; })
      .def_ro("stopped_members", &RunResult::stopped_members);

  module.def("diagnostics", [](const std::string& folder) {
    io::Table table = RunResult{.folder = folder}.Diagnostics();
    std::vector<std::pair<std::string, Numbers>> columns;
    columns.reserve(table.names.size());
    for (std::size_t index = 0; index < table.names.size(); ++index)
      columns.emplace_back(table.names[index], ToNumpy(std::move(table.columns[index])));
    return columns;
  });
  module.def("run", RunFromPython);
  module.def("check", [](const Settings& settings) { return Check(settings).text; }, OnDevice());
}

}  // namespace nablacl::python
