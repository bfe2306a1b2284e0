-- A challenge may name the only player who can accept it. A rematch names the other player of its game.
ALTER TABLE matchmaker.seeks
    ADD invitee_id text COLLATE "C",
    ADD decline_reason integer NOT NULL DEFAULT 0,  -- A `DeclineReason`.
    DROP CONSTRAINT seeks_state_check,
    ADD CONSTRAINT seeks_state_check CHECK (state IN ('waiting', 'matched', 'cancelled', 'replaced', 'declined'));
CREATE INDEX seeks_by_invitee ON matchmaker.seeks (invitee_id, create_time) WHERE invitee_id IS NOT NULL;

-- A bot account is online until its lease expires. Its row stays for a day after that.
CREATE TABLE matchmaker.bots (
    player_id   text COLLATE "C" PRIMARY KEY,
    address     text COLLATE "C" NOT NULL,
    limits      bytea NOT NULL,  -- A `BotLimits`.
    busy        boolean NOT NULL,
    create_time timestamptz NOT NULL DEFAULT now(),
    expire_time timestamptz NOT NULL
);
