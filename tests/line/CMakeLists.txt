find_package(FFTW REQUIRED)
nablacl_add_test(line SOURCES transform_test.cpp LIBRARIES nablacl::line FFTW::Double fmt::fmt)
