#pragma once

#include <string>
#include <vector>

#include "line/line_source.hpp"
#include "spectral/emit/piece_code.hpp"
#include "spectral/plan/pieces.hpp"
#include "spectral/plan/setup.hpp"

namespace nablacl::spectral {

using codegen::Macro;

/// Those of kernels/spectral and of the layers below.
const codegen::TemplateSet& Templates();

/// A program that works on the modes of a grid.
class KernelSource : public line::LineSource {
 public:
  /// Starts with the number types and the places of modes.
  explicit KernelSource(const Setup& setup);

  const Setup& GetSetup() const { return setup_; }

  /// For the user's own code, whose names may be those of our arrays.
  void AppendVerbatim(std::string_view code);
  /// Makes all code reach an array through its pieces, if it has several. Each holds a part for each of `ranks`.
  void NotePieces(const std::string& name, const std::string& type, const Pieces& pieces, std::size_t ranks = 1);
  /// As a `Band` of kernels/spectral/modes.cl.
  std::string BandCode(const Band& band) { return BandCode(band, setup_.ModeLayout(band)); }
  std::string BandCode(const Band& band, const Layout& layout);
  std::string RealCode(double value) const;

  std::string Text() const override;

 private:
  const Setup& setup_;
  std::size_t type_sections_ = 0;  // the first ones, which define the types
  std::vector<std::size_t> verbatim_sections_;
  std::vector<CutArray> cut_arrays_;
};

}  // namespace nablacl::spectral
