nablacl_find_dependency(fmt 9)
nablacl_find_dependency(Threads)
nablacl_find_dependency(yaml-cpp 0.7)
# The target got its namespace in 0.8.
if(TARGET yaml-cpp::yaml-cpp)
  set(yaml yaml-cpp::yaml-cpp)
else()
  set(yaml yaml-cpp)
endif()

nablacl_add_library(run
  array_axes.cpp changes.cpp check.cpp downloader.cpp field_arrays.cpp field_file.cpp folder.cpp gather.cpp identity.cpp
  later_output.cpp model.cpp modes.cpp output_settings.cpp recorder.cpp restart.cpp rewind.cpp run.cpp schedule.cpp
  section.cpp settings.cpp sketch.cpp writer.cpp yaml_parser.cpp yaml_text.cpp yaml_tree.cpp)
target_link_libraries(nablacl_run PUBLIC nablacl::io nablacl::spectral PRIVATE fmt::fmt Threads::Threads ${yaml})
