find_package(GTest REQUIRED)
include(GoogleTest)

# Optimising test code doubles its build time and gains nothing.
amble_precompile(amble_test_headers support/test_headers.hpp OPTIONS -O0 LINKS GTest::gmock)

amble_add_subfolders()
