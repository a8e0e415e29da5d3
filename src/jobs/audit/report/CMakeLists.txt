amble_module(
    USES base base/markup formats/diff formats/dom formats/html engine/warc jobs/audit/checks
        jobs/audit/compare
    PACKAGES nlohmann_json)
amble_embed(${module} audit/body.html)
amble_embed_joined(${module} report.css
    shared/controls.css
    shared/charts.css
    shared/diff_table.css
    audit/frame.css
    audit/overview.css
    audit/findings.css
    audit/pages.css
    audit/structure.css
    audit/print.css)
amble_embed_joined(${module} report.js
    shared/elements.js
    shared/figures.js
    shared/routes.js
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
