-- What the workspace of a cluster's worker needs.

-- A body that another worker archived has no request here, and says itself what it is.
ALTER TABLE bodies ADD COLUMN url TEXT;
ALTER TABLE bodies ADD COLUMN date INTEGER;

-- Batches that the cluster's database has not yet taken, a row for each of their tables.
CREATE TABLE unsent (
    worker INTEGER NOT NULL,
    batch INTEGER NOT NULL,
    name TEXT NOT NULL,
    rows BLOB NOT NULL
);
