amble_tests(RUNS_AMBLE USES base/markup engine/net PACKAGES libcrypto libssl)
