-- How a worker's rows come in. It copies them into tables of its own session, and then `merge`
-- checks the fences and moves them in one statement. A worker that freezes half-way thus holds no
-- lock that another could want. A batch is one transaction, and `merge` leaves those tables empty.

CREATE FUNCTION amble.prepare_session() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY ARRAY['archives', 'requests', 'robots', 'promises', 'restraints',
                                'traps', 'mirrors', 'missing_hosts'] LOOP
        EXECUTE format('CREATE TEMP TABLE %I (LIKE amble.%I)',
                       'in_' || name, name);
    END LOOP;
    -- `is_own` says that the worker has it in its own queue, and `is_new` that it has not before.
    CREATE TEMP TABLE in_urls (LIKE amble.urls, is_own boolean, is_new boolean);
    -- `owner` is the site whose fence counts.
    CREATE TEMP TABLE in_pages (LIKE amble.pages INCLUDING STORAGE, owner bigint, keeps_copy boolean)
        WITH (toast_tuple_target = 8160);
    CREATE TEMP TABLE in_sites (
        id bigint, fence bigint, address bigint, is_due boolean, is_left boolean, reason text,
        pages bigint, queued bigint, bytes bigint, gap interval, lets_go boolean,
        inbox_taken bigint[]
    );
    CREATE TEMP TABLE in_permits (
        id bigint, yields boolean, last_end timestamptz, not_before timestamptz,
        crawl_delay interval, back_off interval, failures bigint, bot_checks bigint
    );
    CREATE TEMP TABLE in_names (id bigint, name text);
    CREATE TEMP TABLE in_hosts (host text);
    CREATE TEMP TABLE in_starts (key bigint, url text, named boolean, site bigint);
    CREATE TEMP TABLE in_tally (sites_finished bigint, room_used bigint, addresses_let_go bigint[]);
    CREATE TEMP TABLE in_skippers (site bigint);
    IF NOT EXISTS (SELECT FROM amble.job WHERE kind = 'crawl') THEN
        PERFORM amble.prepare_watch();
    END IF;
    PERFORM set_config('amble.batch_tables', array_agg(oid)::text, false)
    FROM pg_class WHERE relnamespace = pg_my_temp_schema() AND relkind = 'r';
END $$;

-- ON COMMIT DELETE ROWS would truncate every table each time, which costs more than most batches.
CREATE FUNCTION amble.empty_batch() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    used record;
BEGIN
    FOR used IN
        SELECT name, pg_table_size(name) AS size
        FROM unnest(current_setting('amble.batch_tables')::oid[]::regclass[]) name
        WHERE pg_relation_size(name) > 0
    LOOP
        EXECUTE CASE WHEN used.size > 256 * 1024 THEN 'TRUNCATE ' ELSE 'DELETE FROM ' END
            || used.name;
    END LOOP;
END $$;

