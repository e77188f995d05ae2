nablacl_add_test(spectral
  SOURCES basis/band_test.cpp schedule/schedule_test.cpp plan/pass_plan_test.cpp plan/planning_test.cpp
          plan/profiles_test.cpp emit/piece_code_test.cpp engines/round_program_test.cpp
  LIBRARIES nablacl::spectral)
