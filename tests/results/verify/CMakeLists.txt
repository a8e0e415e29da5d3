amble_tests(RUNS_AMBLE USES engine/gate engine/store engine/warc results/verify)
target_sources(${tests} PRIVATE ${PROJECT_SOURCE_DIR}/tests/engine/gate/simulation.cpp)
