-- What held the job back, beyond its policy and robots.txt, and when. See restraints.hpp.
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
