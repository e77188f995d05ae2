#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "nablacl/core/grid.hpp"
#include "nablacl/expr/expr.hpp"
#include "nablacl/expr/source_text.hpp"

namespace nablacl {

namespace expr {
class Graph;
}

/// The names that expressions on one grid may use, and the way from text to an Expr. Text is UTF-8.
class Scope {
 public:
  /// Without a grid, only constant expressions can be written.
  explicit Scope(const Grid& grid = {}, std::size_t members = 1);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  const Grid& GetGrid() const;

  Expr X() const { return Coordinate(0); }
  Expr Y() const { return Coordinate(1); }
  Expr Z() const { return Coordinate(2); }
  Expr Coordinate(int axis) const;
  Expr Time() const;
  /// For the symbol of a Multiplier and for spectra.
  Expr Wavenumber(int axis) const;
  Expr K() const;

  /// A named number that reaches the kernels as an argument, so that changing it compiles nothing.
  Expr Parameter(const std::string& name, std::complex<double> value);
  /// The same with a value for each member of an ensemble.
  Expr ParameterOfMembers(const std::string& name, const std::vector<std::complex<double>>& values);
  /// Takes effect from the next step, in each simulation that has no value of its own. A real parameter stays real.
  void SetParameter(const std::string& name, std::complex<double> value);

  /// Gives `value` a name that Parse knows.
  Expr Define(const std::string& name, const Expr& value);

  /// Announces a name, so that texts may use each other in any order. `define` runs at the name's first use and
  /// must define it, through Define, Parameter or a field. A circle is an error. In a very long chain of names
  /// that wait for each other, `define` may be left by an exception from Parse, and then runs again.
  void Declare(const SourceText& name, std::function<void()> define);
  /// Runs the `define` of each declared name that is not yet defined, in the order of declaration.
  void DefineDeclared();

  /// Makes a function of your own a pointwise term, here and for Parse. `source` is OpenCL C that defines
  /// `real name(real, ...)` with `arity` arguments; `real` is float or double, as the precision says.
  using Function = std::function<Expr(const std::vector<Expr>&)>;
  Function DefineFunction(const std::string& name, int arity, const std::string& source);

  /// Throws SourceError, with the position and a caret.
  Expr Parse(const SourceText& source);
  Expr Parse(const std::string& text) { return Parse(SourceText{text}); }

  /// The same expression in this scope. Throws if it belongs to another scope.
  Expr Adopt(const Expr& value) const;

 protected:
  /// Throws unless `name` is an identifier that is neither built in nor defined.
  void CheckNewName(const std::string& name) const;

  /// Makes `member` a parameter that counts the members from `first` on, unless the user gives that name away.
  Expr CountMembers(std::size_t first);

 private:
  struct Declaration {
    SourceText name;
    std::function<void()> define;
  };

  Expr Lookup(const std::string& name);
  void DefineNow(const std::string& name);
  void DefineInnermost();
  Expr CallFunction(const std::string& name, const std::vector<Expr>& arguments) const;

  std::shared_ptr<expr::Graph> graph_;
  std::optional<Expr> member_number_;
  // Names are in their plain spelling.
  std::map<std::string, Expr> values_;
  std::map<std::string, Function> functions_;
  std::map<std::string, Declaration> declarations_;
  std::vector<std::string> declared_order_;
  std::vector<std::string> being_defined_;  // each waits for the next
};

}  // namespace nablacl
