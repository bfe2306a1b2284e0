-- Which replica pairs each pool. It holds the pool for as long as it has a caller waiting there.
CREATE UNLOGGED TABLE matchmaker.pairers (
    pool      text COLLATE "C" PRIMARY KEY,
    replica   text NOT NULL,
    seen_time timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 10);
