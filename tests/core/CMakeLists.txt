nablacl_add_test(core SOURCES text_test.cpp)
