-- What operators have done through this service. Each is an encoded t3hex.v1.Action.
CREATE TABLE actions (
    action_id text PRIMARY KEY,
    time_ns   bigint NOT NULL,
    action    bytea NOT NULL
);
CREATE INDEX actions_by_time ON actions (time_ns);
