#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "nablacl/expr/source_text.hpp"

namespace nablacl::run {

/// A run file's text as yaml-cpp needs it, and the way back to what the user typed. Lines count from 0, and offsets
/// and columns are in bytes of Plain(), as in yaml-cpp's marks.
class YamlText {
 public:
  /// `origin` names the text in messages. Throws SourceError at a tab in the indentation.
  YamlText(std::string typed, std::string origin);

  /// Each line ends in a line feed, and each kind of space is a plain one.
  const std::string& Plain() const { return plain_; }
  /// A part of Plain() with the user's own spaces and invisible characters inside it, which a file's name may hold.
  std::string Typed(std::size_t offset, std::size_t bytes) const;

  SourceText Place(int line, int offset, int column) const;
  /// Throws with the whole line and a caret.
  [[noreturn]] void Refuse(int line, int column, std::string_view cause) const;

 private:
  void RefuseTabs() const;

  std::string origin_;
  std::string plain_;
  std::map<std::size_t, std::string> typed_spaces_;  // by offset
  std::map<std::size_t, std::string> dropped_;       // by the offset of what follows
  std::vector<int> further_bytes_;                   // the offsets at which no character starts
};

}  // namespace nablacl::run
