-- Earlier releases cannot run after this.
-- The write path changes, so that Citus can distribute `events` and `outbox`. All other tables stay on its coordinator.
--
-- A function that takes a `shard_key` runs on the node that holds that key. Each of its statements names one game, so
-- Citus sends it to one shard. Given only that node's games, it needs no other node and no two-phase commit.
-- Those statements are in functions that take one `id`, since Citus copies all of a function's variables for each.

ALTER TABLE game.outbox
    ADD shard_key text COLLATE "C" NOT NULL DEFAULT '-0',
    DROP CONSTRAINT outbox_pkey, ADD PRIMARY KEY (shard_key, game_id, number);

-- The CRC-32 of the id, which picks the game's Redis partition. A game that has none counts as being in each.
ALTER TABLE game.games ADD crc bigint;

-- The least hash of each shard, and its node. Node 0 is the server that takes the connections.
CREATE FUNCTION game.shards() RETURNS TABLE (first_hash integer, node integer) LANGUAGE plpgsql AS $$
BEGIN
    IF to_regclass('pg_catalog.pg_dist_shard') IS NOT NULL THEN
        RETURN QUERY SELECT shardminvalue::integer, groupid FROM pg_dist_shard JOIN pg_dist_placement USING (shardid)
        WHERE logicalrelid = 'game.events'::regclass AND shardminvalue IS NOT NULL ORDER BY 1;
    END IF;
    IF NOT FOUND THEN
        RETURN QUERY SELECT (-2147483648)::integer, 0;
    END IF;
END
$$;

DROP FUNCTION game.append, game.try_append, game.beat, game.heartbeat;

-- Returns whether the event was stored. With a previous hash, it is stored only if the log ends with that.
CREATE FUNCTION game.append_event(
    id text, new_number integer, body bytea, new_hash bytea, new_key_id text, new_signature bytea, previous_hash bytea
) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    own_id text COLLATE "C" := id;
    last_hash bytea;
BEGIN
    IF previous_hash IS NOT NULL THEN
        SELECT hash INTO last_hash FROM game.events WHERE game_id = own_id ORDER BY number DESC LIMIT 1;
        IF last_hash IS DISTINCT FROM (CASE WHEN new_number > 1 THEN previous_hash END) THEN
            RETURN false;
        END IF;
    END IF;
    INSERT INTO game.events VALUES (own_id, new_number, body, new_hash, new_key_id, new_signature) ON CONFLICT DO NOTHING;
    RETURN FOUND;
END
$$;

-- The one write path. It takes at most one step for each game, and returns the games whose step landed.
--
-- A step lands whole or not at all: its first event must follow the hash that the log ends with, and must win
-- its number. Steps of different games share the commit only for speed.
CREATE FUNCTION game.append(
    shard_key text,
    -- One element for each event, in the order of the games' ids, so that replicas cannot deadlock.
    game_ids text[], numbers integer[], bodies bytea[], hashes bytea[], key_ids text[], signatures bytea[],
    -- Set for the first event of a step, and NULL for the rest.
    previous_hashes bytea[]
) RETURNS text[]
LANGUAGE plpgsql
-- The plans are kept, and must not be ones that suit only an empty table.
SET enable_seqscan = off
SET jit = off
SET plan_cache_mode = force_generic_plan
AS $$
DECLARE
    landed text[];
    follows boolean;
    first_number integer;
BEGIN
    FOR i IN 1..cardinality(game_ids) LOOP
        CONTINUE WHEN previous_hashes[i] IS NULL AND follows IS NOT TRUE;
        follows := game.append_event(
            game_ids[i], numbers[i], bodies[i], hashes[i], key_ids[i], signatures[i], previous_hashes[i]
        );
        IF follows AND previous_hashes[i] IS NOT NULL THEN
            landed := array_append(landed, game_ids[i]);
            first_number := coalesce(first_number, numbers[i]);
        END IF;
    END LOOP;
    IF landed IS NOT NULL THEN
        INSERT INTO game.outbox (shard_key, game_id, number, game_ids, numbers)
        VALUES (shard_key, landed[1], first_number, game_ids, numbers)
        ON CONFLICT DO NOTHING;  -- Only after events have been removed by hand.
    END IF;
    RETURN landed;
