amble_tests(about RUNS_AMBLE USES about)
target_compile_definitions(about_tests PRIVATE EXAMPLES_FOLDER="${PROJECT_SOURCE_DIR}/examples")
