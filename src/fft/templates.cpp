#include "fft/templates.hpp"

namespace nablacl::fft {

const codegen::TemplateSet& Templates() {
  static const codegen::TemplateSet templates({
#include "kernels/fft.inc"
  });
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
  // Some drivers print their warnings, on which a user cannot act. The tests compile with warnings as errors.
  return backend.CompileSource(FillTemplate(path, macros), CompileOption().AddFlags("-w"), std::string(path));
}

}  // namespace nablacl::fft
