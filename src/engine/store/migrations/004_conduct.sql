-- What `amble verify` and `amble why` need, beyond the requests themselves.

-- What each run promised: to all sites, and to each that had a table of its own.
CREATE TABLE promises (
    run INTEGER NOT NULL,
    host TEXT NOT NULL,             -- empty for all sites
    name TEXT NOT NULL,             -- the robots.txt token
    user_agent TEXT NOT NULL,
    contact TEXT NOT NULL,
    named_policy TEXT NOT NULL,     -- "term=number", a line each; see promises.cpp
    others_policy TEXT NOT NULL,
    PRIMARY KEY (run, host)
) WITHOUT ROWID;

-- Whether the site had the pace of those that the user named, and how many lanes its address had.
ALTER TABLE requests ADD COLUMN named INTEGER NOT NULL DEFAULT 0;
ALTER TABLE requests ADD COLUMN lanes INTEGER NOT NULL DEFAULT 1;

-- A reading is in force for the requests of its run that have a higher id than `last_sent`.
ALTER TABLE robots ADD COLUMN run INTEGER NOT NULL DEFAULT 0;
ALTER TABLE robots ADD COLUMN last_sent INTEGER NOT NULL DEFAULT 0;
ALTER TABLE robots ADD COLUMN name_match INTEGER NOT NULL DEFAULT 0;
ALTER TABLE robots ADD COLUMN replacement TEXT;     -- the text of --robots-file
