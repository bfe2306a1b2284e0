-- What a site asked for. The row is written before its game starts.
CREATE TABLE game.site_games (
    game_id          text COLLATE "C" PRIMARY KEY,
    site             text NOT NULL,
    request_id       bytea NOT NULL,
    no_show_forfeits boolean NOT NULL
);

-- Each site's share of the ledger's seals and void rulings, which are in order and never repeated.
CREATE TABLE game.site_results (
    site     text,
    position bigint,
    kind     text NOT NULL,
    game_id  text COLLATE "C" NOT NULL,
    PRIMARY KEY (site, position)
);

CREATE TABLE game.webhooks (
    site      text PRIMARY KEY,
    url       text NOT NULL,
    -- The signing secret is derived from this seal key and this salt, and is not stored.
    key_id    text NOT NULL,
    salt      uuid NOT NULL DEFAULT gen_random_uuid(),
    -- The position of the last result that the site accepted.
    delivered bigint NOT NULL,
    failures  integer NOT NULL DEFAULT 0,
    failure   text NOT NULL DEFAULT '',
    fail_time timestamptz,
    -- Put off while a replica is delivering, and after a failure.
    due_time  timestamptz NOT NULL DEFAULT now()
);
