amble_module(
    USES base formats/url engine/page engine/render jobs/audit/checks
    PACKAGES nlohmann_json)

# ./dev fetches axe-core. Without it an empty file is built in.
file(GLOB axe CONFIGURE_DEPENDS axe/node_modules/axe-core/axe.min.js)
if(NOT axe)
    message(WARNING "axe-core is missing, so audits will not measure accessibility. To have it, "
        "run `npm ci` in ${CMAKE_CURRENT_SOURCE_DIR}/axe.")
    set(axe ${CMAKE_CURRENT_BINARY_DIR}/axe.min.js)
    file(CONFIGURE OUTPUT ${axe} CONTENT "")
endif()

file(GLOB scripts CONFIGURE_DEPENDS *.js)
amble_embed(${module} ${scripts} ${axe})
