-- When a replica last showed, by committing, that it could take a move. Times are milliseconds since 1970.
CREATE TABLE game.pulse (last_ms bigint, outages integer NOT NULL DEFAULT 0) WITH (fillfactor = 10);
INSERT INTO game.pulse DEFAULT VALUES;

-- The gaps in the pulse: times when no replica could.
CREATE TABLE game.outages (start_ms bigint PRIMARY KEY, end_ms bigint NOT NULL);

CREATE FUNCTION game.beat(longest_gap_ms integer, OUT now_ms double precision, OUT outage_count integer)
LANGUAGE plpgsql AS $$
DECLARE
    before bigint;
    beat_ms bigint;
BEGIN
    SELECT last_ms, outages INTO before, outage_count FROM game.pulse FOR UPDATE;
    now_ms := date_part('epoch', clock_timestamp()) * 1000;
    beat_ms := floor(now_ms);
    IF beat_ms - before > longest_gap_ms THEN
        INSERT INTO game.outages VALUES (before, beat_ms);
        outage_count := outage_count + 1;
    END IF;
    UPDATE game.pulse SET last_ms = greatest(last_ms, beat_ms), outages = outage_count;
END
$$;
