-- Days count from 1970. Blobs are in the format of project/codec.py.
CREATE TABLE settlement_models (
    point TEXT PRIMARY KEY,
    trained_until REAL NOT NULL,
    fingerprint TEXT NOT NULL,  -- SHA-256 of the readings, loads and events up to that day
    version TEXT NOT NULL,
    trained_at TEXT NOT NULL,
    monitor BLOB NOT NULL,
    fit BLOB NOT NULL
);

CREATE TABLE alarms (
    id INTEGER PRIMARY KEY,
    point TEXT NOT NULL,
    kind TEXT NOT NULL,
    onset REAL NOT NULL,
    raised REAL NOT NULL,
    last REAL NOT NULL,
    reasons TEXT NOT NULL,  -- JSON: [[sentence, values], ...]
    acknowledged_by TEXT,
    acknowledged_on TEXT,
    comment TEXT NOT NULL DEFAULT ''
);

-- The row whose point is empty holds the limits of every point that has none of its own.
CREATE TABLE limits (point TEXT PRIMARY KEY, value REAL, rate REAL, difference REAL, overdue REAL);

CREATE TABLE scenarios (name TEXT PRIMARY KEY, levels BLOB NOT NULL);
