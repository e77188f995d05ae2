target_sources(nablacl_spectral PRIVATE
  error_estimate.cpp initial_state.cpp integrator.cpp phi.cpp problem.cpp scheme.cpp simulation.cpp splitting.cpp
  stage_writer.cpp step_control.cpp summary.cpp system.cpp tuner.cpp)
