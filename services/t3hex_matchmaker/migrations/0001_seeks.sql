-- A seek waits in pools, behind a challenge's code, or for a rematch. Its row outlives it for a day, so that a
-- caller who comes back learns what became of it.
CREATE TABLE matchmaker.seeks (
    seek_id     text COLLATE "C" PRIMARY KEY,
    player_id   text COLLATE "C" NOT NULL,
    pools       text[] NOT NULL,     -- Each is variant/size/bank.
    ratings     integer[] NOT NULL,  -- The player's, for each pool.
    code        text COLLATE "C" UNIQUE,
    rematch_of  text COLLATE "C",
    state       text NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'matched', 'cancelled', 'replaced')),
    create_time timestamptz NOT NULL DEFAULT now(),
    -- When a replica last vouched that the caller's stream was open; NULL before that, and once it has closed.
    seen_time   timestamptz,
    match_id    text,
    match_pool  text,
    opponent_id text COLLATE "C",
    CHECK ((state = 'matched') = (num_nulls(match_id, match_pool, opponent_id) = 0)),
    CHECK (opponent_id <> player_id)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);

CREATE UNIQUE INDEX one_seek_at_a_time ON matchmaker.seeks (player_id) WHERE state = 'waiting';
CREATE INDEX seeks_by_sighting ON matchmaker.seeks (seen_time) WHERE state = 'waiting';
CREATE INDEX seeks_by_age ON matchmaker.seeks (create_time);
CREATE INDEX rematches ON matchmaker.seeks (rematch_of) WHERE state = 'matched' AND rematch_of IS NOT NULL;
