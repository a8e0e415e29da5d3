amble_tests(verify RUNS_AMBLE USES polite robots verify)
target_sources(verify_tests PRIVATE ../polite/simulation.cpp)
target_compile_definitions(verify_tests PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
