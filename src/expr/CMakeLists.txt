find_package(pegtl 3 REQUIRED)

nablacl_add_library(expr
  algebra.cpp builtins.cpp calculus.cpp chain_rule.cpp degree.cpp derivative.cpp describe.cpp emit.cpp evaluate.cpp
  expr.cpp free_space.cpp functions.cpp graph.cpp noise_spectrum.cpp nonlocal.cpp notation.cpp operands.cpp parity.cpp
  scope.cpp source_text.cpp spelling.cpp syntax.cpp)
target_include_directories(nablacl_expr SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(nablacl_expr PRIVATE XXH_INLINE_ALL)
target_link_libraries(nablacl_expr PUBLIC nablacl::core PRIVATE nablacl::backend fmt::fmt $<BUILD_INTERFACE:taocpp::pegtl>)
