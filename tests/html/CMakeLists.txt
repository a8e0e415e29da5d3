amble_tests(html USES html PACKAGES icu-uc)
