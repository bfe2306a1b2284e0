-- Earlier releases cannot run after this.
-- How far each partition's finished games have been read. A replica holds the row's lock while it counts a page.
CREATE TABLE rating.cursors (
    partitions integer,
    partition  integer,
    cursor     text NOT NULL DEFAULT '',
    PRIMARY KEY (partitions, partition)
) WITH (fillfactor = 10);
INSERT INTO rating.cursors SELECT 1, 0, cursor FROM rating.progress;
ALTER TABLE rating.progress DROP cursor;
