#include "spectral/runtime/ports.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace nablacl::spectral {
namespace {

struct Given {
  Port port;
  Strided array;
  std::string name;
};

std::vector<std::size_t> ExtentsOf(const Setup& setup, const Port& port) {
  std::vector<std::size_t> extents;
  for (int axis = 0; axis < setup.grid.Dimensions(); ++axis) extents.push_back(setup.grid.Points(axis));
  if (port.extent == Port::Extent::kHalfSpectrum) extents.front() = extents.front() / 2 + 1;
  if (port.extent == Port::Extent::kPoints) extents.back() = setup.communicator.SlabOf(extents.back()).count;
  return extents;
}

/// A whole buffer must hold just the array, so that one of another grid is not taken for it. No buffer is empty, so a
/// rank without points gives any.
void CheckWhole(const Setup& setup, const Port& port, const View& view, const std::string& name) {
  std::size_t count = 1;
  for (const std::size_t extent : ExtentsOf(setup, port)) count *= extent;
  if (view.type.bytes > 1 && (!view.type.IsNumeric() || view.type.lanes > (port.is_complex ? 2 : 1))) {
    throw InputError(fmt::format("{} is a buffer of {}, but it takes {} numbers; a View can pick them out", name,
                                 view.type.Name(), port.is_complex ? "complex" : "real"));
  }
  const std::size_t needed = count * setup.RealBytes() * (port.is_complex ? 2 : 1);
  if (view.buffer() == nullptr || needed == 0) return;
  const bool is_other_precision = view.type.bytes > 1 && view.type.LaneBytes() != setup.RealBytes();
  if (const std::size_t bytes = view.buffer.getInfo<CL_MEM_SIZE>(); bytes != needed && !is_other_precision) {
    throw InputError(fmt::format(
        "{} has {} bytes, but {} {}{} in {} precision take {}", name, bytes, count, port.is_complex ? "complex " : "",
        port.extent == Port::Extent::kPoints ? "points" : "modes", NameOf(setup.precision), needed));
  }
}

std::vector<Given> Resolve(const OpenclBackend& backend, const Setup& setup, std::span<const Port> ports,
                           const BufferList& list, std::string_view role) {
  if (list.Buffers().size() != ports.size())
    throw InputError(fmt::format("{} {} buffers are needed, not {}", ports.size(), role, list.Buffers().size()));
  std::vector<Given> given;
  for (std::size_t i = 0; i < ports.size(); ++i) {
    const std::string name = fmt::format("{} {}", role, i);
    View view(list.Buffers()[i], list.Layouts()[i].value_or(ArrayLayout()));
    view.type = list.Types()[i];
    if (!list.Layouts()[i]) CheckWhole(setup, ports[i], view, name);
    const Strided array(view, backend.Context()(), setup.precision, ports[i].is_complex, ExtentsOf(setup, ports[i]),
                        name);
    if (std::max({array.strides[0] * array.counts[0], array.strides[1], array.strides[2]}) > UINT32_MAX)
      throw InputError(name + " has a row or a stride of more than 2^32 reals");
    given.push_back({ports[i], array, name});
  }
  return given;
}

/// The last round writes every point after it has read that point, and no other. Modes are written in any order.
void CheckOverlaps(const std::vector<Given>& inputs, const std::vector<Given>& outputs) {
  const auto is_at_points = [](const Given& given) { return given.port.extent == Port::Extent::kPoints; };
  for (const Given& output : outputs) {
    if (!output.array.IsApart()) throw InputError(output.name + " has strides that put several numbers in one place");
    for (const Given* other = outputs.data(); other != &output; ++other) {
      if (output.array.Overlaps(other->array))
        throw InputError(fmt::format("{} overlaps {}", output.name, other->name));
    }
    for (const Given& input : inputs) {
      const bool is_in_place =
          input.array == output.array && is_at_points(input) && std::ranges::all_of(outputs, is_at_points);
      if (!is_in_place && output.array.Overlaps(input.array)) {
        throw InputError(fmt::format(
            "{} overlaps {}; they may share memory only as the same array at the points, with no output of modes",
            output.name, input.name));
      }
    }
  }
}

}  // namespace

BoundArrays::BoundArrays(const OpenclBackend& backend, const Setup& setup, int count, std::span<const Port> input_ports,
                         const BufferList& inputs, std::span<const Port> output_ports, const BufferList& outputs)
    : buffers(count), views(count) {
  const std::vector<Given> read = Resolve(backend, setup, input_ports, inputs, "input");
  const std::vector<Given> written = Resolve(backend, setup, output_ports, outputs, "output");
  members = written.front().array.counts[Strided::kMembers];
  for (const auto& [all, list] : {std::pair(&read, &inputs), {&written, &outputs}}) {
    for (std::size_t i = 0; i < all->size(); ++i) {
      const auto& [port, array, name] = (*all)[i];
      if (const std::size_t own = array.counts[Strided::kMembers]; own != members && (own != 1 || all == &written))
        throw InputError(fmt::format("{} has {} members, but output 0 has {}", name, own, members));
      const auto stride = [&](int axis) { return static_cast<std::uint32_t>(array.strides[axis]); };
      Bind(port, list->Buffers()[i], {array.offset, array.strides[Strided::kMembers], stride(0), stride(1), stride(2)});
    }
  }
  CheckOverlaps(read, written);
}

void BoundArrays::Bind(const Port& port, const cl::Buffer& buffer, ArrayView view) {
  for (int part = 0; part < port.Arrays(); ++part, ++view.offset) {
    buffers[port.array + part] = buffer;
    views[port.array + part] = view;
  }
}

}  // namespace nablacl::spectral
