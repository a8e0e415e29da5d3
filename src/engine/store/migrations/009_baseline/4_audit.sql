-- Each audit empties `pages` and `links` when it begins, and the next four tables with them.

-- What the checks know of a row of `pages`. Written when the audit ends.
CREATE TABLE audited_pages (
    page INTEGER PRIMARY KEY,
    description TEXT,
    h1 TEXT,
    canonical TEXT,
    indexability TEXT NOT NULL,
    inlinks INTEGER NOT NULL,
    outlinks INTEGER NOT NULL,
    link_score INTEGER NOT NULL,
    words INTEGER,
    lastmod TEXT                    -- as a sitemap has it, if that is a valid date
);

CREATE TABLE renderings (
    page INTEGER PRIMARY KEY,
    screenshot TEXT,                -- relative to the workspace
    html BLOB NOT NULL              -- UTF-8, gzipped
);

CREATE TABLE extractions (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL
);

CREATE TABLE extracted (
    page INTEGER NOT NULL,
    extraction INTEGER NOT NULL,
    position INTEGER NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (page, extraction, position)
) WITHOUT ROWID;

-- The rest lasts from one audit to the next.

-- As the latest audit ran them.
CREATE TABLE checks (
    name TEXT PRIMARY KEY,
    family TEXT NOT NULL,
    title TEXT NOT NULL,
    fix TEXT NOT NULL,
    not_measured TEXT               -- why
);

-- The latest audit's findings are `new` or `known`. Those of earlier audits that it did not find
-- are `fixed`, or `unchecked` if it could not look for them.
CREATE TABLE findings (
    id INTEGER PRIMARY KEY,         -- gravest first
    key INTEGER NOT NULL,           -- XXH3 of the check, the URL and the cause
    state TEXT NOT NULL,
    check_name TEXT NOT NULL,
    severity TEXT NOT NULL,
    url TEXT NOT NULL,
    detail TEXT NOT NULL,
    cause TEXT NOT NULL
);

CREATE TABLE page_memos (
    key INTEGER PRIMARY KEY,        -- as in `pages`
    body_hash INTEGER NOT NULL,
    main_text_hash INTEGER NOT NULL,
    lastmod TEXT NOT NULL
);

-- The response that a 304 would stand for.
CREATE TABLE page_copies (
    key INTEGER PRIMARY KEY,
    etag TEXT NOT NULL,
    last_modified TEXT NOT NULL,
    fetched_at INTEGER NOT NULL,
    payload_digest TEXT NOT NULL,
    wire_size INTEGER NOT NULL,
    archive INTEGER NOT NULL,
    offset INTEGER NOT NULL,
    size INTEGER NOT NULL
);

-- The answers that an unfinished audit has had.
CREATE TABLE receipts (
    key INTEGER PRIMARY KEY,        -- XXH3 of the URL and its variant
    kept_at INTEGER NOT NULL,       -- when the run that had it began
    archive INTEGER NOT NULL,
    offset INTEGER NOT NULL,
    size INTEGER NOT NULL,
    wire_size INTEGER NOT NULL,
    first_byte INTEGER,
    fetched_at INTEGER NOT NULL,
    head_only INTEGER NOT NULL,
    fetched_for INTEGER NOT NULL
);
