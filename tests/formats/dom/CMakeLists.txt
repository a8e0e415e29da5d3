amble_tests(USES formats/dom formats/html PACKAGES libarchive nlohmann_json)
