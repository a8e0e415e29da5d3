amble_module(test_support USES base PACKAGES zlib)
target_include_directories(amble_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(amble_test_support PUBLIC GTest::gmock GTest::gtest)
target_compile_options(amble_test_support PRIVATE -O0)
target_compile_definitions(amble_test_support PRIVATE
    AMBLE_BINARY="${PROJECT_BINARY_DIR}/amble")
