-- Earlier releases cannot run after this.
-- They would end games without putting them on record, and count voided games in a rebuild.

-- The ledger's entries, and the hashes of its tiles above level 0.
CREATE TABLE game.ledger (
    position bigint PRIMARY KEY,
    kind     text NOT NULL,
    subject  text COLLATE "C" NOT NULL,
    entry    bytea NOT NULL
);
CREATE UNIQUE INDEX ledger_by_subject ON game.ledger (subject, kind) WHERE kind <> 'restore';
CREATE TABLE game.ledger_hashes (level integer, position bigint, hash bytea NOT NULL, PRIMARY KEY (level, position));

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON game.ledger
    FOR EACH STATEMENT EXECUTE FUNCTION game.refuse_change();
ALTER TABLE game.ledger ENABLE ALWAYS TRIGGER append_only;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON game.ledger_hashes
    FOR EACH STATEMENT EXECUTE FUNCTION game.refuse_change();
ALTER TABLE game.ledger_hashes ENABLE ALWAYS TRIGGER append_only;

-- Changes when a standby is promoted, or a server is recovered to a point in time.
CREATE FUNCTION game.timeline() RETURNS text LANGUAGE sql AS 'SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8)';

-- The one row from which checkpoints are signed. Its lock orders the replicas.
CREATE TABLE game.ledger_head (
    ledger_id     uuid NOT NULL DEFAULT gen_random_uuid(),
    size          bigint NOT NULL DEFAULT 0,
    frontier      bytea NOT NULL DEFAULT '',
    -- These show that the database has been restored: a row that is loaded from a dump gets another `xmin`.
    writer        xid NOT NULL DEFAULT pg_current_xact_id()::xid,
    timeline      text NOT NULL DEFAULT game.timeline(),
    -- A copy of the data folder shows nothing, so the size at PostgreSQL's last start is kept for the operator.
    server_start  timestamptz NOT NULL DEFAULT pg_postmaster_start_time(),
    size_at_start bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 10);
INSERT INTO game.ledger_head DEFAULT VALUES;

-- Games that may have something to enter. It has no key by game, so that a move never waits for the ledger.
CREATE TABLE game.ledger_queue (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    game_id text COLLATE "C" NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);
INSERT INTO game.ledger_queue (game_id) SELECT game_id FROM game.games ORDER BY start_ms, game_id;

-- The one write path, which also queues each game that it starts or ends.
CREATE OR REPLACE FUNCTION game.append(
    -- One element for each event.
    game_ids text[], numbers integer[], bodies bytea[], hashes bytea[], key_ids text[], signatures bytea[],
    -- Set for the first event of a step, and NULL for the rest.
    previous_hashes bytea[],
    -- One element for each step that starts or ends a game.
    listed_ids text[], top_bottom_ids text[], left_right_ids text[], starts bigint[], ends bigint[],
    rated_flags boolean[]
) RETURNS text[]
LANGUAGE plpgsql
-- The plans are kept, and must not be ones that suit only an empty table or a small batch.
SET enable_seqscan = off
SET jit = off
SET plan_cache_mode = force_generic_plan
AS $$
DECLARE
    landed text[];
    first_id text;
BEGIN
    WITH added AS (
        INSERT INTO game.events
        SELECT game_id, number, event, hash, key_id, signature
        FROM (
            SELECT unnest(game_ids) COLLATE "C" AS game_id, unnest(numbers) AS number, unnest(bodies) AS event,
                unnest(hashes) AS hash, unnest(key_ids) AS key_id, unnest(signatures) AS signature,
                unnest(previous_hashes) AS previous_hash
        ) AS offered
        WHERE previous_hash IS NOT NULL AND (number = 1 OR previous_hash = (
            SELECT hash FROM game.events WHERE game_id = offered.game_id AND number = offered.number - 1
        ))
        ORDER BY game_id  -- The same order in every replica, so that they cannot deadlock.
        ON CONFLICT DO NOTHING
        RETURNING game_id
    )
    SELECT array_agg(game_id), min(game_id) INTO landed, first_id FROM added;
    IF landed IS NULL THEN
        RETURN NULL;
    END IF;

    INSERT INTO game.outbox VALUES (first_id, numbers[array_position(game_ids, first_id)], game_ids, numbers)
    ON CONFLICT DO NOTHING;  -- Only after events have been removed by hand.
    IF array_position(previous_hashes, NULL) IS NOT NULL THEN
        INSERT INTO game.events
        SELECT game_id, number, event, hash, key_id, signature
        FROM unnest(game_ids, numbers, bodies, hashes, key_ids, signatures, previous_hashes)
            AS offered (game_id, number, event, hash, key_id, signature, previous_hash)
        WHERE previous_hash IS NULL AND game_id = ANY(landed);
    END IF;
    IF cardinality(listed_ids) > 0 THEN
        INSERT INTO game.games
        SELECT * FROM unnest(listed_ids, top_bottom_ids, left_right_ids, starts, ends, rated_flags) AS listed (game_id)
        WHERE game_id = ANY(landed)
        ON CONFLICT (game_id) DO UPDATE SET end_ms = excluded.end_ms, finish_order = NULL;
        INSERT INTO game.ledger_queue (game_id) SELECT id FROM unnest(listed_ids) AS id WHERE id = ANY(landed);
    END IF;
    RETURN landed;
END
$$;
