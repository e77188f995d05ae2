nablacl_add_test(spectral SOURCES planning_test.cpp LIBRARIES nablacl::spectral)
