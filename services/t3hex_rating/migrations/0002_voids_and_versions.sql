-- A voided game keeps its row, with a `change` of 0. `voided_change` is what it was.
ALTER TABLE rating.changes ADD voided_change integer, ADD void_ms bigint, ADD void_reason text NOT NULL DEFAULT '';

-- A copy of who is banned or erased. They keep their ratings, but are not listed.
CREATE TABLE rating.shut_out (player_id text COLLATE "C" PRIMARY KEY);

-- Every transaction that changes ratings first adds one to `version`. The leaderboard can be read as it was at any
-- version from `oldest_version` on, so its pages fit together.
ALTER TABLE rating.progress ADD version bigint NOT NULL DEFAULT 0, ADD oldest_version bigint NOT NULL DEFAULT 0;
ALTER TABLE rating.ratings ADD version bigint NOT NULL DEFAULT 0, ADD listed boolean NOT NULL DEFAULT true;

CREATE TABLE rating.past_ratings (
    LIKE rating.ratings,
    until_version bigint NOT NULL,
    until_time    timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX past_ratings_by_version ON rating.past_ratings (until_version);

CREATE FUNCTION rating.stamp() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.version := (SELECT version FROM rating.progress);
    NEW.listed := NEW.wins + NEW.losses > 0 AND NOT EXISTS (SELECT FROM rating.shut_out WHERE player_id = NEW.player_id);
    IF TG_OP = 'UPDATE' AND OLD.listed AND OLD.version < NEW.version THEN
        INSERT INTO rating.past_ratings SELECT OLD.*, NEW.version;
    END IF;
    RETURN NEW;
END
$$;

CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON rating.ratings FOR EACH ROW EXECUTE FUNCTION rating.stamp();

CREATE OR REPLACE FUNCTION rating.count_holders() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' AND OLD.listed THEN
        UPDATE rating.holders SET players = players - 1 WHERE size = OLD.size AND rating = OLD.rating;
    END IF;
    IF NEW.listed THEN
        INSERT INTO rating.holders VALUES (NEW.size, NEW.rating, 1)
        ON CONFLICT (size, rating) DO UPDATE SET players = holders.players + 1;
    END IF;
    RETURN NULL;
END
$$;

-- Reads the finished games again, since format 1 kept no note of those that it skipped for failing their audit.
UPDATE rating.progress SET cursor = '';
