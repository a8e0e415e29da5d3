-- What dead links and publishing need, beyond the pages themselves.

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
