-- What the operator tells the workers, and what they tell the operator.

-- Workers poll `version`, and read the rest only when it has changed.
CREATE TABLE amble.steering (
    is_only boolean PRIMARY KEY DEFAULT true CHECK (is_only),
    version bigint NOT NULL DEFAULT 1,
    -- These three are the versions that brought the latest of each.
    last_order bigint NOT NULL DEFAULT 0,
    last_stop bigint NOT NULL DEFAULT 0,
    last_exclusion bigint NOT NULL DEFAULT 0,
    is_paused boolean NOT NULL DEFAULT false,
    site_unit bigint NOT NULL DEFAULT 0     -- see SiteUnit; an order for a host binds its whole site
);
INSERT INTO amble.steering DEFAULT VALUES;

CREATE TABLE amble.skips (
    host text PRIMARY KEY,
    version bigint NOT NULL,                -- that brought it
    shift_began timestamptz NOT NULL
);

CREATE TABLE amble.slowdowns (
    host text PRIMARY KEY,
    gap interval NOT NULL
);

CREATE TABLE amble.exclusions (
    workspace bigint NOT NULL,              -- whose user's own list has it; 0 for the cluster's
    host text NOT NULL,
    home_only boolean NOT NULL,
    note text NOT NULL,
    since timestamptz,
    PRIMARY KEY (workspace, host)
);

-- The file that a workspace's exclusions came from, on its machine.
CREATE TABLE amble.exclusion_files (
    workspace bigint PRIMARY KEY,
    path text NOT NULL
);

-- A row a process, whatever leases it has had.
CREATE TABLE amble.worker_reports (
    workspace bigint NOT NULL,
    process bigint NOT NULL,                -- random
    started_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    reported_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    first_version bigint NOT NULL,          -- a stop up to this one was not meant for it
    obeyed_version bigint NOT NULL,
    is_over boolean NOT NULL,
    status text NOT NULL,                   -- as `amble status --json` prints it
    PRIMARY KEY (workspace, process)
) WITH (fillfactor = 50);

-- A row a workspace: its latest lease and its latest report. A process that is present need not
-- have a lease: a daemon has none between its visits.
CREATE VIEW amble.crew AS
SELECT s.id AS workspace, s.machine, s.folder, w.id AS worker, w.pid, w.version,
    w.pages_in_all, w.expires_at, r.first_version, r.obeyed_version, r.status,
    greatest(r.reported_at, w.started_at, w.ended_at) AS seen_at,
    is_live, is_lost, is_fresh AND NOT is_lost AS is_heard,
    is_live OR (is_fresh AND NOT is_lost) AS is_present
FROM amble.workspaces s
LEFT JOIN (
    SELECT DISTINCT ON (workspace) *, sum(pages) OVER (PARTITION BY workspace)::bigint AS pages_in_all
    FROM amble.workers ORDER BY workspace, number DESC) w ON w.workspace = s.id
LEFT JOIN (
    SELECT DISTINCT ON (workspace) * FROM amble.worker_reports
    ORDER BY workspace, started_at DESC) r ON r.workspace = s.id,
LATERAL (
    SELECT (r.is_over AND (r.reported_at < w.started_at) IS NOT TRUE) IS TRUE AS has_ended,
        (NOT r.is_over AND r.reported_at > now() - interval '4 seconds') IS TRUE AS is_fresh) word,
LATERAL (
    SELECT (NOT has_ended AND w.ended_at IS NULL AND w.expires_at > now()) IS TRUE AS is_live,
        (NOT has_ended AND (w.was_lost OR w.ended_at IS NULL) AND w.expires_at <= now()
         AND NOT (is_fresh AND r.reported_at > w.expires_at)) IS TRUE AS is_lost) lease;

-- A skip ends with its shift. Each of a daemon's visits is one, so it lasts for the daemon too.
CREATE VIEW amble.skips_in_force AS
SELECT host FROM amble.skips s
WHERE shift_began = (SELECT shift_began FROM amble.job)
    OR version > (SELECT min(first_version) FROM amble.crew, amble.job
                  WHERE is_heard AND kind = 'watch');

-- Gives the version that carries it. A `gap` of 0 lifts a slow-down.
CREATE FUNCTION amble.give_order(verb text, site text, new_gap interval) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    given bigint;
BEGIN
    UPDATE amble.steering
    SET version = version + 1, last_order = version + 1,
        last_stop = CASE verb WHEN 'stop' THEN version + 1 ELSE last_stop END,
        is_paused = CASE verb WHEN 'pause' THEN true WHEN 'resume' THEN false ELSE is_paused END
    RETURNING version INTO given;
    IF verb = 'skip' THEN
        DELETE FROM amble.skips
        WHERE host = site OR host NOT IN (SELECT host FROM amble.skips_in_force);
        INSERT INTO amble.skips SELECT site, given, shift_began FROM amble.job;
    ELSIF verb = 'slow' THEN
        DELETE FROM amble.slowdowns WHERE host = site;
        INSERT INTO amble.slowdowns SELECT site, new_gap WHERE new_gap > '0';
    END IF;
    RETURN given;
END $$;

CREATE FUNCTION amble.announce_exclusions() RETURNS bigint LANGUAGE sql AS $$
    UPDATE amble.steering SET version = version + 1, last_exclusion = version + 1 RETURNING version
$$;

-- Makes the session's `own_exclusions` the workspace's. What ended workers published from the same
-- file is out of date by that, and goes.
CREATE FUNCTION amble.publish_exclusions(me bigint, file text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    has_changed boolean;
BEGIN
    PERFORM FROM amble.steering FOR UPDATE;
    INSERT INTO amble.exclusion_files VALUES (me, file)
    ON CONFLICT (workspace) DO UPDATE SET path = excluded.path;
    DELETE FROM amble.exclusions e
    WHERE (workspace = me OR workspace IN (
            SELECT c.workspace FROM amble.crew c JOIN amble.exclusion_files f USING (workspace)
            WHERE NOT c.is_present AND f.path = file
                AND c.machine = (SELECT machine FROM amble.workspaces WHERE id = me)))
        AND NOT EXISTS (
            SELECT FROM own_exclusions o
            WHERE (o.workspace, o.host, o.home_only, o.note) = (e.workspace, e.host, e.home_only, e.note));
    has_changed := FOUND;
    INSERT INTO amble.exclusions SELECT * FROM own_exclusions ON CONFLICT DO NOTHING;
    IF has_changed OR FOUND THEN
        PERFORM amble.announce_exclusions();
    END IF;
END $$;

-- Gives the pages that the workspace has added to the job.
CREATE FUNCTION amble.report(
    me bigint, my_process bigint, first bigint, obeyed bigint, is_last boolean, news text)
RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    -- The next is a second away, so it is not worth a wait for the disk.
    IF NOT is_last THEN
        PERFORM set_config('synchronous_commit', 'off', true);
    END IF;
    UPDATE amble.worker_reports
    SET reported_at = clock_timestamp(), first_version = first, obeyed_version = obeyed,
        is_over = is_last, status = news
    WHERE workspace = me AND process = my_process;
    IF NOT FOUND THEN
        DELETE FROM amble.worker_reports
        WHERE workspace = me AND reported_at < (SELECT shift_began FROM amble.job);
        INSERT INTO amble.worker_reports
            (workspace, process, first_version, obeyed_version, is_over, status)
        VALUES (me, my_process, first, obeyed, is_last, news);
    END IF;
    RETURN (SELECT sum(pages) FROM amble.workers WHERE workspace = me);
END $$;
