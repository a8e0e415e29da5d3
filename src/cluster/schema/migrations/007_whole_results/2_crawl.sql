-- These three are as in a workspace.
CREATE TABLE amble.skipped_urls (
    key bigint PRIMARY KEY,
    cause bigint NOT NULL,
    url text NOT NULL,
    noted_at timestamptz NOT NULL,
    stands_for bigint NOT NULL
);

CREATE TABLE amble.refreshes (
    round bigint PRIMARY KEY
);

CREATE TABLE amble.crawl_changes (
    key bigint PRIMARY KEY,
    round bigint NOT NULL,
    url text NOT NULL,
    kind text NOT NULL,
    weight text NOT NULL,
    diff text,
    detected_at timestamptz NOT NULL,
    previous_at timestamptz,
    title text,
    moved_to text
);

-- A crawl kept only the headers of a link that was not HTML. 5 is Shortfall::dropped.
UPDATE amble.pages SET shortfall = 5
WHERE (SELECT kind FROM amble.job) = 'crawl' AND NOT is_asset AND NOT withheld
    AND status BETWEEN 200 AND 299 AND content_type NOT IN ('text/html', 'application/xhtml+xml');
