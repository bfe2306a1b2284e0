-- Everything here is a projection of the finished games.

-- One row for each player of each rated game. The primary key is why a game counts once.
CREATE TABLE rating.changes (
    game_id     text COLLATE "C" NOT NULL,
    player_id   text COLLATE "C" NOT NULL,
    opponent_id text COLLATE "C" NOT NULL,
    size        integer NOT NULL,
    end_ms      bigint NOT NULL,
    change      integer NOT NULL,
    PRIMARY KEY (game_id, player_id)
);
CREATE INDEX changes_of_player ON rating.changes (player_id, size, end_ms, game_id) INCLUDE (change);

CREATE TABLE rating.ratings (
    player_id text COLLATE "C" NOT NULL,
    size      integer NOT NULL,
    rating    bigint NOT NULL,
    wins      integer NOT NULL,
    losses    integer NOT NULL,
    PRIMARY KEY (player_id, size)
);
CREATE INDEX ratings_in_order ON rating.ratings (size, rating, player_id);

-- How many players hold each rating, so that a rank is a sum over ratings and not a count of players.
CREATE TABLE rating.holders (
    size    integer NOT NULL,
    rating  bigint NOT NULL,
    players integer NOT NULL,
    PRIMARY KEY (size, rating)
);

CREATE FUNCTION rating.count_holders() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' THEN
        UPDATE rating.holders SET players = players - 1 WHERE size = OLD.size AND rating = OLD.rating;
    END IF;
    INSERT INTO rating.holders VALUES (NEW.size, NEW.rating, 1)
    ON CONFLICT (size, rating) DO UPDATE SET players = holders.players + 1;
    RETURN NULL;
END
$$;

CREATE TRIGGER count_holders AFTER INSERT OR UPDATE ON rating.ratings
    FOR EACH ROW EXECUTE FUNCTION rating.count_holders();

-- How far the finished games have been read. It is saved with the changes, and its row lock orders the replicas.
CREATE TABLE rating.progress (cursor text NOT NULL);
INSERT INTO rating.progress VALUES ('');
