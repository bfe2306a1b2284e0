-- Commits that Redis is not yet known to have, each named by its last event.
-- Rows are deleted once published, so there is no cursor for a late commit to slip behind.
CREATE TABLE game.outbox (
    game_id     text COLLATE "C" NOT NULL,
    number      integer NOT NULL,
    commit_time timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (game_id, number)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);
