-- An `id` or `key` is the XXH3 of a name or URL, so that every worker knows it without asking.
-- Times are on the database's clock. worker/cluster_coordinator.hpp defines the terms, and says
-- which of them have another name here.

-- It changes when a replica is promoted, or a backup restored. Empty where it cannot be known.
CREATE FUNCTION amble.timeline() RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN left(pg_walfile_name(pg_current_wal_lsn()), 8);
EXCEPTION WHEN OTHERS THEN
    RETURN '';
END $$;

CREATE TABLE amble.job (
    is_only boolean PRIMARY KEY DEFAULT true CHECK (is_only),
    id bigint NOT NULL,                 -- random; a worker's workspace remembers it
    kind text NOT NULL,                 -- crawl or watch
    terms text NOT NULL,                -- what all workers must agree on; see terms.hpp
    max_pages bigint,
    shift_began timestamptz NOT NULL,   -- when a worker last started while no other ran
    refresh_began timestamptz,          -- of the round that is under way
    retries_failed boolean NOT NULL DEFAULT false,
    timeline text NOT NULL DEFAULT amble.timeline(),
    -- Leases that a failover lost, or the process that had the job before `amble migrate`, may have
    -- run until then, so every site counts its gap from it.
    reopens_at timestamptz NOT NULL DEFAULT 'epoch',
    pruned_before timestamptz           -- by `amble prune`, before the job was moved here
);

CREATE TABLE amble.workspaces (
    id bigint PRIMARY KEY,              -- random
    machine text NOT NULL,
    folder text NOT NULL
);

CREATE TABLE amble.archives (
    id bigint PRIMARY KEY,              -- the workspace's id plus the file's number there
    workspace bigint NOT NULL,
    name text NOT NULL,                 -- relative to the workspace
    size bigint NOT NULL
);

-- One lease of one process, and one run of its workspace. It covers all that the worker holds, so
-- renewing costs one row. A process whose lease has run out joins again as a new worker.
CREATE TABLE amble.workers (
    id bigint PRIMARY KEY,              -- random, so that none is reused after a failover
    number bigint GENERATED ALWAYS AS IDENTITY,
    workspace bigint NOT NULL,
    pid bigint NOT NULL,
    version text NOT NULL,
    settings text NOT NULL,             -- as given, a line each, without secrets
    lease interval NOT NULL,
    started_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    expires_at timestamptz NOT NULL,
    timeline text NOT NULL DEFAULT amble.timeline(),    -- on any other, its lease is void
    ended_at timestamptz,               -- it began no request after this
    was_lost boolean NOT NULL DEFAULT false,    -- another worker ended it
    last_batch bigint NOT NULL DEFAULT 0,
    lacks_batches boolean NOT NULL DEFAULT false,   -- some before that were lost in a failover
    -- These four only add up, so that late news does no harm. The first two differ by its sites
    -- that have work, and the others by the room that it has under --max-pages.
    sites_claimed bigint NOT NULL DEFAULT 0,
    sites_finished bigint NOT NULL DEFAULT 0,
    room_granted bigint NOT NULL DEFAULT 0,
    room_used bigint NOT NULL DEFAULT 0,
    pages bigint NOT NULL DEFAULT 0     -- the rows that it added to `pages`, assets aside
);

CREATE TABLE amble.starts (
    key bigint PRIMARY KEY,
    number bigint GENERATED ALWAYS AS IDENTITY,
    url text NOT NULL,
    named boolean NOT NULL
);

-- The hosts of the starts, and those that a start led to. They are numbered in the order committed.
CREATE TABLE amble.hosts (
    host text PRIMARY KEY,
    number bigint GENERATED ALWAYS AS IDENTITY UNIQUE
);

