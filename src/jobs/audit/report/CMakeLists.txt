amble_module(
    USES base base/markup formats/diff formats/dom formats/html engine/warc jobs/audit/checks
        jobs/audit/compare
    PACKAGES nlohmann_json)
amble_embed(${module} audit/body.html)

set(css
    shared/controls.css
    shared/diff_table.css
    audit/frame.css
    audit/overview.css
    audit/findings.css
    audit/pages.css
    audit/structure.css
    audit/print.css)
set(js
    shared/elements.js
    shared/diff_table.js
    shared/keys.js
    shared/theme.js
    audit/data.js
    audit/parts.js
    audit/search.js
    audit/facets.js
    audit/charts.js
    audit/lab.js
    audit/overview.js
    audit/findings.js
    audit/columns.js
    audit/page_filter.js
    audit/pages.js
    audit/page_links.js
    audit/page_rendering.js
    audit/page.js
    audit/tree.js
    audit/structure.js
    audit/changes.js
    audit/checks.js
    audit/main.js)

# report.css and report.js are those files in that order, with a blank line between them.
file(CONFIGURE OUTPUT blank_line CONTENT "\n")
foreach(kind css js)
    list(TRANSFORM ${kind} PREPEND ${PROJECT_SOURCE_DIR}/web/)
    list(JOIN ${kind} ";blank_line;" parts)
    add_custom_command(OUTPUT report.${kind}
        COMMAND ${CMAKE_COMMAND} -E cat ${parts} > report.${kind} DEPENDS ${${kind}} VERBATIM)
    amble_embed(${module} ${CMAKE_CURRENT_BINARY_DIR}/report.${kind})
endforeach()
