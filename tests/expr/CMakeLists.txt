nablacl_add_test(expr SOURCES algebra_test.cpp describe_test.cpp parser_test.cpp LIBRARIES nablacl::expr)
