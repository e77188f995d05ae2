#pragma once

#include <initializer_list>
#include <type_traits>
#include <vector>

#include "nablacl/backend/buffer.hpp"

namespace nablacl {

/// Device buffers, given as `{a, b}`, `{first, last}` or a vector. It remembers the element type of each Buffer<T>, so
/// that the callee can check it. A plain cl::Buffer has none.
class BufferList {
 public:
  struct Item {
    template <class T>
    Item(const Buffer<T>& typed) : buffer(typed), type(ElementTypeOf<T>()) {}  // NOLINT(google-explicit-constructor)
    template <class Plain, std::enable_if_t<std::is_convertible_v<const Plain&, cl::Buffer>, int> = 0>
    Item(const Plain& plain) : buffer(plain) {}  // NOLINT(google-explicit-constructor)

    cl::Buffer buffer;
    ElementType type;
  };

  BufferList() = default;
  BufferList(std::initializer_list<Item> items) : BufferList(items.begin(), items.end()) {}
  template <class T>
  BufferList(const std::vector<T>& items)  // NOLINT(google-explicit-constructor)
      : BufferList(items.begin(), items.end()) {}
  template <class Iterator>
  BufferList(Iterator first, Iterator last) {
    for (; first != last; ++first) {
      const Item item(*first);
      buffers_.push_back(item.buffer);
      types_.push_back(item.type);
    }
  }

  const std::vector<cl::Buffer>& Buffers() const { return buffers_; }
  const std::vector<ElementType>& Types() const { return types_; }

 private:
  std::vector<cl::Buffer> buffers_;
  std::vector<ElementType> types_;
};

}  // namespace nablacl
