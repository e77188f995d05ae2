#include "nablacl/spectral/operator_c.h"

#include <algorithm>
#include <set>

#include "c_api/calls.hpp"
#include "nablacl/spectral/spectral_operator.hpp"

using namespace nablacl;
using namespace nablacl::c_api;

struct nablacl_operator {
  SpectralOperator& Compiled() {
    if (!is_compiled) op.SetOutputs(outputs);
    is_compiled = true;
    return op;
  }

  View ViewOf(const nablacl_view& view) const {
    const int axes = op.GetGrid().Dimensions();
    ArrayLayout layout{.points = WithoutFinalZeros(view.points),
                       .ghosts = {view.ghosts, view.ghosts + axes},
                       .components = std::max<std::size_t>(view.components, 1),
                       .component = view.component,
                       .members = std::max<std::size_t>(view.members, 1),
                       .offset = view.offset};
    if (!WithoutFinalZeros(view.strides).empty()) layout.strides = {view.strides, view.strides + axes};
    if (view.member_stride > 0) layout.member_stride = view.member_stride;
    return {cl::Buffer(view.buffer, true), layout};
  }

  std::vector<View> ViewsOf(std::size_t count, const nablacl_view* views, std::string_view name) const {
    std::vector<View> all;
    for (std::size_t i = 0; i < count; ++i) all.push_back(ViewOf(NotNull(views, name)[i]));
    return all;
  }

  SpectralOperator op;
  std::vector<SpectralOperator::Output> outputs;
  std::set<std::string> parameters;
  bool is_compiled = false;
};

namespace {

ArrayKind KindOf(int kind, int others) {
  if ((kind & ~(NABLACL_COMPLEX | others)) != 0)
    throw InputError(fmt::format("`kind` {} combines flags that do not go together here", kind));
  return {.complex = (kind & NABLACL_COMPLEX) != 0, .modes = (kind & NABLACL_MODES) != 0};
}

}  // namespace

int nablacl_operator_create(cl_command_queue queue, const nablacl_grid* grid, nablacl_operator** op) {
  return Guard([&] {
    *NotNull(op, "op") = nullptr;
    const std::vector<std::size_t> points = WithoutFinalZeros(NotNull(grid, "grid")->points);
    std::vector<Basis> basis;
    for (std::size_t axis = 0; axis < points.size(); ++axis)
      basis.push_back(static_cast<Basis>(InRange(grid->basis[axis], NABLACL_COSINE, "basis")));
    const Grid box(points, {grid->length, grid->length + points.size()}, {grid->origin, grid->origin + points.size()},
                   basis);
    const OpenclBackend backend(cl::CommandQueue(NotNull(queue, "queue"), true));
    *op = new nablacl_operator{SpectralOperator(backend, box, {PrecisionOf(grid->precision)})};
  });
}

int nablacl_operator_add_input(nablacl_operator* op, const char* name, int kind) {
  return Guard([&] {
    SpectralOperator& scope = NotNull(op, "op")->op;
    NotNull(name, "name");
    if ((kind & NABLACL_KERNEL) != 0) {
      scope.KernelArray(name, KindOf(kind, NABLACL_KERNEL).complex);
    } else if ((kind & NABLACL_SYMBOL) != 0) {
      scope.SymbolInput(name, {KindOf(kind, NABLACL_SYMBOL | NABLACL_WHOLE).complex, (kind & NABLACL_WHOLE) != 0});
    } else if ((kind & NABLACL_VECTOR) != 0) {
      scope.VectorInput(name, KindOf(kind, NABLACL_MODES | NABLACL_VECTOR));
    } else {
      scope.Input(name, KindOf(kind, NABLACL_MODES));
    }
    op->is_compiled = false;
  });
}

int nablacl_operator_add_output(nablacl_operator* op, const char* expression, int kind) {
  return Guard([&] {
    const Expr value = NotNull(op, "op")->op.Parse(std::string(NotNull(expression, "expression")));
    const ArrayKind array = KindOf(kind, NABLACL_MODES | NABLACL_VECTOR);
    if (value.IsComplex() && !array.complex)
      throw InputError("the output is complex; say NABLACL_COMPLEX, or use re(), im() or abs()");
    op->outputs.push_back({value, array});
    op->is_compiled = false;
  });
}

int nablacl_operator_set_parameter(nablacl_operator* op, const char* name, double value) {
  return Guard([&] {
    if (NotNull(op, "op")->parameters.contains(NotNull(name, "name"))) return op->op.SetParameter(name, value);
    op->op.Parameter(name, value);
    op->parameters.insert(name);
  });
}

int nablacl_operator_set_kernel(nablacl_operator* op, const char* name, const nablacl_view* values,
                                const size_t* centre) {
  return Guard([&] {
    const int axes = centre != nullptr ? NotNull(op, "op")->op.GetGrid().Dimensions() : 0;
    NotNull(op, "op")->Compiled().SetKernel(NotNull(name, "name"), op->ViewOf(*NotNull(values, "values")),
                                            {centre, centre + axes});
  });
}

int nablacl_operator_apply(nablacl_operator* op, size_t input_count, const nablacl_view* inputs, size_t output_count,
                           const nablacl_view* outputs) {
  return Guard([&] {
    NotNull(op, "op")->Compiled().Apply(op->ViewsOf(input_count, inputs, "inputs"),
                                        op->ViewsOf(output_count, outputs, "outputs"));
  });
}

void nablacl_operator_destroy(nablacl_operator* op) { delete op; }
