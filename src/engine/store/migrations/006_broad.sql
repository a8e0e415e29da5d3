-- Each distinct body that a crawl archived. A later response with the same body is archived as a
-- `revisit` record, whichever site sent it. `requests` points at the record that a request made,
-- revisit or not; `pages` points at the `response` record that holds the page's body.
CREATE TABLE bodies (
    id INTEGER PRIMARY KEY,
    key INTEGER NOT NULL,           -- XXH3 of the digest, the status and the Content-Type
    digest TEXT NOT NULL,           -- as in WARC-Payload-Digest
    request INTEGER NOT NULL        -- whose response record holds it
);

ALTER TABLE pages ADD COLUMN body INTEGER;
ALTER TABLE pages ADD COLUMN wishes INTEGER NOT NULL DEFAULT 0;    -- see robots/wishes.hpp
ALTER TABLE pages ADD COLUMN withheld INTEGER NOT NULL DEFAULT 0;  -- by --purpose: nothing is kept
ALTER TABLE pages ADD COLUMN etag TEXT;
ALTER TABLE pages ADD COLUMN last_modified TEXT;
ALTER TABLE pages ADD COLUMN revisits INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pages ADD COLUMN changes INTEGER NOT NULL DEFAULT 0;   -- that those revisits found
ALTER TABLE pages ADD COLUMN likeness INTEGER;  -- XXH3 of its IP address, path and title
ALTER TABLE pages ADD COLUMN trap INTEGER;      -- the one that it counted against

-- The trap that the URLs' referrer counted against.
ALTER TABLE frontier ADD COLUMN trap INTEGER;

-- Parts of sites that have cost requests and brought nothing new.
CREATE TABLE traps (
    key INTEGER PRIMARY KEY,        -- XXH3 of the kind and the pattern
    site INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    pattern TEXT NOT NULL,
    example TEXT NOT NULL,
    strikes INTEGER NOT NULL,
    shapes TEXT NOT NULL            -- of the URLs that were fruitless, a line each
);

-- Origins that proved to be other names for a site that is crawled already.
CREATE TABLE mirrors (
    origin TEXT PRIMARY KEY,
    original TEXT NOT NULL
) WITHOUT ROWID;
