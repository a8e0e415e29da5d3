-- As in a workspace. NULL reads as false.
ALTER TABLE amble.requests ADD excused boolean;

-- Its network or resolver is gone. It takes no sites while there is a worker that is not.
ALTER TABLE amble.workers ADD is_offline boolean NOT NULL DEFAULT false;

CREATE OR REPLACE VIEW amble.live_workers AS
SELECT * FROM amble.workers WHERE ended_at IS NULL AND expires_at > clock_timestamp();

-- The state of the cluster, in one view of the database. `loads` are the sites that have work, of this
-- worker and of the live ones that are not offline, by their ids. `place` is this worker's among them.
CREATE OR REPLACE FUNCTION amble.standing(
    me bigint, OUT loads bigint[], OUT place bigint, OUT free_sites bigint, OUT pages bigint,
    OUT own_pages bigint, OUT recalled bigint[], OUT last_host bigint, OUT any_expired boolean,
    OUT is_done boolean)
LANGUAGE plpgsql STABLE AS $$
BEGIN
    SELECT array_agg(sites_claimed - sites_finished ORDER BY id), count(*) FILTER (WHERE id < me)
    INTO loads, place FROM amble.live_workers WHERE id = me OR NOT is_offline;
    SELECT sum(w.pages), sum(w.pages) FILTER (WHERE id = me),
        bool_or(ended_at IS NULL AND expires_at <= clock_timestamp())
    INTO pages, own_pages, any_expired FROM amble.workers w;
    recalled := ARRAY(
        SELECT id FROM amble.permits WHERE holder = me AND asked_by IS NOT NULL LIMIT 2000);
    last_host := (SELECT max(number) FROM amble.hosts);
    IF amble.is_full() THEN
        free_sites := (SELECT count(*) FROM (
            SELECT FROM amble.sites s WHERE is_due AND holder IS NULL AND s.pages > 0
            LIMIT 5000) some_of_them);
        is_done := free_sites = 0
            AND NOT EXISTS (SELECT FROM amble.sites WHERE is_due AND holder IS NOT NULL);
        RETURN;
    END IF;
    free_sites := (SELECT count(*) FROM (
        SELECT FROM amble.sites WHERE is_due AND holder IS NULL LIMIT 5000) some_of_them);
    is_done := free_sites = 0 AND NOT EXISTS (SELECT FROM amble.sites WHERE is_due);
    IF is_done THEN
        is_done := NOT EXISTS (SELECT FROM amble.inbox);
    END IF;
END $$;

-- Begins an epoch. As with a new run of one process, the sites that were left get another try,
-- and so may the pages that failed.
CREATE OR REPLACE FUNCTION amble.begin_shift(refreshes boolean, retries boolean) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    -- As for one process, a round that has rested for 12 hours is not gone on with.
    is_rested boolean := NOT EXISTS (
        SELECT FROM amble.workers WHERE expires_at > clock_timestamp() - interval '12 hours');
BEGIN
    PERFORM amble.end_expired_workers();
    UPDATE amble.job
    SET shift_began = clock_timestamp(), retries_failed = retries,
        refresh_began = CASE
            WHEN refreshes AND (refresh_began IS NULL OR is_rested) THEN clock_timestamp()
            ELSE refresh_began END;
    UPDATE amble.sites SET is_due = true, is_left = false, has_skipped = false
    WHERE is_left OR (NOT is_due AND (SELECT kind FROM amble.job) = 'crawl' AND (
        queued > 0 OR has_skipped OR reason IS NOT NULL OR (refreshes AND pages > 0)
        OR id IN (SELECT site FROM amble.pages WHERE may_succeed)));
    UPDATE amble.permits SET failures = 0, bot_checks = 0 WHERE failures > 0 OR bot_checks > 0;
END $$;
