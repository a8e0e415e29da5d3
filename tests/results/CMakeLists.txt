amble_tests(results RUNS_AMBLE USES browser_support replay search)
target_compile_definitions(results_tests PRIVATE
    AMBLE_READ_BACK="${PROJECT_SOURCE_DIR}/tests/warcio/read_back.js")
