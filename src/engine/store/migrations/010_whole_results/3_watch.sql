ALTER TABLE watched ADD looked_again INTEGER NOT NULL DEFAULT 0;    -- on the day of its date
ALTER TABLE watched ADD stand_in_visits INTEGER NOT NULL DEFAULT 0;
ALTER TABLE watched ADD stand_in INTEGER NOT NULL DEFAULT 0;        -- a hash of what came instead
ALTER TABLE watched ADD rendering BLOB;                             -- of its copy: UTF-8, gzipped
ALTER TABLE versions ADD rendering BLOB;

ALTER TABLE changes ADD weight TEXT NOT NULL DEFAULT 'major';
ALTER TABLE changes ADD site TEXT NOT NULL DEFAULT '';
ALTER TABLE changes ADD evidence TEXT NOT NULL DEFAULT '';          -- see Evidence
ALTER TABLE changes ADD dating INTEGER NOT NULL DEFAULT 0;          -- see Dating

ALTER TABLE problems ADD is_silence INTEGER NOT NULL DEFAULT 0;

ALTER TABLE visits ADD extra_sites TEXT NOT NULL DEFAULT '';        -- a line each
ALTER TABLE visits ADD channels TEXT NOT NULL DEFAULT '';           -- each with its last message's time
DELETE FROM facts WHERE name = 'last_posted_at';

ALTER TABLE outbox ADD only_to TEXT NOT NULL DEFAULT '';            -- a line each
ALTER TABLE outbox ADD not_before INTEGER;
ALTER TABLE outbox ADD rejections INTEGER NOT NULL DEFAULT 0;
