ALTER TABLE matchmaker.seeks ADD address text NOT NULL DEFAULT '', ADD unrated_reason text NOT NULL DEFAULT '';

-- A row for each player of each game from a pool, kept for 30 days. The address is kept for one.
CREATE TABLE matchmaker.seats (
    match_id    text COLLATE "C" NOT NULL,
    player_id   text COLLATE "C" NOT NULL,
    opponent_id text COLLATE "C" NOT NULL,
    seek_id     text COLLATE "C" NOT NULL,
    address     text COLLATE "C" NOT NULL,
    pool        text NOT NULL,
    rated       boolean NOT NULL,
    unrated_reason text NOT NULL,
    -- How well the opponent's record spoke for them when the two were paired.
    opponent_standing text NOT NULL CHECK (opponent_standing IN ('unknown', 'new', 'established')),
    -- Whether this is a newcomer, and the opponent is not a newcomer at the same address.
    on_trial    boolean NOT NULL,
    -- Whether the opponent is at another address.
    away        boolean NOT NULL,
    -- Whether the game is unrated only because of the opponent, so that this player may leave it.
    may_decline boolean NOT NULL,
    create_time timestamptz NOT NULL DEFAULT now(),
    -- The rest is learnt from `game`: soon for the attendance, and at either player's next seek for the result.
    check_time  timestamptz NOT NULL DEFAULT now() + interval '1 second',
    game_id     text COLLATE "C",
    attendance  text CHECK (attendance IN ('came', 'no_show', 'excused')),
    end_time    timestamptz,
    won         boolean,  -- NULL in a game that is aborted or in play.
    PRIMARY KEY (match_id, player_id)
);
CREATE INDEX seats_of_player ON matchmaker.seats (player_id, create_time);
CREATE INDEX seats_of_address ON matchmaker.seats (address, create_time) WHERE address <> '';
CREATE INDEX seats_awaited ON matchmaker.seats (check_time) WHERE attendance IS NULL;
CREATE INDEX seats_by_age ON matchmaker.seats (create_time);
