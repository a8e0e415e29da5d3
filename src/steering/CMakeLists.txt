amble_module(steering USES exclusions schedule store PACKAGES cpp-httplib nlohmann_json)
