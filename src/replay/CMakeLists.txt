amble_module(replay USES corpus PACKAGES libarchive libcrypto libisal nlohmann_json)
