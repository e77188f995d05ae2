#include <unistd.h>

#include "binding.hpp"
#include "nablacl/backend/opencl_backend.hpp"
#include "nablacl/parallel/communicator.hpp"

namespace nablacl::python {
namespace {

void LogRemark(std::string_view line) {
  if (const nb::gil_scoped_acquire lock; lock)
    nb::module_::import_("logging").attr("getLogger")("nablacl").attr("warning")(line);
}

}  // namespace

DeviceCall::DeviceCall() {
  static const pid_t kFirstUser = getpid();
  if (getpid() != kFirstUser) {
    throw Error(
        "this process was forked after its parent had used OpenCL, which does not survive that; start workers with "
        "multiprocessing.get_context('spawn'), or run an ensemble");
  }
}

void BindDevices(nb::module_& module) {
  nb::enum_<Precision>(module, "Precision").value("single", Precision::kSingle).value("double", Precision::kDouble);

  nb::class_<Communicator>(module, "Communicator")
      .def(nb::init())
      .def_prop_ro("rank", &Communicator::Rank)
      .def_prop_ro("rank_on_node", [](const Communicator& self) { return self.Info().rank_on_node; });

  nb::class_<OpenclBackend>(module, "Backend")
      .def_static(
          "open",
          [](const std::string& device, Precision precision, int rank_on_node) {
            return OpenclBackend(device, {.log = LogRemark, .rank_on_node = rank_on_node, .precision = precision});
          },
          OnDevice())
      .def_static(
          "on_queue",
          [](std::uintptr_t queue) { return OpenclBackend(Retained<cl::CommandQueue>(queue), {.log = LogRemark}); },
          OnDevice())
      .def(
          "follow",
          [](const OpenclBackend& self, const std::vector<std::uintptr_t>& events) {
            for (const std::uintptr_t handle : events) {
              const auto event = Retained<cl::Event>(handle);
              if (event.getInfo<CL_EVENT_COMMAND_QUEUE>()() != self.Queue()()) self.WaitFor(event);
            }
          },
          OnDevice(), "Holds the queue back until those events have finished.");

  module.def(
      "devices",
      [] {
        std::vector<std::string> lines;
        for (const DeviceInfo& device : ListDevices()) lines.push_back(device.Summary());
        return lines;
      },
      OnDevice());
}

}  // namespace nablacl::python
