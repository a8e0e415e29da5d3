ALTER TABLE pages ADD is_linked INTEGER NOT NULL DEFAULT 0;     -- an asset that a link leads to
ALTER TABLE pages ADD bytes INTEGER;                            -- of the body, decoded
ALTER TABLE pages ADD was_rendered INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pages ADD shortfall INTEGER NOT NULL DEFAULT 0;     -- see Shortfall
ALTER TABLE pages ADD cut_at INTEGER;                           -- the cap that cut it

ALTER TABLE good_copies ADD bytes INTEGER;
ALTER TABLE good_copies ADD was_rendered INTEGER NOT NULL DEFAULT 0;
ALTER TABLE good_copies ADD shortfall INTEGER NOT NULL DEFAULT 0;
ALTER TABLE good_copies ADD cut_at INTEGER;
