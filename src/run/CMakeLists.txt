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
  folder.cpp gather.cpp model.cpp modes.cpp schedule.cpp
  initial/array_axes.cpp initial/field_arrays.cpp initial/field_file.cpp
  loop/changes.cpp loop/check.cpp loop/restart.cpp loop/rewind.cpp loop/run.cpp
  output/downloader.cpp output/later_output.cpp output/recorder.cpp output/sketch.cpp output/writer.cpp
  settings/identity.cpp settings/output_settings.cpp settings/section.cpp settings/settings.cpp
  settings/yaml_parser.cpp settings/yaml_text.cpp settings/yaml_tree.cpp)
target_link_libraries(nablacl_run PUBLIC nablacl::io nablacl::spectral PRIVATE fmt::fmt Threads::Threads ${yaml})
