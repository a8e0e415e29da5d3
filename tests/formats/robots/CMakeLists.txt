amble_tests(USES base/markup formats/robots)
