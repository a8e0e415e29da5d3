-- What `amble verify` and the web app need, beyond what the workers write.

-- For the charts of the latest requests. It is tiny, since the log only grows at its end.
CREATE INDEX ON amble.requests USING brin (started_at) WITH (autosummarize = on);

-- The operator's orders, and when each held. A worker that failed to notice one has no record of it
-- in `restraints`. The kinds are those of that table.
CREATE TABLE amble.order_log (
    kind text NOT NULL,
    host text NOT NULL,
    workspace bigint NOT NULL,              -- as in `exclusions`; 0 for the other kinds
    gap interval NOT NULL,
    since timestamptz NOT NULL,
    until timestamptz
);
CREATE INDEX ON amble.order_log (host, kind) WHERE until IS NULL;

-- The row is of `steering`, `skips`, `slowdowns` or `exclusions`. Gives nulls if it is no order.
CREATE FUNCTION amble.order_in(source name, fields jsonb) RETURNS amble.order_log
LANGUAGE sql STABLE AS $$
    SELECT CASE
            WHEN source = 'steering' THEN 'pause' WHEN source = 'skips' THEN 'skip'
            WHEN source = 'slowdowns' THEN 'slow'
            WHEN (fields->>'home_only')::boolean THEN 'home-only' ELSE 'exclusion' END,
        coalesce(fields->>'host', ''), coalesce((fields->>'workspace')::bigint, 0),
        coalesce((fields->>'gap')::interval, '0'), NULL::timestamptz, NULL::timestamptz
    WHERE fields IS NOT NULL AND (source != 'steering' OR (fields->>'is_paused')::boolean)
$$;

CREATE FUNCTION amble.log_order() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    ended amble.order_log := amble.order_in(TG_TABLE_NAME, to_jsonb(OLD));
    begun amble.order_log := amble.order_in(TG_TABLE_NAME, to_jsonb(NEW));
BEGIN
    IF ended IS DISTINCT FROM begun THEN
        UPDATE amble.order_log SET until = clock_timestamp()
        WHERE host = ended.host AND kind = ended.kind AND workspace = ended.workspace
            AND until IS NULL;
        INSERT INTO amble.order_log
        SELECT begun.kind, begun.host, begun.workspace, begun.gap, clock_timestamp()
        WHERE begun.kind IS NOT NULL;
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER log_order AFTER UPDATE OF is_paused ON amble.steering
    FOR EACH ROW EXECUTE FUNCTION amble.log_order();
CREATE TRIGGER log_order AFTER INSERT OR UPDATE OR DELETE ON amble.skips
    FOR EACH ROW EXECUTE FUNCTION amble.log_order();
CREATE TRIGGER log_order AFTER INSERT OR UPDATE OR DELETE ON amble.slowdowns
    FOR EACH ROW EXECUTE FUNCTION amble.log_order();
CREATE TRIGGER log_order AFTER INSERT OR UPDATE OR DELETE ON amble.exclusions
    FOR EACH ROW EXECUTE FUNCTION amble.log_order();

CREATE FUNCTION amble.log_end_of_skips() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE amble.order_log SET until = clock_timestamp() WHERE kind = 'skip' AND until IS NULL;
    RETURN NULL;
END $$;

CREATE TRIGGER log_end_of_skips AFTER UPDATE OF shift_began ON amble.job
    FOR EACH ROW EXECUTE FUNCTION amble.log_end_of_skips();
