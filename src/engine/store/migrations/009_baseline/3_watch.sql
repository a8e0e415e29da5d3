CREATE TABLE visits (
    id INTEGER PRIMARY KEY,
    started_at INTEGER NOT NULL,
    run_started_at INTEGER NOT NULL,    -- later, if it was resumed
    ended_at INTEGER,                   -- of its latest run that made a digest
    state INTEGER NOT NULL,
    sites TEXT NOT NULL,                -- a line each
    baseline INTEGER NOT NULL,
    listed INTEGER NOT NULL,
    fetched INTEGER NOT NULL,
    unchanged INTEGER NOT NULL,
    told_change INTEGER NOT NULL        -- the last change that a message has held
);

-- The sites that are watched. A host and its www twin are one.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    chosen_lists TEXT NOT NULL,         -- what --sitemap and --urls said at its last listing
    baseline_visit INTEGER
);

-- The filters at a source's last listing, by the name of their flag.
CREATE TABLE filters (
    source INTEGER NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL
);
CREATE INDEX filters_by_source ON filters (source);

CREATE TABLE sitemaps (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL,
    url TEXT NOT NULL,                  -- empty for the list of --urls
    parent INTEGER,                     -- the index that named it
    was_faulty INTEGER NOT NULL,
    owes_baseline INTEGER NOT NULL,     -- not read whole since the baseline: its pages are no news
    copy_url TEXT,                      -- this and the rest: its last good response
    etag BLOB,
    last_modified BLOB,
    copied_at INTEGER,
    digest TEXT,
    truncated INTEGER,
    archive INTEGER,
    offset INTEGER,
    size INTEGER,
    UNIQUE (source, url)
);

CREATE TABLE watched (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL,
    key INTEGER NOT NULL,               -- XXH3 of the URL
    sitemap INTEGER,                    -- NULL once it is removed
    listed_date INTEGER,
    read_date INTEGER,                  -- its listed_date when it was last read
    read_at INTEGER,
    state INTEGER NOT NULL,
    tried_visit INTEGER,
    news_visit INTEGER,                 -- the last in which it was first read, or changed
    trouble TEXT,                       -- why it could not be watched when last due
    trouble_detail TEXT,
    url TEXT NOT NULL,
    title TEXT,
    moved_to TEXT,
    detour TEXT,                        -- where a new temporary redirect led
    copy_url TEXT,                      -- this and the rest: its last good response
    etag BLOB,
    last_modified BLOB,
    copied_at INTEGER,
    digest TEXT,
    truncated INTEGER,
    archive INTEGER,
    offset INTEGER,
    size INTEGER
);
CREATE INDEX watched_by_source ON watched (source);

-- A page's first response, and each that read differently from the one before.
CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    page INTEGER NOT NULL,
    visit INTEGER NOT NULL,
    fetched_at INTEGER NOT NULL,
    title TEXT,
    truncated INTEGER NOT NULL,
    archive INTEGER NOT NULL,
    offset INTEGER NOT NULL,
    size INTEGER NOT NULL
);
CREATE INDEX versions_by_page ON versions (page);

-- Responses that revisit records refer to, and when the latest of those was made.
CREATE TABLE revisited (
    archive INTEGER NOT NULL,
    offset INTEGER NOT NULL,
    last_at INTEGER NOT NULL,
    PRIMARY KEY (archive, offset)
) WITHOUT ROWID;

CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    visit INTEGER NOT NULL,
    page INTEGER NOT NULL,
    kind TEXT NOT NULL,
    detected_at INTEGER NOT NULL,
    previous_at INTEGER,
    url TEXT NOT NULL,
    title TEXT,
    moved_to TEXT,
    diff TEXT NOT NULL
);
CREATE INDEX changes_by_visit ON changes (visit);

CREATE TABLE problems (
    visit INTEGER NOT NULL,
    site TEXT NOT NULL,
    kind TEXT NOT NULL,
    count INTEGER NOT NULL,
    examples TEXT NOT NULL,             -- a line each
    detail TEXT NOT NULL
);
CREATE INDEX problems_by_visit ON problems (visit);

-- Messages that are not yet delivered.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    message_id TEXT NOT NULL,
    channel TEXT NOT NULL,
    subject TEXT NOT NULL,
    body TEXT NOT NULL,
    html TEXT NOT NULL
);
