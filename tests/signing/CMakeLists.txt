amble_tests(signing RUNS_AMBLE USES signing PACKAGES libcrypto)