-- A site's holder works through its queue, and alone writes its rows.
CREATE TABLE amble.sites (
    id bigint PRIMARY KEY,
    name text NOT NULL,
    address bigint,                     -- the first that it was found at
    holder bigint,
    last_holder bigint,
    fence bigint NOT NULL DEFAULT 0,    -- rises with each holder
    is_due boolean NOT NULL DEFAULT true,       -- it has work in this shift
    is_left boolean NOT NULL DEFAULT false,     -- for this shift
    has_skipped boolean NOT NULL DEFAULT false, -- URLs that the next shift may be allowed
    reason text,
    pages bigint NOT NULL DEFAULT 0,
    queued bigint NOT NULL DEFAULT 0,   -- not counting `inbox`
    bytes bigint NOT NULL DEFAULT 0,
    gap interval NOT NULL DEFAULT '0'
) WITH (fillfactor = 70);
CREATE INDEX ON amble.sites (holder);
CREATE INDEX ON amble.sites (holder NULLS FIRST, id) WHERE is_due;

-- The sites at an address all go to its holder.
CREATE TABLE amble.addresses (
    id bigint PRIMARY KEY,
    holder bigint
);
CREATE INDEX ON amble.addresses (holder);

-- The right to send to a site or to an address, with the pace that goes with it. A request needs
-- both. They are apart from `sites`, since a redirect of robots.txt, or a domain's second address,
-- can take a worker to what another holds. It then asks, and the two take turns.
CREATE TABLE amble.permits (
    id bigint PRIMARY KEY,
    holder bigint,
    asked_by bigint,
    last_end timestamptz NOT NULL DEFAULT 'epoch',      -- not kept up while it is held
    not_before timestamptz NOT NULL DEFAULT 'epoch',
    crawl_delay interval NOT NULL DEFAULT '0',
    back_off interval NOT NULL DEFAULT '0',
    failures bigint NOT NULL DEFAULT 0,                 -- in a row
    bot_checks bigint NOT NULL DEFAULT 0
);
CREATE INDEX ON amble.permits (holder);
CREATE INDEX ON amble.permits (holder) WHERE asked_by IS NOT NULL;

-- Every URL that was queued. It waits until it has a finished row in `pages`.
CREATE TABLE amble.urls (
    site bigint NOT NULL,
    key bigint NOT NULL,
    kind bigint NOT NULL,               -- see QueuedAs
    depth bigint NOT NULL,
    trap bigint,
    from_start boolean NOT NULL,
    url text NOT NULL,
    referrer text NOT NULL,
    chain bigint[],                     -- the keys of the URLs that redirected here
    number bigint GENERATED BY DEFAULT AS IDENTITY (CACHE 100),
    PRIMARY KEY (site, key)
) PARTITION BY HASH (site);

-- URLs that were found for a site by a worker that did not hold it. Adding to it takes no lock.
CREATE TABLE amble.inbox (
    LIKE amble.urls INCLUDING IDENTITY,
    PRIMARY KEY (site, number)
) PARTITION BY HASH (site);

-- Sites whose inbox has grown since their holder last looked.
CREATE TABLE amble.notices (
    site bigint NOT NULL
);

-- The latest state of each URL that was requested, and the archived copy that counts.
CREATE TABLE amble.pages (
    site bigint NOT NULL,
    key bigint NOT NULL,
    fetches bigint NOT NULL,            -- how often the row was written
    url text NOT NULL,
    is_asset boolean NOT NULL,
    status bigint,
    error text,
    content_type text,
    title text,
    truncated boolean NOT NULL,
    fetched_at timestamptz NOT NULL,
    depth bigint NOT NULL,
    redirect_to text,
    bot_check boolean NOT NULL,
    nofollow boolean NOT NULL,
    unfinished boolean NOT NULL,
    wishes bigint NOT NULL,
    withheld boolean NOT NULL,
    etag bytea,
    last_modified bytea,
    revisits bigint NOT NULL,
    changes bigint NOT NULL,
    trap bigint,
    may_succeed boolean NOT NULL,       -- it failed in a way that another try may not
    archive bigint,                     -- the gzip member that holds its body
    archive_offset bigint,
    archive_size bigint,
    digest text,                        -- this and the next two: what a revisit record refers to
    body_url text,
    body_date timestamptz,
    links bytea,                        -- see packed_links.hpp; a good copy's, if it has one
    PRIMARY KEY (site, key)
) PARTITION BY HASH (site);
ALTER TABLE amble.pages ALTER links SET STORAGE EXTERNAL;   -- They are compressed already.
CREATE INDEX ON amble.pages (site) WHERE may_succeed;

