#pragma once

#include <map>
#include <string_view>
#include <utility>
#include <vector>

// A template is a file of OpenCL C under kernels/ that leaves some macros or lists to the generator. Its opening
// comment declares them, each with its meaning after two or more spaces:
//
//   // Builds on: codegen/numbers.cl
//   // Parameters:
//   //   RADIX        the inputs of a butterfly
//   //   LOAD(index)  an element of the input
//   // Optional, all or none:
//   //   IN_PIECES    given if the array lies in several buffers
//   //   PIECES       how many
//
// A template also has the parameters of those that it builds on; building on one does not include its text. An optional
// name that ends in * stands for any number of names that start so.
namespace nablacl::codegen {

/// The name in the head of a macro: LOAD in "LOAD(index)".
std::string_view NameIn(std::string_view head);

struct Parameter {
  std::string_view head;  ///< the name, with the arguments if it takes any
  std::string_view meaning;

  bool IsNamed(std::string_view name) const;
};

/// Parameters that are declared under one heading.
struct ParameterGroup {
  bool is_optional = false;
  std::vector<Parameter> members;
};

struct KernelTemplate {
  /// Reads the declarations, and throws an Error if one is malformed. Both strings must outlive the template.
  KernelTemplate(std::string_view file_path, std::string_view file_text);

  std::string_view path;  ///< under kernels/
  std::string_view text;
  std::vector<std::string_view> builds_on;
  std::vector<ParameterGroup> groups;
};

/// The templates of one layer and of the layers below it.
class TemplateSet {
 public:
  using File = std::pair<std::string_view, std::string_view>;  ///< a path and its text

  explicit TemplateSet(const std::vector<File>& files, const TemplateSet* below = nullptr);

  /// Throws an Error if there is none.
  const KernelTemplate& At(std::string_view path) const;
  /// The named templates and all that they build on, directly or not, each once.
  std::vector<const KernelTemplate*> WithBases(std::vector<std::string_view> paths) const;
  std::vector<const KernelTemplate*> All() const;

 private:
  std::map<std::string_view, KernelTemplate> templates_;
};

/// Those of kernels/codegen.
const TemplateSet& Templates();

}  // namespace nablacl::codegen
