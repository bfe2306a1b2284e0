-- What heavy users have used of each limit, on each replica. It need not outlast a crash.
CREATE UNLOGGED TABLE usage (
    key         text COLLATE "C" NOT NULL,
    replica     text COLLATE "C" NOT NULL,
    amount      integer NOT NULL,
    expire_time timestamptz NOT NULL,
    PRIMARY KEY (key, replica)
);
