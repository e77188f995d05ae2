find_package(FFTW REQUIRED)

nablacl_add_test(fft SOURCES conformance.cpp oracle.cpp random_test.cpp LIBRARIES nablacl::fft FFTW::Double fmt::fmt)
