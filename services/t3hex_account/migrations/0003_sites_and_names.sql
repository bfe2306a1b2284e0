-- Earlier releases cannot run after this.
-- They would ignore a site's bans, and register names that look like others.

ALTER TABLE account.accounts
    ADD look_alike    text COLLATE "C" UNIQUE,
    ADD recovery_hash bytea,
    -- A site's player has a hash of the site and its user id in `open_id`.
    ADD site          text NOT NULL DEFAULT '',
    ADD site_name     text NOT NULL DEFAULT '',  -- The display name that the site last gave.
    ADD site_banned   boolean NOT NULL DEFAULT false;
UPDATE account.accounts SET look_alike = folded_name WHERE name IS NOT NULL;

-- Names that an operator took away. Each still signs its player in, and nobody can have it while that account lasts.
CREATE TABLE account.removed_names (
    folded_name text COLLATE "C" PRIMARY KEY,
    player_id   text COLLATE "C" NOT NULL REFERENCES account.accounts
);

CREATE TABLE account.site_keys (
    key_id      text COLLATE "C" PRIMARY KEY,
    site        text NOT NULL,
    fingerprint text COLLATE "C" NOT NULL UNIQUE,
    create_time timestamptz NOT NULL DEFAULT now(),
    revoke_time timestamptz
);
