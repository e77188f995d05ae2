nablacl_find_dependency(fmt 9)
nablacl_find_dependency(HDF5 1.10.7 COMPONENTS C HL)
nablacl_find_dependency(PNG)
nablacl_find_dependency(ZLIB)
# Debian's CMake package for libzip refers to programs that its -dev package does not install.
find_library(ZIP_LIBRARY zip REQUIRED)
find_library(LZF_LIBRARY lzf REQUIRED)
find_path(STB_INCLUDE_DIR stb/stb_easy_font.h REQUIRED)

nablacl_add_library(io
  array_file.cpp canvas.cpp checkpoint.cpp conventions.cpp files.cpp hdf5.cpp hdf5_arrays.cpp hdf5_storage.cpp
  axes.cpp film.cpp header.cpp journal.cpp netcdf3.cpp netcdf3_reader.cpp numpy.cpp picture.cpp plot.cpp series.cpp
  snapshot.cpp table.cpp well.cpp xdmf.cpp)
target_compile_features(nablacl_io PUBLIC cxx_std_20)
target_compile_definitions(nablacl_io PRIVATE XXH_INLINE_ALL NABLACL_VERSION="${PROJECT_VERSION}")
target_include_directories(nablacl_io SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${STB_INCLUDE_DIR})
target_link_libraries(nablacl_io
  PUBLIC nablacl::core PRIVATE fmt::fmt hdf5::hdf5_hl hdf5::hdf5 PNG::PNG ZLIB::ZLIB ${ZIP_LIBRARY} ${LZF_LIBRARY})