-- What a page was before its latest request failed.
CREATE TABLE amble.good_copies (
    LIKE amble.pages,
    PRIMARY KEY (site, key)
);

CREATE TABLE amble.requests (
    worker bigint NOT NULL,
    id bigint NOT NULL,                 -- in the order that the worker sent them
    site bigint NOT NULL,
    purpose text NOT NULL,
    method text NOT NULL,
    url text NOT NULL,
    referrer text,
    address text,
    started_at timestamptz NOT NULL,
    ended_at timestamptz NOT NULL,
    status bigint,
    error text,
    retry_after interval,
    bytes bigint NOT NULL,
    archive bigint,
    archive_offset bigint,
    archive_size bigint,
    named boolean NOT NULL,
    lanes bigint NOT NULL
) PARTITION BY HASH (site);
CREATE INDEX ON amble.requests (site, ended_at);

DO $$
DECLARE
    parent text;
BEGIN
    FOREACH parent IN ARRAY ARRAY['urls', 'inbox', 'pages', 'requests'] LOOP
        FOR part IN 0..15 LOOP
            -- With the usual target, most pages' links would each cost a second row and index entry.
            EXECUTE format(
                'CREATE TABLE amble.%I PARTITION OF amble.%I '
                'FOR VALUES WITH (MODULUS 16, REMAINDER %s) WITH (toast_tuple_target = 8160)',
                parent || '_' || part, parent, part);
        END LOOP;
    END LOOP;
END $$;

-- No plan depends on how these texts are spread, and sorting them is half the cost of an ANALYZE.
ALTER TABLE amble.urls ALTER url SET STATISTICS 0, ALTER referrer SET STATISTICS 0;
ALTER TABLE amble.inbox ALTER url SET STATISTICS 0, ALTER referrer SET STATISTICS 0;

-- The next three are as in a workspace, with a worker for a run.
CREATE TABLE amble.robots (
    worker bigint NOT NULL,
    id bigint NOT NULL,
    origin text NOT NULL,
    read_at timestamptz NOT NULL,
    request bigint,
    failure text,
    last_sent bigint NOT NULL,
    name_match bigint NOT NULL,
    replacement bytea,
    record bytea,                       -- the gzip member of that request's WARC record
    site bigint NOT NULL,               -- the origin's
    status bigint,                      -- that request's
    is_archived boolean NOT NULL        -- so if there is no `record`, it was lost and not purged
);
CREATE INDEX ON amble.robots (site);
CREATE INDEX ON amble.robots USING hash (origin);

CREATE TABLE amble.promises (
    worker bigint NOT NULL,
    host text NOT NULL,
    name text NOT NULL,
    user_agent text NOT NULL,
    contact text NOT NULL,
    named_policy text NOT NULL,
    others_policy text NOT NULL,
    PRIMARY KEY (worker, host)
);

CREATE TABLE amble.restraints (
    worker bigint NOT NULL,
    id bigint NOT NULL,
    kind text NOT NULL,
    host text NOT NULL,
    text text NOT NULL,
    gap interval NOT NULL,
    since timestamptz NOT NULL,
    until timestamptz,
    PRIMARY KEY (worker, id)
);

CREATE TABLE amble.traps (
    site bigint NOT NULL,
    key bigint NOT NULL,
    kind bigint NOT NULL,
    pattern text NOT NULL,
    example text NOT NULL,
    strikes bigint NOT NULL,
    shapes text NOT NULL,
    PRIMARY KEY (site, key)
);

CREATE TABLE amble.mirrors (
    origin text PRIMARY KEY,
    site bigint NOT NULL,
    original text NOT NULL
);
CREATE INDEX ON amble.mirrors (site);

CREATE TABLE amble.missing_hosts (
    host text PRIMARY KEY,
    noticed_at timestamptz NOT NULL
);

-- What `amble recheck` found before the job was moved here.
CREATE TABLE amble.rechecks (
    key bigint PRIMARY KEY,
    url text NOT NULL,
    status bigint,
    bot_check boolean NOT NULL,
    redirect_to text,
    checked_at timestamptz NOT NULL
);
