foreach(example poisson navier_stokes_2d navier_stokes_3d gross_pitaevskii self_gravity)
  nablacl_add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE nablacl::spectral)
endforeach()

if(TARGET nablacl_mpi)
  nablacl_add_executable(many_devices many_devices.cpp)
  target_link_libraries(many_devices PRIVATE nablacl::spectral nablacl::mpi)
endif()
