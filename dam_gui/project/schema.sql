-- A new kind of record, entry or cache needs no change here.
-- `checksum` covers a row's other cells and the lengths of its blobs, which end in checksums of
-- their own. It stands before them, so that checking it reads no blob.

-- What the user did to the data. Undoing an action hides the rows that carry its id.
CREATE TABLE actions (
    id INTEGER PRIMARY KEY, checksum INTEGER,
    time TEXT, verb TEXT, kind TEXT, subject TEXT, count INTEGER, undone INTEGER
);

-- Readings, loads and weather: little-endian int64 microseconds and float64 values, by time.
CREATE TABLE series_blocks (
    id INTEGER PRIMARY KEY, checksum INTEGER,
    action INTEGER, kind TEXT, name TEXT, added INTEGER, stamps BLOB, numbers BLOB
);
CREATE INDEX series_blocks_by_name ON series_blocks (kind, name);

-- Other tables, by column. `name` is the lift, if any; `first` and `last` bound a block's times.
CREATE TABLE table_blocks (
    id INTEGER PRIMARY KEY, checksum INTEGER,
    action INTEGER, kind TEXT, name TEXT, added INTEGER, first INTEGER, last INTEGER, columns BLOB
);
CREATE INDEX table_blocks_by_name ON table_blocks (kind, name);

-- Only ever added to. An entry whose `action` is 0, such as a signature, cannot be undone.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, checksum INTEGER, action INTEGER, kind TEXT, name TEXT, value BLOB
);
CREATE INDEX entries_by_name ON entries (kind, name);

-- One value for each kind and name.
CREATE TABLE records (id INTEGER PRIMARY KEY, checksum INTEGER, kind TEXT, name TEXT, value BLOB);
CREATE INDEX records_by_name ON records (kind, name);

-- What can be worked out again from the tables above.
CREATE TABLE caches (id INTEGER PRIMARY KEY, checksum INTEGER, kind TEXT, name TEXT, value BLOB);
CREATE INDEX caches_by_name ON caches (kind, name);