END
$$;

-- Fails if moves could not be stored. A heartbeat only updates rows, which still works on a full disk, so this
-- appends more than a page of events by the one write path, and takes them back.
CREATE FUNCTION game.try_append(shard_key text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM game.append(
        shard_key, array_fill(shard_key, '{16}'), '{1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16}',
        array_fill(repeat(' ', 1000)::bytea, '{16}'), array_fill(sha256(''), '{16}'),
        array_fill(''::text, '{16}'), array_fill(''::bytea, '{16}'), ARRAY[sha256('')]
    );
    RAISE SQLSTATE 'T3000';
EXCEPTION WHEN SQLSTATE 'T3000' THEN
END
$$;

-- One row of `events`, as `storage/rows.py` reads it.
CREATE FUNCTION game.framed(number integer, event bytea, hash bytea, key_id text, signature bytea) RETURNS bytea
LANGUAGE sql STABLE RETURN int4send(number) || int4send(length(event)) || int4send(octet_length(key_id))
    || int4send(length(signature)) || hash || event || textsend(key_id) || signature;

-- A game's rows past a number. If the next one is missing, as it is from a packed log, all of its rows.
CREATE FUNCTION game.tail(id text, known integer) RETURNS bytea LANGUAGE plpgsql AS $$
DECLARE
    own_id text COLLATE "C" := id;
    tail bytea;
    first_number integer;
BEGIN
    known := CASE known WHEN 0 THEN -1 ELSE known END;
    LOOP
        SELECT string_agg(game.framed(number, event, hash, key_id, signature), '' ORDER BY number), min(number)
        INTO tail, first_number FROM game.events WHERE game_id = own_id AND number > known;
        EXIT WHEN known = -1 OR tail IS NULL OR first_number = known + 1;
        known := -1;
    END LOOP;
    RETURN coalesce(tail, '');
END
$$;

CREATE FUNCTION game.tails(shard_key text, game_ids text[], numbers integer[]) RETURNS bytea[]
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    tails bytea[] := '{}';
BEGIN
    FOR i IN 1..cardinality(game_ids) LOOP
        tails := array_append(tails, game.tail(game_ids[i], numbers[i]));
    END LOOP;
    RETURN tails;
END
$$;

CREATE FUNCTION game.first_and_last(id text) RETURNS bytea LANGUAGE plpgsql AS $$
DECLARE
    own_id text COLLATE "C" := id;
    first_row bytea;
    last_row bytea;
BEGIN
    SELECT game.framed(number, event, hash, key_id, signature) INTO first_row
    FROM game.events WHERE game_id = own_id ORDER BY number LIMIT 1;
    SELECT game.framed(number, event, hash, key_id, signature) INTO last_row
    FROM game.events WHERE game_id = own_id ORDER BY number DESC LIMIT 1;
    RETURN coalesce(first_row || last_row, '');
END
$$;

CREATE FUNCTION game.ends(shard_key text, game_ids text[]) RETURNS bytea[]
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    ends bytea[] := '{}';
BEGIN
    FOR i IN 1..cardinality(game_ids) LOOP
        ends := array_append(ends, game.first_and_last(game_ids[i]));
    END LOOP;
    RETURN ends;
END
$$;

-- Shows that a worker can be used, and whether it has restarted.
CREATE FUNCTION game.server_start(shard_key text) RETURNS timestamptz LANGUAGE plpgsql AS $$
BEGIN
    IF 'off' IN (current_setting('fsync'), current_setting('synchronous_commit')) THEN
        RAISE 'A worker has fsync or synchronous_commit off, so a crash could lose moves. Turn it on.';
    END IF;
    RETURN pg_postmaster_start_time();
END
$$;

-- Each node has its own proven time and its own outages. `advance_ms` is when `last_ms` was last worked out.
ALTER TABLE game.pulse DROP outages, ADD node integer PRIMARY KEY DEFAULT 0, ADD advance_ms bigint NOT NULL DEFAULT 0;
ALTER TABLE game.outages ADD node integer NOT NULL DEFAULT 0, DROP CONSTRAINT outages_pkey, ADD PRIMARY KEY (node, start_ms);
ALTER TABLE game.heartbeats
    ADD node integer NOT NULL DEFAULT 0, DROP CONSTRAINT heartbeats_pkey, ADD PRIMARY KEY (node, replica);

-- A replica writes its own row. It advances the node's row only if no other replica is doing so or has just done so,
-- so the work on that row does not grow with the number of replicas.
CREATE FUNCTION game.heartbeat(
    own_node integer, own_replica text, own_proven_ms bigint,
    -- Whether this replica has refused a move, which is an outage however brief.
    failed boolean,
    -- The node's row is left alone if it was advanced more recently than this.
    fresh_ms integer,
    -- A longer wait for proof is an outage.
    longest_gap_ms integer,
    -- By when the games of a silent replica have moved to another.
    failover_ms integer,
    OUT now_ms double precision, OUT all_proven_ms bigint, OUT outage_end_ms bigint, OUT server_start timestamptz
) LANGUAGE plpgsql AS $$
DECLARE
    before bigint;
    advanced bigint;
    beat_ms bigint := floor(date_part('epoch', clock_timestamp()) * 1000);
BEGIN
    SELECT last_ms INTO all_proven_ms FROM game.pulse WHERE node = own_node;
    IF NOT FOUND THEN
        INSERT INTO game.pulse (node) VALUES (own_node) ON CONFLICT DO NOTHING;
    END IF;
    IF failed OR all_proven_ms IS NULL OR beat_ms - all_proven_ms > longest_gap_ms THEN
        SELECT last_ms INTO before FROM game.pulse WHERE node = own_node FOR UPDATE;
    ELSE
        SELECT last_ms INTO before FROM game.pulse
        WHERE node = own_node AND abs(beat_ms - advance_ms) >= fresh_ms FOR UPDATE SKIP LOCKED;
    END IF;
    advanced := CASE WHEN FOUND THEN floor(date_part('epoch', clock_timestamp()) * 1000) END;
    INSERT INTO game.heartbeats (node, replica, proven_ms) VALUES (own_node, own_replica, own_proven_ms)
    ON CONFLICT (node, replica) DO UPDATE SET proven_ms = excluded.proven_ms;
    IF advanced IS NOT NULL THEN
        beat_ms := advanced;
        IF beat_ms - own_proven_ms <= longest_gap_ms THEN
            DELETE FROM game.heartbeats WHERE node = own_node AND beat_ms - proven_ms > failover_ms;
        END IF;
        SELECT greatest(before, min(proven_ms)) INTO all_proven_ms FROM game.heartbeats WHERE node = own_node;
        IF before > 0 AND before < beat_ms AND (failed OR all_proven_ms > before AND beat_ms - before > longest_gap_ms) THEN
            -- One that overlaps the last outage extends it.
            INSERT INTO game.outages (node, start_ms, end_ms)
            SELECT own_node, CASE WHEN end_ms >= before THEN start_ms ELSE before END, beat_ms
            FROM (SELECT) AS one
            LEFT JOIN (SELECT * FROM game.outages WHERE node = own_node ORDER BY start_ms DESC LIMIT 1) AS latest ON true
            ON CONFLICT (node, start_ms) DO UPDATE SET end_ms = excluded.end_ms;
        END IF;
        UPDATE game.pulse SET last_ms = all_proven_ms, advance_ms = beat_ms WHERE node = own_node;
    END IF;
    outage_end_ms := coalesce((SELECT end_ms FROM game.outages WHERE node = own_node ORDER BY start_ms DESC LIMIT 1), 0);
    now_ms := date_part('epoch', clock_timestamp()) * 1000;
    server_start := pg_postmaster_start_time();
END
$$;

-- While Citus distributes a table, it suspends any trigger that names TRUNCATE.
CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR DELETE ON game.events
    FOR EACH STATEMENT EXECUTE FUNCTION game.refuse_change();
CREATE TRIGGER never_emptied BEFORE TRUNCATE ON game.events FOR EACH STATEMENT EXECUTE FUNCTION game.refuse_change();
ALTER TABLE game.events ENABLE ALWAYS TRIGGER append_only, ENABLE ALWAYS TRIGGER never_emptied;
