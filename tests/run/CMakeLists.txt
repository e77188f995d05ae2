nablacl_add_test(run SOURCES run_test.cpp settings_test.cpp LIBRARIES nablacl::run)
