-- A guest has neither a password nor an outside identity. An erased account keeps nothing but its id.
CREATE TABLE account.accounts (
    player_id     text COLLATE "C" PRIMARY KEY,
    name          text,
    folded_name   text COLLATE "C" UNIQUE,
    password_hash text,
    open_id       text COLLATE "C" UNIQUE,  -- A hash of the issuer and the subject.
    banned        boolean NOT NULL DEFAULT false,
    erased        boolean NOT NULL DEFAULT false,
    create_time   timestamptz NOT NULL DEFAULT now(),
    CHECK ((name IS NULL) = (folded_name IS NULL))
);

-- Refresh tokens are kept only as hashes. A sign-in that has ended stays for a day, so that the services can be
-- told, and a late retry of the call that began it cannot bring it back.
CREATE TABLE account.sign_ins (
    sign_in_id    text COLLATE "C" PRIMARY KEY,
    player_id     text COLLATE "C" NOT NULL REFERENCES account.accounts,
    refresh_hash  bytea NOT NULL,
    create_time   timestamptz NOT NULL DEFAULT now(),
    expire_time   timestamptz NOT NULL,
    previous_hash bytea,
    generation    integer NOT NULL DEFAULT 1
);
CREATE INDEX sign_ins_of_player ON account.sign_ins (player_id);
CREATE INDEX sign_ins_by_expiry ON account.sign_ins (expire_time);
