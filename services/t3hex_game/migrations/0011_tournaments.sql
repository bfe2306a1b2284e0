-- Where a game stands in a tournament. The row is written before its game starts.
CREATE TABLE game.tournament_games (
    game_id       text COLLATE "C" PRIMARY KEY,
    tournament_id text COLLATE "C" NOT NULL,
    round         integer NOT NULL
);
