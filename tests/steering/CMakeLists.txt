amble_tests(steering RUNS_AMBLE USES steering)
