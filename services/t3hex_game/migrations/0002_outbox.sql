-- Commits that Redis is not yet known to have, each named by the first event that it added to its first game.
-- Rows are deleted once published, so there is no cursor for a late commit to slip behind.
CREATE TABLE game.outbox (
    game_id     text COLLATE "C" NOT NULL,
    number      integer NOT NULL,
    -- The events that it offered. For any that lost its race, the winner is published once more.
    game_ids    text[] NOT NULL,
    numbers     integer[] NOT NULL,
    commit_time timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (game_id, number)
) WITH (
    autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false,
    toast_tuple_target = 8160  -- A row lives for under a second, and is not worth compressing.
);
