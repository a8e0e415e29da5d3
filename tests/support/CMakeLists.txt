amble_module(HEADERS amble_test_headers USES base PACKAGES zlib)
target_include_directories(${module} PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(${module} PUBLIC GTest::gmock GTest::gtest)
target_compile_definitions(${module} PRIVATE
    AMBLE_CHECKOUT="${PROJECT_SOURCE_DIR}"
    AMBLE_BINARY="${PROJECT_BINARY_DIR}/amble")
