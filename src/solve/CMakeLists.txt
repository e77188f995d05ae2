target_sources(nablacl_spectral PRIVATE
  initial_state.cpp integrator.cpp phi.cpp problem.cpp scheme.cpp simulation.cpp splitting.cpp step_control.cpp
  summary.cpp system.cpp)
