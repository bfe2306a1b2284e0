-- Players' open reports. One that names no game, or no player, has an empty id there.
CREATE TABLE game.reports (
    report_id   text COLLATE "C" PRIMARY KEY,
    create_ms   bigint NOT NULL,
    reporter_id text COLLATE "C" NOT NULL,
    game_id     text COLLATE "C" NOT NULL,
    player_id   text COLLATE "C" NOT NULL,
    reason      text NOT NULL
);
CREATE INDEX reports_in_order ON game.reports (create_ms, report_id);
