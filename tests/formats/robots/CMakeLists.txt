amble_tests(USES formats/robots PACKAGES libcrypto)
