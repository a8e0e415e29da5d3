-- These are NULL in the rows of an earlier release.
ALTER TABLE audited_pages ADD segment TEXT;
ALTER TABLE audited_pages ADD language TEXT;
ALTER TABLE audited_pages ADD in_sitemap INTEGER;
ALTER TABLE audited_pages ADD first_byte INTEGER;
ALTER TABLE audited_pages ADD size INTEGER;                 -- of the body, as it was sent
ALTER TABLE audited_pages ADD errors INTEGER;               -- issues, as are the next two
ALTER TABLE audited_pages ADD warnings INTEGER;
ALTER TABLE audited_pages ADD notices INTEGER;
ALTER TABLE audited_pages ADD lcp INTEGER;
ALTER TABLE audited_pages ADD cls_thousandths INTEGER;
ALTER TABLE audited_pages ADD blocking_time INTEGER;

ALTER TABLE checks ADD first_audit INTEGER;                 -- the first in which it could run
ALTER TABLE checks ADD is_shown INTEGER NOT NULL DEFAULT 1; -- 0 if it only stands for others

ALTER TABLE findings DROP key;
ALTER TABLE findings ADD other_urls TEXT;                   -- that it stands for, a line each
ALTER TABLE findings ADD was_rendered INTEGER NOT NULL DEFAULT 0;   -- the page at its URL
ALTER TABLE findings ADD segment TEXT;
ALTER TABLE findings ADD follows_from TEXT;                 -- the check that names its root
ALTER TABLE findings ADD is_outdated INTEGER NOT NULL DEFAULT 0;    -- found by other rules
UPDATE findings SET is_outdated = 1;

-- A line for each of the page's `links`, in their order: its place, a space, and its fragment.
CREATE TABLE link_details (
    page INTEGER PRIMARY KEY,
    lines TEXT NOT NULL
);

-- The latest audit's findings, by check and severity.
CREATE TABLE issues (
    id INTEGER PRIMARY KEY,         -- gravest first
    check_name TEXT NOT NULL,
    severity TEXT NOT NULL,
    priority INTEGER,               -- from 1; NULL if all its cases follow from other issues
    cases INTEGER NOT NULL,
    new_cases INTEGER NOT NULL,
    urls INTEGER NOT NULL
);

-- Where a request ended, for the URLs that redirect, are on other sites or are in a redirect map.
CREATE TABLE outcomes (
    key INTEGER PRIMARY KEY,        -- as in `pages`
    url TEXT NOT NULL,
    status INTEGER,
    final_url TEXT,                 -- NULL for a loop
    final_status INTEGER,
    hops INTEGER NOT NULL,
    expected TEXT,
    is_mapped INTEGER NOT NULL,
    problem TEXT                    -- why it has no final status
);

-- The last two audits that read something.
CREATE TABLE audits (
    id INTEGER PRIMARY KEY,         -- its number
    ended_at INTEGER NOT NULL,
    home TEXT NOT NULL,             -- where its start URL led
    is_whole INTEGER NOT NULL,
    was_rendered INTEGER NOT NULL,
    requested BLOB,                 -- the keys of the URLs, sorted
    passed_over BLOB                -- those that it met, and left for a cap or as out of scope
);

CREATE TABLE page_states (
    audit INTEGER NOT NULL,
    url TEXT NOT NULL,
    status INTEGER,
    redirect_to TEXT,
    indexability TEXT NOT NULL,
    title TEXT,
    description TEXT,
    h1 TEXT,
    canonical TEXT,
    words INTEGER,                  -- NULL unless it is an HTML page
    depth INTEGER,
    language TEXT,                  -- NULL if not known, as is the next
    in_sitemap INTEGER,
    was_measured INTEGER NOT NULL,
    PRIMARY KEY (audit, url)
) WITHOUT ROWID;

-- The rest fills those tables from the audit that the workspace holds.

INSERT INTO issues
SELECT NULL, check_name, severity, row_number() OVER ranking, count(*), sum(state = 'new'),
    count(DISTINCT url)
FROM findings WHERE state IN ('new', 'known') GROUP BY check_name, severity
WINDOW ranking AS (
    ORDER BY instr('error warning notice', severity), count(DISTINCT url) DESC, min(id))
ORDER BY 4;

-- If the last audit did not end, the findings are those of the one before it.
INSERT INTO audits
SELECT number - NOT has_ended, value,
    coalesce((SELECT url FROM pages WHERE depth = 0 ORDER BY status IS NOT 200, id LIMIT 1), ''),
    has_ended AND EXISTS (SELECT 1 FROM facts WHERE name = 'audit_is_whole' AND value),
    EXISTS (SELECT 1 FROM renderings), NULL, NULL
FROM facts,
    (SELECT coalesce((SELECT value FROM facts WHERE name = 'audits'), 0) AS number,
        EXISTS (SELECT 1 FROM facts WHERE name = 'audit_has_ended' AND value) AS has_ended)
WHERE name = 'audited_at' AND value NOT NULL;
DELETE FROM facts WHERE name = 'audited_at';

INSERT INTO page_states
SELECT audits.id, url, status, redirect_to, indexability, title, description, h1, canonical, words,
    nullif(depth, -1), NULL, NULL, 0
FROM audits, audited_pages JOIN pages ON pages.id = page;

CREATE TABLE old_answers (url TEXT PRIMARY KEY, key, status, redirect_to) WITHOUT ROWID;
INSERT OR IGNORE INTO old_answers SELECT url, key, status, redirect_to FROM audits, pages;
WITH RECURSIVE chains (key, url, status, reached, hops) AS (
    SELECT key, url, status, redirect_to, 1 FROM old_answers WHERE redirect_to NOT NULL
    UNION ALL
    SELECT chains.key, chains.url, chains.status, redirect_to, hops + 1
    FROM chains JOIN old_answers ON old_answers.url = reached
    WHERE redirect_to NOT NULL AND hops < 20)
INSERT INTO outcomes
SELECT longest.key, longest.url, longest.status, iif(redirect_to IS NULL, reached, NULL),
    iif(redirect_to IS NULL, old_answers.status, NULL), hops, NULL, 0,
    iif(redirect_to IS NULL, NULL, 'the redirects go round in a loop')
FROM (SELECT key, url, status, reached, max(hops) AS hops FROM chains GROUP BY key) AS longest
    LEFT JOIN old_answers ON old_answers.url = reached;
DROP TABLE old_answers;
