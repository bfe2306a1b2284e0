-- Every change to a tournament, or to its entries or pairings, is made under the lock of its row here.
CREATE TABLE tournament.tournaments (
    tournament_id text COLLATE "C" PRIMARY KEY,
    -- An encoded `Tournament`. The five columns after it repeat the parts that lists need.
    message       bytea NOT NULL,
    organiser_id  text COLLATE "C" NOT NULL,
    status        integer NOT NULL,
    knockout      boolean NOT NULL,
    unlisted      boolean NOT NULL,
    create_ms     bigint NOT NULL,
    -- The organiser's, for the limits. It is cleared at the end.
    address       text NOT NULL,
    -- When a replica should next look at it. NULL once nothing is left to do.
    due_ms        bigint,
    version       bigint NOT NULL DEFAULT 0
);
CREATE INDEX tournaments_due ON tournament.tournaments (due_ms) WHERE due_ms IS NOT NULL;
CREATE INDEX tournaments_by_status ON tournament.tournaments (status, create_ms, tournament_id);
CREATE INDEX tournaments_of_organiser ON tournament.tournaments (organiser_id);

CREATE TABLE tournament.entries (
    tournament_id text COLLATE "C" NOT NULL,
    player_id     text COLLATE "C" NOT NULL,
    -- An `EntryStatus`.
    status        integer NOT NULL,
    rating        bigint NOT NULL,
    -- For the limits. It is cleared at the end.
    address       text NOT NULL,
    -- False for a player who was removed before any round. The row only keeps them from joining again.
    seeded        boolean NOT NULL DEFAULT true,
    PRIMARY KEY (tournament_id, player_id)
);
CREATE INDEX entries_of_player ON tournament.entries (player_id);

CREATE TABLE tournament.pairings (
    tournament_id text COLLATE "C" NOT NULL,
    round         integer NOT NULL,
    board         integer NOT NULL,
    top_bottom_id text COLLATE "C" NOT NULL,
    left_right_id text COLLATE "C" NOT NULL,
    ending        text,
    winner_id     text COLLATE "C" NOT NULL,
    game_id       text COLLATE "C" NOT NULL DEFAULT '',
    voided        boolean NOT NULL DEFAULT false,
    PRIMARY KEY (tournament_id, round, board)
);
CREATE INDEX pairings_of_game ON tournament.pairings (game_id);
CREATE INDEX pairings_voided ON tournament.pairings (game_id) WHERE voided;
