-- Operators' rulings, each an encoded `VoidRuling`. Like the events, they can only be added to.
CREATE TABLE game.voids (game_id text COLLATE "C" PRIMARY KEY, ruling bytea NOT NULL);

CREATE OR REPLACE FUNCTION game.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE insufficient_privilege USING MESSAGE = format('game.%s is append-only: %s is refused', TG_TABLE_NAME, TG_OP);
END
$$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON game.voids
    FOR EACH STATEMENT EXECUTE FUNCTION game.refuse_change();
ALTER TABLE game.voids ENABLE ALWAYS TRIGGER append_only;

-- Why a pairing in a rated pool was not rated.
CREATE TABLE game.unrated_pairings (game_id text COLLATE "C" PRIMARY KEY, reason text NOT NULL);

-- Finished rated games that failed their audit, and so have not been given to `rating`.
CREATE TABLE game.uncounted (game_id text COLLATE "C" PRIMARY KEY, check_time timestamptz NOT NULL DEFAULT now());
