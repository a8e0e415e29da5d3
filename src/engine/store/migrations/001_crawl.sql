-- Times and durations are in microseconds; times count from 1970 in UTC.

CREATE TABLE facts (
    name TEXT PRIMARY KEY,
    value
) WITHOUT ROWID;

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    version TEXT NOT NULL,
    settings TEXT NOT NULL,         -- as given, a line each, without secrets
    started_at INTEGER NOT NULL,
    ended_at INTEGER                -- NULL while running, and after a crash
);

CREATE TABLE archives (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,             -- relative to the workspace
    size INTEGER NOT NULL           -- bytes past this were never committed
);

CREATE TABLE starts (
    url TEXT PRIMARY KEY,           -- without a scheme if the user gave none
    named INTEGER NOT NULL          -- on the command line or in the config, not in a seed file
);

-- Hosts that start URLs redirected to.
CREATE TABLE landings (
    host TEXT PRIMARY KEY
) WITHOUT ROWID;

CREATE TABLE sites (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    reason TEXT,                    -- why the latest run left it
    pages INTEGER NOT NULL,
    queued INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    gap INTEGER NOT NULL,
    last_end INTEGER NOT NULL,
    not_before INTEGER NOT NULL,
    crawl_delay INTEGER NOT NULL,
    back_off INTEGER NOT NULL
);

CREATE TABLE requests (
    id INTEGER PRIMARY KEY,         -- in the order sent
    run INTEGER NOT NULL,
    site INTEGER NOT NULL,
    purpose TEXT NOT NULL,
    method TEXT NOT NULL,
    url TEXT NOT NULL,
    referrer TEXT,
    address TEXT,
    started_at INTEGER NOT NULL,
    ended_at INTEGER NOT NULL,
    status INTEGER,
    error TEXT,
    retry_after INTEGER,
    bytes INTEGER NOT NULL,
    archive INTEGER,                -- the response record's gzip member
    offset INTEGER,
    size INTEGER
);

-- Each reading of a robots.txt, and the request that ended it.
CREATE TABLE robots (
    origin TEXT NOT NULL,
    read_at INTEGER NOT NULL,
    request INTEGER,
    failure TEXT
);

-- The latest state of each URL that was requested.
CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    key INTEGER NOT NULL UNIQUE,    -- XXH3 of the URL
    site INTEGER NOT NULL,
    url TEXT NOT NULL,
    is_asset INTEGER NOT NULL,
    status INTEGER,
    error TEXT,
    content_type TEXT,
    title TEXT,
    truncated INTEGER NOT NULL,
    fetched_at INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    redirect_to TEXT,
    bot_check INTEGER NOT NULL,
    nofollow INTEGER NOT NULL,
    unfinished INTEGER NOT NULL,    -- it is to be requested again
    archive INTEGER,
    offset INTEGER,
    size INTEGER
);

-- A row a link would cost more than fetching the page. See packed_links.hpp.
CREATE TABLE links (
    page INTEGER PRIMARY KEY,
    packed BLOB NOT NULL
);

-- URLs of one site that one page led to. A row goes when all of them are done.
CREATE TABLE frontier (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    from_start INTEGER NOT NULL,    -- a start URL, or where one redirects
    referrer TEXT NOT NULL,
    chain BLOB NOT NULL,            -- the keys of the URLs that redirected here
    keys BLOB NOT NULL,             -- eight bytes a URL, least significant first
    urls TEXT NOT NULL              -- a line each
);
