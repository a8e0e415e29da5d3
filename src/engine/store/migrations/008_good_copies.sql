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
