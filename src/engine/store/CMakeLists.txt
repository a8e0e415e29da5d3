amble_module(
    USES base formats/html formats/robots formats/url engine/gate engine/net engine/settings
        engine/warc
    PACKAGES icu-uc libzstd sqlite3)
amble_embed_migrations(${module})
