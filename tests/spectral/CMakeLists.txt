nablacl_add_test(spectral SOURCES piece_code_test.cpp planning_test.cpp profiles_test.cpp LIBRARIES nablacl::spectral)
