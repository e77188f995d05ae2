#define BOOST_TEST_MODULE nablacl
#include <boost/test/unit_test.hpp>
