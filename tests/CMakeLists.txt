find_package(GTest REQUIRED)
include(GoogleTest)

# Optimising test code doubles its build time and gains nothing.
amble_precompile(amble_test_headers support/test_headers.hpp OPTIONS -O0 LINKS GTest::gmock)

# The tests labelled "core" are those that `./dev sanitize` runs: all that do not start the program,
# and these folders. The demo runs each job once.
set(amble_core_test_folders app/demo engine/net)
add_custom_target(core_tests)

amble_add_subfolders()

add_test(NAME layout COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/layout_test.py)
