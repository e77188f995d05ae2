#pragma once

#include <initializer_list>
#include <optional>
#include <type_traits>
#include <vector>

#include "nablacl/backend/view.hpp"

namespace nablacl {

/// Device buffers or views, given as `{a, b}`, `{first, last}` or a vector. It remembers the type of each Buffer<T>, so
/// that the callee can check it. A plain cl::Buffer has none.
class BufferList {
 public:
  struct Item {
    template <class T>
    Item(const Buffer<T>& typed) : buffer(typed), type(ElementTypeOf<T>()) {}  // NOLINT(google-explicit-constructor)
    template <class Plain, std::enable_if_t<std::is_convertible_v<const Plain&, cl::Buffer>, int> = 0>
    Item(const Plain& plain) : buffer(plain) {}  // NOLINT(google-explicit-constructor)
    Item(const View& view)                       // NOLINT(google-explicit-constructor)
        : buffer(view.buffer), type(view.type), layout(view.layout) {}

    cl::Buffer buffer;
    ElementType type;
    std::optional<ArrayLayout> layout;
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
      layouts_.push_back(item.layout);
    }
  }

  const std::vector<cl::Buffer>& Buffers() const { return buffers_; }
  const std::vector<ElementType>& Types() const { return types_; }
  /// Empty for a whole buffer.
  const std::vector<std::optional<ArrayLayout>>& Layouts() const { return layouts_; }

 private:
  std::vector<cl::Buffer> buffers_;
  std::vector<ElementType> types_;
  std::vector<std::optional<ArrayLayout>> layouts_;
};

}  // namespace nablacl
