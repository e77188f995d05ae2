#include "fft/templates.hpp"

#include "backend/reals.hpp"

namespace nablacl::fft {

const codegen::TemplateSet& Templates() {
  static const codegen::TemplateSet templates(
      {
#include "kernels/fft.inc"
      },
      &line::Templates());
  return templates;
}

std::string FillTemplate(std::string_view path, const std::vector<codegen::Macro>& macros) {
  codegen::ProgramSource source(Templates());
  source.Define(macros);
  source.Include({path});
  return source.Text();
}

Program CompileTemplate(const OpenclBackend& backend, std::string_view path,
                        const std::vector<codegen::Macro>& macros) {
  return CompileGenerated(backend, FillTemplate(path, macros), std::string(path));
}

Program CompileGenerated(const OpenclBackend& backend, const std::string& source, const std::string& name) {
  // Some drivers print their warnings, on which a user cannot act. The tests compile with warnings as errors.
  return backend.CompileSource(source, CompileOption().AddFlags("-w"), name);
}

DeviceMemory UploadTables(const OpenclBackend& backend, const line::LineSource& source, Precision precision) {
  const std::span reals(reinterpret_cast<const double*>(source.Tables().data()), 2 * source.Tables().size());
  return UploadReals(OnPlanningQueue(backend), precision, "fft tables", reals);
}

}  // namespace nablacl::fft
