amble_tests(robots USES robots PACKAGES libcrypto)
