amble_module(
    USES base/schedule formats/diff formats/document formats/dom formats/robots formats/sitemap
        engine/settings engine/store engine/warc results/export jobs/audit/checks jobs/watch
        jobs/watch/digest
    PACKAGES libarchive)
target_include_directories(${module} PUBLIC ${PROJECT_SOURCE_DIR}/fuzz)
