amble_tests(RUNS_AMBLE)
target_link_libraries(${tests} PRIVATE amble::amble)
