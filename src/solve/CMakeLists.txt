target_sources(nablacl_spectral PRIVATE
  blow_up.cpp cut_survey.cpp error_estimate.cpp error_measure.cpp given_terms.cpp integrator.cpp linear_rates.cpp
  linearization.cpp norms.cpp phi.cpp problem.cpp rounding.cpp scaled_reductions.cpp scheme.cpp simulation.cpp
  solenoidal.cpp splitting.cpp stage_writer.cpp step_bounds.cpp step_control.cpp step_plan.cpp summary.cpp system.cpp
  time_dependence.cpp tuner.cpp vanishing.cpp velocity.cpp watch.cpp)
