-- URLs that belong to a crawl and were not requested. A later row in `pages` overrules one.
CREATE TABLE skipped_urls (
    key INTEGER PRIMARY KEY,        -- as in `pages`
    cause INTEGER NOT NULL,         -- see GapCause
    url TEXT NOT NULL,
    noted_at INTEGER NOT NULL,
    stands_for INTEGER NOT NULL     -- more than 1 for the URLs that have no row of their own
);

CREATE TABLE refreshes (
    round INTEGER PRIMARY KEY       -- when it began
);

-- What the refreshes of a crawl found.
CREATE TABLE crawl_changes (
    key INTEGER PRIMARY KEY,        -- XXH3 of the round and the URL
    round INTEGER NOT NULL,
    url TEXT NOT NULL,
    kind TEXT NOT NULL,             -- added, changed, gone or moved
    weight TEXT NOT NULL,           -- major or minor
    diff TEXT,
    detected_at INTEGER NOT NULL,
    previous_at INTEGER,
    title TEXT,
    moved_to TEXT
);

-- A crawl kept only the headers of a link that was not HTML. 5 is Shortfall::dropped.
UPDATE pages SET shortfall = 5
WHERE (SELECT value FROM facts WHERE name = 'job') = 'crawl' AND NOT is_asset AND NOT withheld
    AND status BETWEEN 200 AND 299 AND content_type NOT IN ('text/html', 'application/xhtml+xml');

-- An audit's documents cannot be told from its embedded files, and must keep their text.
UPDATE pages SET is_linked = 1
WHERE (SELECT value FROM facts WHERE name = 'job') = 'audit' AND is_asset;

-- So that a status can count them at any moment.
CREATE INDEX failed_pages ON pages (status)
    WHERE NOT is_asset AND (status IS NULL OR status >= 400);
