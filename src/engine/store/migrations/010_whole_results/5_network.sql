-- It failed through no fault of the site's, and counted as no try.
ALTER TABLE requests ADD excused INTEGER NOT NULL DEFAULT 0;
