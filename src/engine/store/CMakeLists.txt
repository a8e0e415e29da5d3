amble_module(
    USES base formats/html formats/robots engine/gate engine/net engine/settings engine/warc
    PACKAGES libzstd sqlite3)
amble_embed_migrations(${module})
