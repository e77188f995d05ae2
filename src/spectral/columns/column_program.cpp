#include "spectral/columns/column_program.hpp"

#include "expr/graph/algebra.hpp"
#include "expr/graph/chebyshev.hpp"

namespace nablacl::spectral {

using expr::kI;

Term ColumnWriter::Variable(int number) const {
  return graph_.Intern({.op = Op::kColumnVariable, .tag = number, .uses = expr::kUsesModes});
}

void ColumnWriter::Sweep(ColumnSweep::Way way, const std::function<void()>& body) {
  sweeps_.emplace_back();
  for (bool is_settled = false; !is_settled;) {
    const std::size_t known = variables_.size();
    sweeps_.back() = {way};
    left_here_.clear();
    body();
    is_settled = variables_.size() == known;
  }
  std::map<int, Term> cells;
  for (const auto& [place, value] : left_here_) {
    Term& cell = cells.try_emplace(own_fields_[place / 2], graph_.Constant(0)).first->second;
    cell = cell + (place % 2 == 1 ? kI : 1.0) * value;
  }
  for (const auto& [field, value] : cells) Store({FieldRef::kColumns, field}, value);
}

Term ColumnWriter::Last(const std::string& name) const {
  const auto part = [&](bool is_imaginary) {
    const auto found = variables_.find({name, is_imaginary});
    return found == variables_.end() ? graph_.Constant(0) : Variable(found->second);
  };
  return part(false) + kI * part(true);
}

void ColumnWriter::Set(const std::string& name, const Term& value) {
  for (const auto& [is_imaginary, part] : {std::pair(false, Re(value)), {true, Im(value)}}) {
    if (part.Is(0.0) && !variables_.contains({name, is_imaginary})) continue;
    const int number = variables_.try_emplace({name, is_imaginary}, variables_.size() + 1).first->second;
    sweeps_.back().variables.emplace_back(Variable(number), part);
  }
}

void ColumnWriter::Push(const std::string& name, const Term& value) {
  Set(name + "'", Last(name));
  Set(name, value);
}

// dₙ = dₙ₊₂ + 2 (n + 1) cₙ₊₁
Term ColumnWriter::Derivative(const std::string& name, const Term& value) {
  const Term derivative = BeforeLast("d " + name) + 2.0 * (N() + 1.0) * Last("under d " + name);
  Push("d " + name, derivative);
  Set("under d " + name, value);
  return Scale() * derivative;
}

void ColumnWriter::Leave(const std::string& name, const Term& value) {
  for (const auto& [is_imaginary, part] : {std::pair(false, Re(value)), {true, Im(value)}}) {
    if (part.Is(0.0)) continue;
    const int place = left_.try_emplace({name, is_imaginary}, left_.size()).first->second;
    if (place / 2 == std::ssize(own_fields_)) own_fields_.push_back(fields_++);
    left_here_[place] = part;
  }
}

Term ColumnWriter::Fetch(const std::string& name) const {
  const auto part = [&](bool is_imaginary) {
    const auto found = left_.find({name, is_imaginary});
    if (found == left_.end()) return graph_.Constant(0);
    const Term cell = Modes(graph_, {FieldRef::kColumns, own_fields_[found->second / 2]});
    return found->second % 2 == 1 ? Im(cell) : Re(cell);
  };
  return part(false) + kI * part(true);
}

Term ColumnWriter::Scale() const { return -2.0 / LengthOf(graph_, graph_.grid.Dimensions() - 1); }

}  // namespace nablacl::spectral
