-- Earlier releases cannot run after this.
-- A finished log is packed: row 0 takes the bytes of all its events but the last, each after its length, and replaces
-- their rows. The hashes follow from the bytes. The database makes the pack itself.

ALTER TABLE game.events DROP CONSTRAINT events_number_check, ADD CHECK (number >= 0) NOT VALID;

-- The ledger's entries before this one have had their games packed.
CREATE TABLE game.packing (position bigint NOT NULL);
INSERT INTO game.packing VALUES (0);

-- It leaves a log as it is unless that is sealed and the pack would give every row back exactly.
CREATE FUNCTION game.fill_pack() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- On Citus, the trigger's table is a shard.
    EXECUTE format($query$
        SELECT string_agg(int4send(length(event)) || event, '' ORDER BY number) FILTER (WHERE number < last_number)
        FROM (
            SELECT *, count(*) OVER () AS last_number, row_number() OVER in_order AS place,
                lag(hash, 1, decode(repeat('00', 32), 'hex')) OVER in_order AS previous_hash
            FROM %s WHERE game_id = $1 WINDOW in_order AS (ORDER BY number)
        ) AS log
        HAVING bool_and(
            number = place AND hash = sha256(previous_hash || event)
            AND (key_id <> '' OR signature <> '') = (number = last_number)
        )
    $query$, TG_RELID::regclass) INTO NEW.event USING NEW.game_id;
    IF NEW.event IS NULL THEN
        RETURN NULL;
    END IF;
    NEW.number := 0;
    NEW.hash := sha256(NEW.event);
    NEW.key_id := '';
    NEW.signature := '';
    RETURN NEW;
END
$$;

CREATE TRIGGER fill_pack BEFORE INSERT ON game.events FOR EACH ROW WHEN (NEW.event IS NULL) EXECUTE FUNCTION game.fill_pack();

CREATE FUNCTION game.drop_packed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('DELETE FROM %s WHERE game_id = $1 AND number > 0 AND key_id = $2', TG_RELID::regclass)
    USING NEW.game_id, '';
    RETURN NULL;
END
$$;

CREATE TRIGGER drop_packed AFTER INSERT ON game.events
    FOR EACH ROW WHEN (NEW.number = 0) EXECUTE FUNCTION game.drop_packed();

-- Only a trigger can delete from `events`, and then only a row whose bytes are in its game's pack.
CREATE OR REPLACE FUNCTION game.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    allowed boolean := TG_OP = 'DELETE' AND pg_trigger_depth() > 1 AND TG_TABLE_NAME ~ '^events';
BEGIN
    IF allowed AND TG_LEVEL = 'ROW' THEN
        EXECUTE format('SELECT position($2 IN event) > 0 FROM %s WHERE game_id = $1 AND number = 0', TG_RELID::regclass)
        INTO allowed USING OLD.game_id, int4send(length(OLD.event)) || OLD.event;
    END IF;
    IF allowed THEN
        RETURN OLD;
    END IF;
    RAISE insufficient_privilege USING MESSAGE = format('game.%s is append-only: %s is refused', TG_TABLE_NAME, TG_OP);
END
$$;

CREATE TRIGGER only_packed BEFORE DELETE ON game.events
    FOR EACH ROW WHEN (pg_trigger_depth() > 0) EXECUTE FUNCTION game.refuse_change();
ALTER TABLE game.events ENABLE ALWAYS TRIGGER only_packed;

CREATE FUNCTION game.pack(shard_key text, game_ids text[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    id text COLLATE "C";
BEGIN
    FOREACH id IN ARRAY game_ids LOOP
        INSERT INTO game.events (game_id) VALUES (id);
    END LOOP;
END
$$;
