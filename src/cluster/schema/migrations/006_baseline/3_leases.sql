-- How workers come, share the sites, and go. Each function is one statement with a short answer,
-- so no lock is held while the database waits for a worker.

CREATE VIEW amble.live_workers AS
SELECT * FROM amble.workers WHERE ended_at IS NULL AND expires_at > clock_timestamp();

-- Frees all that a worker holds. It had no request open after `quiet_since`.
CREATE FUNCTION amble.end_worker(worker bigint, quiet_since timestamptz, is_lost boolean)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE amble.workers SET ended_at = quiet_since, was_lost = is_lost
    WHERE id = worker AND ended_at IS NULL;
    UPDATE amble.permits SET holder = NULL, last_end = greatest(last_end, quiet_since)
    WHERE holder = worker;
    -- To wait would deadlock with a holder that leaves too. A request left standing binds nobody.
    UPDATE amble.permits SET asked_by = NULL WHERE id IN (
        SELECT id FROM amble.permits WHERE asked_by = worker FOR UPDATE SKIP LOCKED);
    UPDATE amble.sites SET holder = NULL, is_due = is_due OR amble.has_inbox(id)
    WHERE holder = worker;
    UPDATE amble.addresses SET holder = NULL WHERE holder = worker;
END $$;

CREATE FUNCTION amble.leave(me bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(me);
    PERFORM amble.end_worker(me, least(clock_timestamp(), expires_at), false)
    FROM amble.workers WHERE id = me AND ended_at IS NULL;
END $$;

CREATE FUNCTION amble.end_expired_workers() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    worker record;
BEGIN
    FOR worker IN
        SELECT id, expires_at FROM amble.workers
        WHERE ended_at IS NULL AND expires_at <= clock_timestamp() FOR UPDATE SKIP LOCKED
    LOOP
        -- Unless a batch of its is being merged just now.
        IF pg_try_advisory_xact_lock(worker.id) THEN
            PERFORM amble.end_worker(worker.id, worker.expires_at, true);
            -- A batch that it froze in would keep VACUUM from clearing anything newer.
            PERFORM pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE application_name = 'amble batch ' || worker.id AND usename = current_user
                AND datname = current_database() AND wait_event = 'ClientRead';
        END IF;
    END LOOP;
END $$;

-- For a worker that joins. After a failover, nobody knows who holds what until one lease has passed.
CREATE FUNCTION amble.notice_failover(own_lease interval) RETURNS void LANGUAGE sql AS $$
    UPDATE amble.job
    SET timeline = amble.timeline(),
        reopens_at = clock_timestamp()
            + greatest(own_lease, (SELECT max(lease) FROM amble.workers WHERE ended_at IS NULL))
    WHERE timeline != amble.timeline();
$$;

-- Begins an epoch. As with a new run of one process, the sites that were left get another try.
CREATE FUNCTION amble.begin_shift(refreshes boolean, retries boolean) RETURNS void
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
        OR id IN (SELECT site FROM amble.pages WHERE may_succeed AND (retries OR depth = 0))));
    UPDATE amble.permits SET failures = 0, bot_checks = 0 WHERE failures > 0 OR bot_checks > 0;
END $$;

-- Whether only sites that have pages can have work: the crawl is at --max-pages, so all that is left
-- is to ask again for pages that have their row. It spares reading the queues of all the others.
CREATE FUNCTION amble.is_full() RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM amble.job
        WHERE kind = 'crawl' AND max_pages <= (SELECT sum(pages) FROM amble.workers)
            AND refresh_began IS NULL AND terms !~ '(?n)^assets=');
END $$;

-- Takes free sites that have work: those at the worker's own addresses, and then up to `strangers` at other addresses. Gives at most `most`.
CREATE FUNCTION amble.claim(me bigint, strangers bigint, most bigint) RETURNS bigint[]
LANGUAGE plpgsql AS $$
DECLARE
    chosen bigint[];
    site record;
    mates bigint[];
    least_pages integer := amble.is_full()::integer;
BEGIN
    -- It cannot be ended meanwhile, which would leave these sites with a dead holder.
    PERFORM FROM amble.live_workers WHERE id = me FOR UPDATE;
    IF NOT FOUND THEN
        RETURN '{}';
    END IF;
    chosen := ARRAY(
        SELECT s.id FROM amble.sites s JOIN amble.addresses a ON a.id = s.address
        WHERE s.holder IS NULL AND s.is_due AND s.pages >= least_pages AND a.holder = me
        LIMIT most FOR UPDATE OF s SKIP LOCKED);
    strangers := least(strangers, most);
    FOR site IN
        SELECT s.id, s.address FROM amble.sites s
        WHERE s.holder IS NULL AND s.is_due AND s.pages >= least_pages AND NOT EXISTS (
            SELECT FROM amble.addresses a WHERE a.id = s.address AND a.holder IS NOT NULL)
        LIMIT strangers FOR UPDATE SKIP LOCKED
    LOOP
        EXIT WHEN cardinality(chosen) >= strangers;
        -- A worker may have ended between finding the address and taking it.
        IF NOT EXISTS (SELECT FROM amble.addresses WHERE id = site.address) THEN
            chosen := chosen || site.id;
            CONTINUE;
        END IF;
        UPDATE amble.addresses SET holder = me WHERE id IN (
            SELECT id FROM amble.addresses WHERE id = site.address AND holder IS NULL
            FOR UPDATE SKIP LOCKED);
        IF FOUND THEN
            mates := ARRAY(
                SELECT id FROM amble.sites WHERE address = site.address AND holder IS NULL AND is_due
                LIMIT most - cardinality(chosen) FOR UPDATE SKIP LOCKED);
            chosen := chosen || mates;
        END IF;
    END LOOP;
    UPDATE amble.sites SET holder = me, last_holder = me, fence = fence + 1 WHERE id = ANY (chosen);
    UPDATE amble.workers SET sites_claimed = sites_claimed + cardinality(chosen) WHERE id = me;
    RETURN chosen;
