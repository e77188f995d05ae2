target_sources(nablacl_spectral PRIVATE
  simulation.cpp summary.cpp
  control/blow_up.cpp control/error_measure.cpp control/integrator.cpp control/step_bounds.cpp control/step_control.cpp
  control/step_plan.cpp control/time_dependence.cpp control/tuner.cpp control/velocity.cpp control/wall_solver.cpp
  linear/block_algebra.cpp linear/linear_operator.cpp linear/linear_rates.cpp linear/linearization.cpp linear/phi.cpp
  linear/wall_solve.cpp
  model/assignment.cpp model/cheapest_form.cpp model/coupled_blocks.cpp model/cut_survey.cpp model/given_terms.cpp
  model/hidden_linear_terms.cpp model/minimal_polynomial.cpp model/symmetric_tensors.cpp
  model/norms.cpp model/pointwise_divergence.cpp model/problem.cpp
  model/rounding.cpp model/scaled_reductions.cpp model/solenoidal.cpp model/system.cpp model/vanishing.cpp
  model/wall_conditions.cpp model/wall_system.cpp model/watch.cpp
  steppers/error_estimate.cpp steppers/four_stages.cpp steppers/imex.cpp steppers/scheme.cpp steppers/splitting.cpp
  steppers/stage_writer.cpp steppers/steppers.cpp)
