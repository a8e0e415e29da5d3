amble_tests(USES engine/render support/browser)
