amble_tests(USES formats/html PACKAGES icu-uc)
