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
  initial/array_axes.cpp initial/field_arrays.cpp initial/field_file.cpp initial/member_pick.cpp
  analysis/analysis.cpp analysis/contraction.cpp analysis/histograms.cpp analysis/probes.cpp analysis/weights.cpp
  analysis/workbench.cpp
  loop/changes.cpp loop/check.cpp loop/one_run.cpp loop/restart.cpp loop/rewind.cpp loop/run.cpp loop/turns.cpp
  output/analysis_output.cpp output/downloader.cpp output/join_turns.cpp output/later_output.cpp
  output/picture_output.cpp output/recorder.cpp output/series_output.cpp output/sketch.cpp output/snapshot_output.cpp
  output/summaries.cpp output/time_average.cpp output/writer.cpp
  settings/ensemble_settings.cpp settings/identity.cpp settings/output_settings.cpp settings/section.cpp settings/settings.cpp
  settings/yaml_parser.cpp settings/yaml_text.cpp settings/yaml_tree.cpp)
target_link_libraries(nablacl_run PUBLIC nablacl::io nablacl::spectral PRIVATE fmt::fmt Threads::Threads ${yaml})
target_include_directories(nablacl_run SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(nablacl_run PRIVATE XXH_INLINE_ALL)
nablacl_embed_kernels(nablacl_run run/analysis.cl)
