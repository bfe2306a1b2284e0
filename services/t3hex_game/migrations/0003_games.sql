-- A projection of the logs, for listing games. Times are milliseconds since 1970.
CREATE TABLE game.games (
    game_id       text COLLATE "C" PRIMARY KEY,
    top_bottom_id text COLLATE "C" NOT NULL,
    left_right_id text COLLATE "C" NOT NULL,
    start_ms      bigint NOT NULL,
    end_ms        bigint,
    rated         boolean NOT NULL DEFAULT false,
    finish_order  bigint
);

CREATE INDEX games_of_top_bottom ON game.games (top_bottom_id, start_ms, game_id);
CREATE INDEX games_of_left_right ON game.games (left_right_id, start_ms, game_id);
CREATE INDEX games_in_play ON game.games (start_ms, game_id) WHERE end_ms IS NULL;
CREATE INDEX games_to_order ON game.games (end_ms) WHERE rated AND end_ms IS NOT NULL AND finish_order IS NULL;
CREATE INDEX games_in_finish_order ON game.games (finish_order) WHERE finish_order IS NOT NULL;
-- Each person's games in play against Zen, for the limit on them.
CREATE INDEX games_against_zen ON game.games (
    (CASE WHEN top_bottom_id LIKE 'zen-%' THEN left_right_id ELSE top_bottom_id END)
) WHERE end_ms IS NULL AND (top_bottom_id LIKE 'zen-%' OR left_right_id LIKE 'zen-%');

-- The last `finish_order` given out. `series` tells a cursor of this database from one of another.
CREATE TABLE game.finish_counter (
    series uuid NOT NULL DEFAULT gen_random_uuid(),
    last   bigint NOT NULL DEFAULT 0
);
INSERT INTO game.finish_counter DEFAULT VALUES;

-- A sequence drawn at the moment of finishing would commit out of order, and a reader would skip games.
-- So finished rated games are numbered afterwards, by one transaction at a time.
CREATE FUNCTION game.order_finished_games() RETURNS game.finish_counter LANGUAGE plpgsql AS $$
DECLARE
    counter game.finish_counter;
    numbered bigint;
BEGIN
    SELECT * INTO counter FROM game.finish_counter FOR UPDATE;
    UPDATE game.games SET finish_order = counter.last + waiting.place
    FROM (
        SELECT game_id, row_number() OVER () AS place
        FROM (
            SELECT game_id FROM game.games WHERE rated AND end_ms IS NOT NULL AND finish_order IS NULL
            ORDER BY end_ms LIMIT 1000 FOR UPDATE SKIP LOCKED
        ) AS oldest
    ) AS waiting
    WHERE games.game_id = waiting.game_id;
    GET DIAGNOSTICS numbered = ROW_COUNT;
    UPDATE game.finish_counter SET last = last + numbered WHERE numbered > 0;
    RETURN counter;
END
$$;
