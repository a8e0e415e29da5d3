amble_module(
    USES base formats/dom formats/html formats/robots formats/sitemap formats/url engine/net
    PACKAGES icu-uc re2)

set(terms_file ${CMAKE_CURRENT_SOURCE_DIR}/schema/schema_org_terms.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${terms_file})
file(STRINGS ${terms_file} terms REGEX "^[^#]")
list(JOIN terms "\n" terms)
configure_file(schema/schema_org_terms.cpp.in schema_org_terms.cpp @ONLY)
target_sources(${module} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/schema_org_terms.cpp)
