-- A guest has neither a name nor a password.
CREATE TABLE account.accounts (
    player_id     text COLLATE "C" PRIMARY KEY,
    name          text,
    folded_name   text COLLATE "C" UNIQUE,
    password_hash text,
    create_time   timestamptz NOT NULL DEFAULT now(),
    CHECK (num_nulls(name, folded_name, password_hash) IN (0, 3))
);

-- Refresh tokens are kept only as hashes. A sign-in that has ended stays for a while, so that a late retry of the
-- call that began it cannot bring it back.
CREATE TABLE account.sign_ins (
    sign_in_id   text COLLATE "C" PRIMARY KEY,
    player_id    text COLLATE "C" NOT NULL REFERENCES account.accounts ON DELETE CASCADE,
    refresh_hash bytea NOT NULL,
    create_time  timestamptz NOT NULL DEFAULT now(),
    expire_time  timestamptz NOT NULL
);
CREATE INDEX sign_ins_of_player ON account.sign_ins (player_id);
CREATE INDEX sign_ins_by_expiry ON account.sign_ins (expire_time);
