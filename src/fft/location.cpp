#include "fft/location.hpp"

#include "backend/query.hpp"

namespace nablacl::fft {

using detail::Query;

Span SpanOf(const Location& location, std::size_t bytes) {
  const auto parent = Query<cl_mem>(clGetMemObjectInfo, location.memory, CL_MEM_ASSOCIATED_MEMOBJECT);
  const std::size_t begin =
      location.offset + (parent ? Query<std::size_t>(clGetMemObjectInfo, location.memory, CL_MEM_OFFSET) : 0);
  return {parent ? parent : location.memory, begin, begin + bytes};
}

}  // namespace nablacl::fft
