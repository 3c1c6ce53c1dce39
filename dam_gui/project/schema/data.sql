-- Measured data is never overwritten. Each row below belongs to one action of the user; undoing
-- the action hides its rows, and of two rows about the same thing the later one counts.
CREATE TABLE actions (
    id INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    verb TEXT NOT NULL,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    count INTEGER NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
);

CREATE VIEW live AS SELECT id AS action FROM actions WHERE NOT undone;

-- Readings, loads and weather: little-endian int64 microseconds and float64 values, by time.
CREATE TABLE series_blocks (
    id INTEGER PRIMARY KEY,
    action INTEGER NOT NULL REFERENCES actions,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    added INTEGER NOT NULL,
    stamps BLOB NOT NULL,
    numbers BLOB NOT NULL
);
CREATE INDEX series_blocks_by_name ON series_blocks (kind, name);

-- Pits, sieves, roller fixes and boundaries, by column. `first` and `last` bound a block's times.
CREATE TABLE table_blocks (
    id INTEGER PRIMARY KEY,
    action INTEGER NOT NULL REFERENCES actions,
    kind TEXT NOT NULL,
    lift TEXT NOT NULL,
    added INTEGER NOT NULL,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    columns BLOB NOT NULL
);
CREATE INDEX table_blocks_by_lift ON table_blocks (kind, lift);

-- How a sheet was read, found again by its header.
CREATE TABLE mappings (
    id INTEGER PRIMARY KEY,
    action INTEGER NOT NULL REFERENCES actions,
    kind TEXT NOT NULL,
    signature TEXT NOT NULL,
    file TEXT NOT NULL,
    sheet TEXT NOT NULL,
    options BLOB NOT NULL
);

-- Where the plane on which latitude and longitude become metres touches the earth.
CREATE TABLE plane (latitude REAL NOT NULL, longitude REAL NOT NULL);

-- One row for each field of the register that an action set.
CREATE TABLE instruments (
    id INTEGER PRIMARY KEY,
    action INTEGER NOT NULL REFERENCES actions,
    name TEXT NOT NULL,
    field TEXT NOT NULL,
    value
);
CREATE INDEX instruments_by_name ON instruments (name);

CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    action INTEGER NOT NULL REFERENCES actions,
    date TEXT NOT NULL,
    kind TEXT NOT NULL,
    point TEXT,
    note TEXT NOT NULL,
    removed INTEGER NOT NULL
);

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    action INTEGER NOT NULL REFERENCES actions,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    fault TEXT NOT NULL,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    size REAL NOT NULL,
    accepted INTEGER NOT NULL
);
CREATE INDEX decisions_by_name ON decisions (kind, name);
