# A user's project, which .ci/package copies out of the checkout and builds each way that nablacl can be got.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

if(GIT_URL)
  include(FetchContent)
  set(NABLACL_BACKEND_ONLY ON)
  FetchContent_Declare(nablacl GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(nablacl)
else()
  find_package(nablacl 0.1 REQUIRED ${COMPONENTS})
endif()

add_executable(consumer first_program.cpp)
target_link_libraries(consumer PRIVATE nablacl::backend)

if(NOT GIT_URL AND NOT COMPONENTS)
  list(TRANSFORM nablacl_LIBRARY_NAMES PREPEND nablacl:: OUTPUT_VARIABLE all_libraries)
  target_link_libraries(consumer PRIVATE ${all_libraries})
endif()
