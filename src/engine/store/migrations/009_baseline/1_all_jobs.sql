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
    size INTEGER,
    named INTEGER NOT NULL DEFAULT 0, -- the site had the pace of those that the user named
    lanes INTEGER NOT NULL DEFAULT 1 -- of its address
);

-- Each reading of a robots.txt, and the request that ended it.
CREATE TABLE robots (
    origin TEXT NOT NULL,
    read_at INTEGER NOT NULL,
    request INTEGER,
    failure TEXT,
    run INTEGER NOT NULL DEFAULT 0,
    last_sent INTEGER NOT NULL DEFAULT 0, -- it is in force for its run's requests after this one
    name_match INTEGER NOT NULL DEFAULT 0,
    replacement TEXT                -- the text of --robots-file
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
    size INTEGER,
    body INTEGER,
    wishes INTEGER NOT NULL DEFAULT 0, -- see UsagePreferences
    withheld INTEGER NOT NULL DEFAULT 0, -- by --purpose: nothing is kept
    etag TEXT,
    last_modified TEXT,
    revisits INTEGER NOT NULL DEFAULT 0,
    changes INTEGER NOT NULL DEFAULT 0, -- that those revisits found
    likeness INTEGER,               -- XXH3 of its IP address, path and title
    trap INTEGER                    -- the one that it counted against
);

-- A row for each link would cost more than fetching the page. See packed_links.hpp.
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
    urls TEXT NOT NULL,             -- a line each
    trap INTEGER                    -- the one that the URLs' referrer counted against
);

-- What a page was before its latest request failed. The columns are those of `pages`, which has the
-- failure. The page's row in `links` is then this copy's.
CREATE TABLE good_copies (
    page INTEGER PRIMARY KEY,
    status INTEGER NOT NULL,
    error TEXT,
    content_type TEXT,
    title TEXT,
    truncated INTEGER NOT NULL,
    fetched_at INTEGER NOT NULL,
    redirect_to TEXT,
    nofollow INTEGER NOT NULL,
    wishes INTEGER NOT NULL,
    body INTEGER,
    etag TEXT,
    last_modified TEXT,
    likeness INTEGER,
    archive INTEGER,
    offset INTEGER,
    size INTEGER
);

-- Each distinct body that a crawl archived. A later response with the same body is archived as a
-- `revisit` record, whichever site sent it. `requests` points at the record that a request made,
-- revisit or not; `pages` points at the `response` record that holds the page's body.
CREATE TABLE bodies (
    id INTEGER PRIMARY KEY,
    key INTEGER NOT NULL,           -- XXH3 of the digest, the status and the Content-Type
    digest TEXT NOT NULL,           -- as in WARC-Payload-Digest
    request INTEGER NOT NULL,       -- whose response record holds it
    url TEXT,                       -- these two: for a body that another worker archived
    date INTEGER
);

-- The policy of each run: for all sites, and for each that had settings of its own.
CREATE TABLE promises (
    run INTEGER NOT NULL,
    host TEXT NOT NULL,             -- empty for all sites
    name TEXT NOT NULL,             -- the robots.txt token
    user_agent TEXT NOT NULL,
    contact TEXT NOT NULL,
    named_policy TEXT NOT NULL,     -- "term=number", a line each; see policy_snapshots.cpp
    others_policy TEXT NOT NULL,
    PRIMARY KEY (run, host)
) WITHOUT ROWID;

-- What held the job back, beyond its policy and robots.txt, and when. See restrictions.hpp.
CREATE TABLE restraints (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,             -- exclusion, home-only, window, slow, skip, pause or purge
    host TEXT NOT NULL,             -- empty for the whole job
    text TEXT NOT NULL,
    gap INTEGER NOT NULL,
    since INTEGER NOT NULL,
    until INTEGER                   -- NULL while it is in force
);
CREATE INDEX restraints_in_force ON restraints (kind, host) WHERE until IS NULL;

-- Names that DNS said do not exist. A row goes when the name is found again.
CREATE TABLE missing_hosts (
    host TEXT PRIMARY KEY,
    noticed_at INTEGER NOT NULL
) WITHOUT ROWID;

-- Hosts that any run had a password, a cookie or a token for.
CREATE TABLE credentialed_hosts (
    host TEXT PRIMARY KEY
) WITHOUT ROWID;

-- The latest answer that `amble recheck` had for each URL.
CREATE TABLE rechecks (
    key INTEGER PRIMARY KEY,        -- as in `pages`
    url TEXT NOT NULL,
    status INTEGER,
    bot_check INTEGER NOT NULL,
    redirect_to TEXT,
    checked_at INTEGER NOT NULL
);

-- Batches that the cluster's database has not yet taken, a row for each of their tables.
CREATE TABLE unsent (
    worker INTEGER NOT NULL,
    batch INTEGER NOT NULL,
    name TEXT NOT NULL,
    rows BLOB NOT NULL
);
