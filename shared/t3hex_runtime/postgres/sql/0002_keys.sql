-- Keys made by rotation. Each is encrypted and authenticated with a key from the service's settings, so the
-- database alone can neither read one nor plant one.
CREATE TABLE keys (
    kind    text NOT NULL,
    key_id  text NOT NULL,
    wrapped bytea NOT NULL,
    PRIMARY KEY (kind, key_id)
);
