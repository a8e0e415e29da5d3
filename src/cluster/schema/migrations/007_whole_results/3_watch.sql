-- As in a workspace. NULL reads as false, 0 or empty, and batches that an older worker left unsent
-- have it.
ALTER TABLE amble.watched
    ADD looked_again boolean, ADD stand_in_visits bigint, ADD stand_in bigint, ADD rendering bytea;
ALTER TABLE amble.changes
    ADD weight text DEFAULT 'major', ADD site text, ADD evidence text, ADD dating bigint;
ALTER TABLE amble.problems ADD is_silence boolean;
ALTER TABLE amble.visits ADD extra_sites text, ADD channels text, DROP posted_at;
ALTER TABLE amble.outbox ADD only_to text, ADD not_before timestamptz, ADD rejections bigint;

CREATE OR REPLACE FUNCTION amble.merge_lists() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO amble.sources
    SELECT id, name, chosen_lists, baseline_visit, filters
    FROM in_sources WHERE owner IN (SELECT id FROM in_sites)
    ON CONFLICT (id) DO UPDATE SET chosen_lists = excluded.chosen_lists,
        baseline_visit = excluded.baseline_visit, filters = excluded.filters;

    INSERT INTO amble.sitemaps
    SELECT source, key, url, parent, was_faulty, owes_baseline, copy_url, etag, last_modified,
        copied_at, digest, truncated, archive, archive_offset, archive_size
    FROM in_sitemaps WHERE owner IN (SELECT id FROM in_sites)
    ON CONFLICT (source, key) DO UPDATE
    SET (parent, was_faulty, owes_baseline, copy_url, etag, last_modified, copied_at, digest,
         truncated, archive, archive_offset, archive_size)
        = (excluded.parent, excluded.was_faulty, excluded.owes_baseline, excluded.copy_url,
           excluded.etag, excluded.last_modified, excluded.copied_at, excluded.digest,
           excluded.truncated, excluded.archive, excluded.archive_offset, excluded.archive_size);

    INSERT INTO amble.watched
    SELECT source, key, number, url, sitemap, listed_date, read_date, read_at, state, tried_visit,
        news_visit, trouble, trouble_detail, title, moved_to, detour, copy_url, etag, last_modified,
        copied_at, digest, truncated, archive, archive_offset, archive_size,
        looked_again, stand_in_visits, stand_in, rendering
    FROM in_watched WHERE owner IN (SELECT id FROM in_sites)
    ON CONFLICT (source, key) DO UPDATE
    SET (sitemap, listed_date, read_date, read_at, state, tried_visit, news_visit, trouble,
         trouble_detail, title, moved_to, detour, copy_url, etag, last_modified, copied_at, digest,
         truncated, archive, archive_offset, archive_size, looked_again, stand_in_visits, stand_in,
         rendering)
        = (excluded.sitemap, excluded.listed_date, excluded.read_date, excluded.read_at,
           excluded.state, excluded.tried_visit, excluded.news_visit, excluded.trouble,
           excluded.trouble_detail, excluded.title, excluded.moved_to, excluded.detour,
           excluded.copy_url, excluded.etag, excluded.last_modified, excluded.copied_at,
           excluded.digest, excluded.truncated, excluded.archive, excluded.archive_offset,
           excluded.archive_size, excluded.looked_again, excluded.stand_in_visits,
           excluded.stand_in, excluded.rendering);

    INSERT INTO amble.copies
    SELECT source, is_sitemap, key, record FROM in_copies WHERE owner IN (SELECT id FROM in_sites)
    ON CONFLICT (source, is_sitemap, key) DO UPDATE SET record = excluded.record;
END $$;

CREATE OR REPLACE FUNCTION amble.merge_watch() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM amble.merge_lists();
    INSERT INTO amble.changes (visit, kind, detected_at, previous_at, url, title, moved_to, diff,
                               weight, site, evidence, dating)
    SELECT visit, kind, detected_at, previous_at, url, title, moved_to, diff,
        coalesce(weight, 'major'), site, evidence, dating
    FROM in_changes WHERE owner IN (SELECT id FROM in_sites) ORDER BY id;

    DELETE FROM in_reports WHERE owner NOT IN (SELECT id FROM in_sites);
    DELETE FROM amble.reports WHERE (visit, source) IN (SELECT visit, source FROM in_reports);
    DELETE FROM amble.problems WHERE (visit, source) IN (SELECT visit, source FROM in_reports);
    INSERT INTO amble.reports
    SELECT visit, source, listed, fetched, unchanged, was_watched, is_baseline, is_at_page_limit
    FROM in_reports;
    INSERT INTO amble.problems
    SELECT visit, source, number, kind, count, examples, detail, is_silence
    FROM in_problems WHERE owner IN (SELECT id FROM in_sites);

    INSERT INTO amble.sites AS s (id, name, is_due, reason, pages, queued, bytes, gap)
    SELECT DISTINCT ON (id) id, name, false, reason, pages, queued, bytes, gap FROM in_twins
    ON CONFLICT (id) DO UPDATE
    SET reason = excluded.reason, pages = excluded.pages, queued = excluded.queued,
        bytes = s.bytes + excluded.bytes, gap = excluded.gap
    WHERE s.holder IS NULL;
END $$;

CREATE OR REPLACE FUNCTION amble.begin_visit() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO amble.visits (id, started_at, run_started_at, state, told_change)
    SELECT coalesce(max(id), 0) + 1, clock_timestamp(), clock_timestamp(), 0,
        (SELECT coalesce(max(id), 0) FROM amble.changes)
    FROM amble.visits;
    -- With a new fence, what a lost worker still has of the last visit stays out of this one.
    UPDATE amble.sites SET is_due = false, is_left = false, reason = NULL, fence = fence + 1;
    -- A doubled gap lasts for its visit, and is then kept just once more.
    UPDATE amble.permits SET not_before = greatest(not_before, last_end + back_off), back_off = '0'
    WHERE back_off > '0';
END $$;
