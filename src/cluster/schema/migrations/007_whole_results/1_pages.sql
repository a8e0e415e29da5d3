-- As in a workspace. NULL reads as false or 0, and batches that an older worker left unsent have it.
ALTER TABLE amble.pages
    ADD is_linked boolean, ADD bytes bigint, ADD was_rendered boolean, ADD shortfall bigint,
    ADD cut_at bigint;
ALTER TABLE amble.good_copies
    ADD is_linked boolean, ADD bytes bigint, ADD was_rendered boolean, ADD shortfall bigint,
    ADD cut_at bigint;

-- Gives the number of new pages. A row with a digest and no archive says "as before": the worker
-- that revisited the page has never had its body.
CREATE OR REPLACE FUNCTION amble.merge_pages() RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    added bigint;
BEGIN
    PERFORM amble.merge_good_copies();
    WITH written AS (
        INSERT INTO amble.pages AS p
        SELECT site, key, 1, url, is_asset, status, error, content_type, title, truncated,
            fetched_at, depth, redirect_to, bot_check, nofollow, unfinished, wishes, withheld, etag,
            last_modified, revisits, changes, trap, may_succeed, archive, archive_offset,
            archive_size, digest, body_url, body_date, links, is_linked, bytes, was_rendered,
            shortfall, cut_at
        FROM in_pages WHERE owner IN (SELECT id FROM in_sites)
        ON CONFLICT (site, key) DO UPDATE
        SET (url, is_linked, bytes, was_rendered, shortfall, cut_at,
                fetches, is_asset, status, error, content_type, title, truncated, fetched_at, depth,
             redirect_to, bot_check, nofollow, unfinished, wishes, withheld, etag, last_modified,
             revisits, changes, trap, may_succeed, digest, body_url, body_date)
            = (excluded.url, excluded.is_linked, excluded.bytes, excluded.was_rendered,
                excluded.shortfall, excluded.cut_at,
                p.fetches + 1, excluded.is_asset, excluded.status, excluded.error,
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
