amble_module(
    USES base/schedule formats/diff formats/dom formats/robots formats/sitemap engine/settings
        engine/store engine/warc results/export jobs/audit/checks)
target_include_directories(${module} PUBLIC ${PROJECT_SOURCE_DIR}/fuzz)
