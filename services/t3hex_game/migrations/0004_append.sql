-- The one write path. It takes at most one step for each game, and returns the games whose step landed.
--
-- A step lands whole or not at all: its first event must follow the hash that the log ends with, and must win
-- its number. Steps of different games share the commit only for speed.
CREATE FUNCTION game.append(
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
    END IF;
    RETURN landed;
END
$$;