-- The request log and the policies are taken whoever owns the site now.
CREATE FUNCTION amble.merge_log(tables text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF 'in_requests' = ANY (tables) THEN
        INSERT INTO amble.requests SELECT * FROM in_requests;
    END IF;
    INSERT INTO amble.robots SELECT * FROM in_robots;
    INSERT INTO amble.promises SELECT * FROM in_promises ON CONFLICT DO NOTHING;
    INSERT INTO amble.archives SELECT * FROM in_archives
        ON CONFLICT (id) DO UPDATE SET size = excluded.size;
    INSERT INTO amble.restraints SELECT * FROM in_restraints
        ON CONFLICT (worker, id) DO UPDATE SET until = excluded.until;
    INSERT INTO amble.missing_hosts SELECT * FROM in_missing_hosts ORDER BY host
        ON CONFLICT (host) DO UPDATE SET noticed_at = excluded.noticed_at;
END $$;

-- With `queues`, a start that is new to the job is queued.
CREATE FUNCTION amble.merge_starts(queues boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(1634558572, 2);   -- So that hosts are numbered in commit order.
    INSERT INTO amble.hosts (host) SELECT host FROM in_hosts ON CONFLICT DO NOTHING;
    WITH added AS (
        INSERT INTO amble.starts (key, url, named) SELECT key, url, named FROM in_starts
        ON CONFLICT DO NOTHING RETURNING key, number
    )
    INSERT INTO in_urls
    SELECT s.site, s.key, 3, 0, NULL, true, s.url, '', NULL, added.number, false, false
    FROM in_starts s JOIN added USING (key) WHERE queues;
    UPDATE amble.starts SET named = true
    WHERE NOT named AND key IN (SELECT key FROM in_starts WHERE named);
END $$;

-- Leaves in `in_sites` those that the worker may write.
CREATE FUNCTION amble.merge_sites(me bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    WITH written AS (
        UPDATE amble.sites s
        SET address = i.address, is_due = i.is_due, is_left = i.is_left, reason = i.reason,
            pages = i.pages, queued = i.queued, bytes = i.bytes, gap = i.gap,
            has_skipped = s.has_skipped OR s.id IN (SELECT site FROM in_skippers),
            holder = CASE WHEN i.lets_go THEN NULL ELSE s.holder END
        FROM in_sites i
        WHERE s.id = i.id AND s.fence = i.fence AND s.last_holder = me
        RETURNING s.id
    )
    DELETE FROM in_sites WHERE id NOT IN (SELECT id FROM written);
    IF EXISTS (SELECT FROM in_sites WHERE inbox_taken IS NOT NULL) THEN
        DELETE FROM amble.inbox b USING in_sites i
        WHERE b.site = i.id AND b.number = ANY (i.inbox_taken);
    END IF;
    -- What is left in its inbox is work for the next holder.
    INSERT INTO amble.notices
    SELECT i.id FROM in_sites i JOIN amble.sites s USING (id)
    WHERE s.holder IS NULL AND NOT s.is_due AND amble.has_inbox(i.id);
END $$;

CREATE FUNCTION amble.has_inbox(of_site bigint) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (SELECT FROM amble.inbox WHERE site = of_site);
END $$;

-- A plain INSERT costs half as much as one that allows for a conflict. It fails, and adds nothing,
-- if the worker was wrong, as when it found a URL before it had read all of the site's queue.
CREATE FUNCTION amble.try_new_urls() RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO amble.urls
    SELECT site, key, kind, depth, trap, from_start, url, referrer, chain
    FROM in_urls WHERE is_new AND site IN (SELECT id FROM in_sites)
    ORDER BY number;
    RETURN true;
EXCEPTION WHEN unique_violation THEN
    RETURN false;
END $$;

-- Anyone may find a URL. Those for the sites of others go to the inbox.
CREATE FUNCTION amble.merge_urls() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    new_are_in boolean := amble.try_new_urls();
BEGIN
    INSERT INTO amble.urls AS u
    SELECT site, key, kind, depth, trap, from_start, url, referrer, chain
    FROM (SELECT DISTINCT ON (key) * FROM in_urls
          WHERE is_own AND NOT (is_new AND new_are_in) AND site IN (SELECT id FROM in_sites)
          ORDER BY key, depth, from_start DESC, number) best
    ORDER BY number
    ON CONFLICT (site, key) DO UPDATE
    SET kind = excluded.kind, depth = excluded.depth, trap = excluded.trap,
        from_start = excluded.from_start, referrer = excluded.referrer, chain = excluded.chain
    WHERE (excluded.depth, NOT excluded.from_start) < (u.depth, NOT u.from_start);

    WITH posted AS (
        INSERT INTO amble.inbox
        SELECT site, key, kind, depth, trap, from_start, url, referrer, chain
        FROM in_urls i WHERE NOT is_own OR NOT EXISTS (SELECT FROM in_sites s WHERE s.id = i.site)
        ORDER BY number
        RETURNING site
    )
    INSERT INTO amble.notices SELECT DISTINCT site FROM posted;
END $$;

-- A failed revisit keeps the page's last good row beside it. Any other result drops that.
CREATE FUNCTION amble.merge_good_copies() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM in_pages WHERE keeps_copy) THEN
        INSERT INTO amble.good_copies
        SELECT p.* FROM amble.pages p JOIN in_pages i USING (site, key)
        WHERE i.keeps_copy AND i.owner IN (SELECT id FROM in_sites)
            AND p.status < 400 AND NOT p.bot_check AND NOT p.withheld
        ON CONFLICT DO NOTHING;
    END IF;
    -- A 304 after a failure stands for the good copy.
    WITH dropped AS (
        DELETE FROM amble.good_copies g USING in_pages i
        WHERE g.site = i.site AND g.key = i.key AND NOT i.keeps_copy
            AND i.owner IN (SELECT id FROM in_sites)
        RETURNING g.*
    )
    UPDATE in_pages i
    SET archive = g.archive, archive_offset = g.archive_offset, archive_size = g.archive_size,
        links = coalesce(i.links, g.links)
    FROM dropped g WHERE g.key = i.key AND i.archive IS NULL AND i.digest = g.digest;
END $$;

-- Gives the number of new pages. A row with a digest and no archive says "as before": the worker
-- that revisited the page has never had its body.
CREATE FUNCTION amble.merge_pages() RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    added bigint;
BEGIN
    PERFORM amble.merge_good_copies();
    WITH written AS (
        INSERT INTO amble.pages AS p
        SELECT site, key, 1, url, is_asset, status, error, content_type, title, truncated,
            fetched_at, depth, redirect_to, bot_check, nofollow, unfinished, wishes, withheld, etag,
            last_modified, revisits, changes, trap, may_succeed, archive, archive_offset,
            archive_size, digest, body_url, body_date, links
        FROM in_pages WHERE owner IN (SELECT id FROM in_sites)
        ON CONFLICT (site, key) DO UPDATE
        SET (fetches, is_asset, status, error, content_type, title, truncated, fetched_at, depth,
             redirect_to, bot_check, nofollow, unfinished, wishes, withheld, etag, last_modified,
             revisits, changes, trap, may_succeed, digest, body_url, body_date)
            = (p.fetches + 1, excluded.is_asset, excluded.status, excluded.error,
               excluded.content_type, excluded.title, excluded.truncated, excluded.fetched_at,
               excluded.depth, excluded.redirect_to, excluded.bot_check, excluded.nofollow,
               excluded.unfinished, excluded.wishes, excluded.withheld, excluded.etag,
               excluded.last_modified, excluded.revisits, excluded.changes, excluded.trap,
               excluded.may_succeed, excluded.digest, excluded.body_url, excluded.body_date),
            (archive, archive_offset, archive_size, links) = (
                SELECT coalesce(excluded.archive, CASE WHEN is_same THEN p.archive END),
                    coalesce(excluded.archive_offset, CASE WHEN is_same THEN p.archive_offset END),
                    coalesce(excluded.archive_size, CASE WHEN is_same THEN p.archive_size END),
                    coalesce(excluded.links, CASE WHEN is_same OR has_copy THEN p.links END)
                FROM (SELECT excluded.digest = p.digest AS is_same,
                          EXISTS (SELECT FROM amble.good_copies g
                                  WHERE g.site = p.site AND g.key = p.key) AS has_copy) facts)
        RETURNING fetches, is_asset
    )
    SELECT count(*) INTO added FROM written WHERE fetches = 1 AND NOT is_asset;
    RETURN added;
END $$;

-- A trap without strikes is one that was forgotten.
CREATE FUNCTION amble.merge_traps() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM amble.traps t USING in_traps i
    WHERE t.site = i.site AND t.key = i.key AND i.site IN (SELECT id FROM in_sites);
    INSERT INTO amble.traps
    SELECT * FROM in_traps WHERE strikes > 0 AND site IN (SELECT id FROM in_sites);
    INSERT INTO amble.mirrors SELECT * FROM in_mirrors WHERE site IN (SELECT id FROM in_sites)
        ON CONFLICT DO NOTHING;
END $$;

CREATE FUNCTION amble.merge_permits(me bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    -- A wait that a lost worker was asked for binds the next holder too, who is made to look again.
    UPDATE amble.permits p
    SET not_before = i.not_before,
        asked_by = CASE WHEN p.holder IS NOT NULL THEN coalesce(p.asked_by, me) END
    FROM in_permits i
    WHERE p.id = i.id AND p.holder IS DISTINCT FROM me
        AND i.not_before > greatest(p.not_before, clock_timestamp());

    UPDATE amble.permits p
    SET last_end = greatest(p.last_end, i.last_end),
        not_before = greatest(p.not_before, i.not_before), crawl_delay = i.crawl_delay,
        back_off = i.back_off, failures = i.failures, bot_checks = i.bot_checks,
        holder = CASE WHEN i.yields THEN NULL ELSE me END
    FROM in_permits i WHERE p.id = i.id AND p.holder = me;
END $$;

-- `tables` names those that the batch has rows for. A batch that came before is passed over.
CREATE FUNCTION amble.merge(me bigint, batch bigint, tables text[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    worker amble.workers;
    job amble.job;
    added bigint := 0;
    is_in_order boolean;
BEGIN
    PERFORM pg_advisory_xact_lock(me);
    SELECT * INTO worker FROM amble.workers WHERE id = me;
    IF NOT FOUND OR batch <= worker.last_batch THEN
        PERFORM amble.empty_batch();
        RETURN;
    END IF;
    SELECT * INTO job FROM amble.job;
    is_in_order := batch = worker.last_batch + 1 AND NOT worker.lacks_batches;
    IF tables && ARRAY['in_hosts', 'in_starts'] THEN
        PERFORM amble.merge_starts(job.kind = 'crawl');
    END IF;
    INSERT INTO amble.sites (id, name)
    SELECT id, name FROM in_names n WHERE NOT EXISTS (SELECT FROM amble.sites s WHERE s.id = n.id)
    ORDER BY id ON CONFLICT DO NOTHING;
    PERFORM amble.merge_log(tables);

    -- A failover may have lost the batches before this one, and the links that they held. And the
    -- room that an ended worker had under --max-pages is another's by now.
    IF NOT is_in_order OR (worker.ended_at IS NOT NULL AND job.max_pages IS NOT NULL) THEN
        DELETE FROM in_sites;
    END IF;
    PERFORM amble.merge_sites(me);
    IF tables && ARRAY['in_urls', 'in_starts'] THEN
        PERFORM amble.merge_urls();
    END IF;
    IF 'in_pages' = ANY (tables) THEN
        added := amble.merge_pages();
    END IF;
    IF tables && ARRAY['in_traps', 'in_mirrors'] THEN
        PERFORM amble.merge_traps();
    END IF;
    IF job.kind = 'watch' THEN
        PERFORM amble.merge_watch();
    END IF;
    IF 'in_permits' = ANY (tables) THEN
        PERFORM amble.merge_permits(me);
    END IF;
    UPDATE amble.addresses SET holder = NULL
    WHERE holder = me AND id = ANY ((SELECT addresses_let_go FROM in_tally)::bigint[]);

    UPDATE amble.workers
    SET pages = pages + added,
        last_batch = batch, lacks_batches = NOT is_in_order,
        expires_at = CASE WHEN is_in_order THEN expires_at ELSE least(expires_at, now()) END,
        sites_finished = coalesce((SELECT sites_finished FROM in_tally), sites_finished),
        room_used = coalesce((SELECT room_used FROM in_tally), room_used)
    WHERE id = me;
    PERFORM amble.empty_batch();
END $$;
