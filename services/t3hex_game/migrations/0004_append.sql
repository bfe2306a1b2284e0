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
    listed_ids text[], top_bottom_ids text[], left_right_ids text[], starts bigint[], ends bigint[]
) RETURNS SETOF text
LANGUAGE plpgsql
-- The plan is kept, and must not be one that suits only an empty table or a small batch.
SET enable_seqscan = off
SET enable_nestloop = off
SET jit = off
SET plan_cache_mode = force_generic_plan
AS $$
BEGIN
    RETURN QUERY
    WITH offered AS (
        SELECT * FROM unnest(game_ids, numbers, bodies, hashes, key_ids, signatures, previous_hashes)
            AS offered (game_id, number, event, hash, key_id, signature, previous_hash)
    ), landed AS (
        INSERT INTO game.events
        SELECT game_id, number, event, hash, key_id, signature
        FROM offered
        WHERE previous_hash IS NOT NULL AND (number = 1 OR previous_hash = (
            SELECT hash FROM game.events WHERE game_id = offered.game_id AND number = offered.number - 1
        ))
        ORDER BY game_id  -- The same order in every replica, so that they cannot deadlock.
        ON CONFLICT DO NOTHING
        RETURNING game_id
    ), rest AS (
        INSERT INTO game.events
        SELECT game_id, number, event, hash, key_id, signature
        FROM offered
        WHERE previous_hash IS NULL AND game_id IN (SELECT game_id FROM landed)
    ), to_publish AS (
        INSERT INTO game.outbox
        SELECT game_id, max(number) FROM offered WHERE game_id IN (SELECT game_id FROM landed) GROUP BY game_id
    ), listed AS (
        INSERT INTO game.games
        SELECT * FROM unnest(listed_ids, top_bottom_ids, left_right_ids, starts, ends) AS listed (game_id)
        WHERE game_id IN (SELECT game_id FROM landed)
        ON CONFLICT (game_id) DO UPDATE SET end_ms = excluded.end_ms, finish_order = NULL
    )
    SELECT game_id FROM landed;
END
$$;
