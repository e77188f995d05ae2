nablacl_add_test(io SOURCES files_test.cpp LIBRARIES nablacl::io)
