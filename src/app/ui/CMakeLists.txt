amble_module(
    USES base base/markup base/process base/serve formats/document formats/dom formats/html
        formats/url engine/control engine/gate engine/remembered engine/settings engine/store
        results/crawl_report results/export results/gaps results/search jobs jobs/crawl jobs/watch
        jobs/watch/digest tools/why cluster/control cluster/pg cluster/schema app/demo
    PACKAGES icu-uc libcrypto nlohmann_json re2 tomlplusplus)
amble_embed(${module} ui/index.html ui/locked.html)
amble_embed_joined(${module} app.css
    shared/controls.css
    shared/charts.css
    shared/diff_table.css
    ui/frame.css
    ui/jobs.css
    ui/form.css
    ui/job.css
    ui/reading.css)
amble_embed_joined(${module} app.js
    shared/elements.js
    shared/figures.js
    shared/routes.js
    shared/diff_table.js
    shared/keys.js
    shared/theme.js
    ui/api.js
    ui/format.js
    ui/patch.js
    ui/parts.js
    ui/charts.js
    ui/jobs.js
    ui/fields.js
    ui/trials.js
    ui/form.js
    ui/plan.js
    ui/job.js
    ui/upkeep.js
    ui/overview.js
    ui/gaps.js
    ui/alerts.js
    ui/sites.js
    ui/workers.js
    ui/pages.js
    ui/stored_page.js
    ui/changes.js
    ui/search.js
    ui/conduct.js
    ui/exclusions.js
    ui/main.js)
# So that a change to a script or a style sheet recompiles only this.
set_source_files_properties(front_page.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
