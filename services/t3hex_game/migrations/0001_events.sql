-- The logs. The primary key is the only lock: of two commands that race for a number, one lands.
CREATE TABLE game.events (
    game_id   text COLLATE "C" NOT NULL,
    number    integer NOT NULL CHECK (number >= 1),
    event     bytea NOT NULL,
    hash      bytea NOT NULL CHECK (length(hash) = 32),
    key_id    text NOT NULL,
    signature bytea NOT NULL,
    PRIMARY KEY (game_id, number)
);

CREATE FUNCTION game.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE insufficient_privilege USING MESSAGE = format('game.events is append-only: %s is refused', TG_OP);
END
$$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON game.events
    FOR EACH STATEMENT EXECUTE FUNCTION game.refuse_change();

-- ALWAYS, so that session_replication_role does not switch it off.
ALTER TABLE game.events ENABLE ALWAYS TRIGGER append_only;
