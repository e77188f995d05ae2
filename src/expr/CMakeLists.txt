find_package(pegtl 3 REQUIRED)

nablacl_add_library(expr
  analysis/chain_rule.cpp analysis/degree.cpp analysis/derivative.cpp analysis/matrix.cpp analysis/parity.cpp
  analysis/polynomial.cpp analysis/spelling_rules.cpp
  graph/algebra.cpp graph/chebyshev.cpp graph/evaluate.cpp graph/functions.cpp graph/graph.cpp graph/noise_spectrum.cpp graph/nonlocal.cpp
  graph/values.cpp
  language/builtins.cpp language/calculus.cpp language/describe.cpp language/expr.cpp language/free_space.cpp
  language/notation.cpp language/operands.cpp language/parameters.cpp language/scope.cpp language/source_text.cpp
  language/spelling.cpp language/syntax.cpp language/tensor.cpp language/walls.cpp)
target_include_directories(nablacl_expr SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(nablacl_expr PRIVATE XXH_INLINE_ALL)
target_link_libraries(nablacl_expr PUBLIC nablacl::core PRIVATE nablacl::backend fmt::fmt $<BUILD_INTERFACE:taocpp::pegtl>)
# The names of its grammar rules are those of other types in this library.
set_source_files_properties(language/syntax.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
