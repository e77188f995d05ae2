find_package(FFTW REQUIRED)

nablacl_add_test(spectral SOURCES operator_test.cpp planning_test.cpp LIBRARIES nablacl::spectral FFTW::Double)
