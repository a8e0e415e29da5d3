-- Parts of sites that have cost requests and brought nothing new.
CREATE TABLE traps (
    key INTEGER PRIMARY KEY,        -- XXH3 of the kind and the pattern
    site INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    pattern TEXT NOT NULL,
    example TEXT NOT NULL,
    strikes INTEGER NOT NULL,
    shapes TEXT NOT NULL            -- of the URLs that brought nothing new, a line each
);

-- Origins that proved to be other names for a site that is crawled already.
CREATE TABLE mirrors (
    origin TEXT PRIMARY KEY,
    original TEXT NOT NULL
) WITHOUT ROWID;
