-- Each replica's word that every move which reached a port before `proven_ms`, on its way there, has been stored.
-- From here on, `game.pulse.last_ms` is the time up to which all of them have said so.
CREATE TABLE game.heartbeats (replica text PRIMARY KEY, proven_ms bigint NOT NULL) WITH (fillfactor = 10);

CREATE FUNCTION game.heartbeat(
    own_replica text, own_proven_ms bigint,
    -- Whether this replica has refused a move, which is an outage however brief.
    failed boolean,
    -- A longer wait for proof is an outage.
    longest_gap_ms integer,
    -- By when the games of a silent replica have moved to another.
    failover_ms integer,
    OUT now_ms double precision, OUT all_proven_ms bigint, OUT outage_end_ms bigint, OUT server_start timestamptz
) LANGUAGE plpgsql AS $$
DECLARE
    before bigint;
    beat_ms bigint;
BEGIN
    SELECT last_ms INTO before FROM game.pulse FOR UPDATE;
    now_ms := date_part('epoch', clock_timestamp()) * 1000;
    beat_ms := floor(now_ms);
    INSERT INTO game.heartbeats VALUES (own_replica, own_proven_ms)
    ON CONFLICT (replica) DO UPDATE SET proven_ms = excluded.proven_ms;
    IF beat_ms - own_proven_ms <= longest_gap_ms THEN
        DELETE FROM game.heartbeats WHERE beat_ms - proven_ms > failover_ms;
    END IF;
    SELECT greatest(before, min(proven_ms)) INTO all_proven_ms FROM game.heartbeats;
    IF before > 0 AND before < beat_ms AND (failed OR all_proven_ms > before AND beat_ms - before > longest_gap_ms) THEN
        -- One that overlaps the last outage extends it.
        INSERT INTO game.outages
        SELECT CASE WHEN end_ms >= before THEN start_ms ELSE before END, beat_ms
        FROM (SELECT) AS one LEFT JOIN (SELECT * FROM game.outages ORDER BY start_ms DESC LIMIT 1) AS latest ON true
        ON CONFLICT (start_ms) DO UPDATE SET end_ms = excluded.end_ms;
    END IF;
    UPDATE game.pulse SET last_ms = all_proven_ms WHERE last_ms IS DISTINCT FROM all_proven_ms;
    outage_end_ms := coalesce((SELECT end_ms FROM game.outages ORDER BY start_ms DESC LIMIT 1), 0);
    server_start := pg_postmaster_start_time();
END
$$;

-- Fails if moves could not be stored. A heartbeat only updates rows, which still works on a full disk, so this
-- appends more than a page of events by the one write path, and takes them back.
CREATE FUNCTION game.try_append() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM game.append(ids, ones, bodies, hashes, blanks, bodies, hashes, ids, ids, ids, times, times, unrated)
    FROM (
        SELECT array_agg(format('- %s %s', pg_backend_pid(), n)) AS ids, array_agg(1) AS ones,
            array_agg(sha512(n::text::bytea)) AS bodies, array_agg(sha256('')) AS hashes,
            array_agg(''::text) AS blanks, array_agg(0::bigint) AS times, array_agg(false) AS unrated
        FROM generate_series(1, 128) AS n
    ) AS steps;
    RAISE SQLSTATE 'T3000';
EXCEPTION WHEN SQLSTATE 'T3000' THEN
END
$$;