END $$;
CREATE INDEX ON amble.sites (address) WHERE holder IS NULL AND is_due;

-- Takes those of the addresses that are free. Gives the ones that are another worker's.
CREATE FUNCTION amble.settle_at(me bigint, wanted bigint[]) RETURNS bigint[]
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM amble.workers WHERE id = me AND ended_at IS NULL FOR UPDATE;
    IF FOUND THEN
        INSERT INTO amble.addresses
        SELECT id, me FROM unnest(wanted) w (id)
        WHERE NOT EXISTS (SELECT FROM amble.addresses a WHERE a.id = w.id)
        ORDER BY id ON CONFLICT DO NOTHING;
        UPDATE amble.addresses SET holder = me WHERE id IN (
            SELECT id FROM amble.addresses WHERE id = ANY (wanted) AND holder IS NULL
            FOR UPDATE SKIP LOCKED);
    END IF;
    RETURN ARRAY(
        SELECT id FROM amble.addresses WHERE id = ANY (wanted) AND holder IS DISTINCT FROM me);
END $$;

-- Takes those of the permits that are free, unless another worker asked first, and asks for the
-- rest. Gives all of them that the worker holds, so a lost answer costs nothing.
CREATE FUNCTION amble.ask_permits(me bigint, wanted bigint[]) RETURNS SETOF amble.permits
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM amble.live_workers WHERE id = me AND timeline = amble.timeline() FOR UPDATE;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    INSERT INTO amble.permits (id, holder)
    SELECT id, me FROM unnest(wanted) w (id)
    WHERE NOT EXISTS (SELECT FROM amble.permits p WHERE p.id = w.id)
    ORDER BY id ON CONFLICT DO NOTHING;
    UPDATE amble.permits
    SET holder = coalesce(holder, me), asked_by = CASE WHEN holder IS NOT NULL THEN me END
    WHERE id IN (
        SELECT id FROM amble.permits
        WHERE id = ANY (wanted) AND CASE
            WHEN holder IS NULL THEN asked_by IS NULL OR asked_by = me
                OR asked_by NOT IN (SELECT id FROM amble.live_workers)
            ELSE holder != me AND asked_by IS NULL END
        FOR UPDATE SKIP LOCKED);
    RETURN QUERY SELECT * FROM amble.permits WHERE id = ANY (wanted) AND holder = me;
END $$;

-- Gives room for up to `wanted` more pages under --max-pages, and never more than half of a fair
-- share of what is left, so that little lies unused near the end. Answers with all that the worker
-- has been given.
CREATE FUNCTION amble.ask_room(me bigint, wanted bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    room bigint;
BEGIN
    SELECT max_pages INTO room FROM amble.job FOR UPDATE;
    SELECT ceil((room - sum(pages) - sum(room_granted - room_used) FILTER (WHERE ended_at IS NULL))
                / (2.0 * greatest(count(*) FILTER (WHERE ended_at IS NULL), 1)))
    INTO room FROM amble.workers;
    UPDATE amble.workers SET room_granted = room_granted + greatest(least(wanted, room), 0)
    WHERE id = me AND ended_at IS NULL AND room IS NOT NULL;
    RETURN (SELECT room_granted FROM amble.workers WHERE id = me);
END $$;

-- Gives the worker's sites that have something new in their inbox, and makes free ones due.
CREATE FUNCTION amble.take_notices(me bigint) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    own bigint[];
BEGIN
    WITH noticed AS (
        SELECT n.ctid AS place, s.id, s.holder, s.is_due
        FROM amble.notices n JOIN amble.sites s ON s.id = n.site
        WHERE s.holder = me OR s.holder IS NULL
        LIMIT 2000 FOR UPDATE SKIP LOCKED
    ), taken AS (
        DELETE FROM amble.notices WHERE ctid = ANY (ARRAY(SELECT place FROM noticed))
    ), woken AS (
        UPDATE amble.sites SET is_due = true
        WHERE id IN (SELECT id FROM noticed WHERE holder IS NULL AND NOT is_due)
    )
    SELECT array_agg(DISTINCT id) INTO own FROM noticed WHERE holder = me;
    RETURN own;
END $$;

-- The state of the cluster, in one view of the database. `loads` are the live workers' sites that have
-- work, by their ids, and `place` is this worker's among them.
CREATE FUNCTION amble.standing(
    me bigint, OUT loads bigint[], OUT place bigint, OUT free_sites bigint, OUT pages bigint,
    OUT own_pages bigint, OUT recalled bigint[], OUT last_host bigint, OUT any_expired boolean,
    OUT is_done boolean)
LANGUAGE plpgsql STABLE AS $$
BEGIN
    SELECT array_agg(sites_claimed - sites_finished ORDER BY id), count(*) FILTER (WHERE id < me)
    INTO loads, place FROM amble.live_workers;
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
