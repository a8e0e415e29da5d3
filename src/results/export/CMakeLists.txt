amble_module(
    USES base base/markup formats/document formats/dom formats/html formats/markdown
        formats/metadata formats/robots formats/sitemap formats/url engine/net engine/store
        engine/warc
    PACKAGES icu-uc libarchive libcrypto libisal nlohmann_json xlsxwriter)

# CLD2 has no pkg-config file.
find_library(CLD2_LIBRARY cld2 REQUIRED)
target_link_libraries(${module} PRIVATE ${CLD2_LIBRARY})
