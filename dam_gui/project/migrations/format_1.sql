-- The tables of format 1.
CREATE TABLE compaction_choices (kind TEXT NOT NULL, name TEXT NOT NULL, value BLOB NOT NULL,
    PRIMARY KEY (kind, name));
CREATE TABLE compaction_models (zone TEXT PRIMARY KEY, time TEXT NOT NULL, digest TEXT NOT NULL,
    calibration BLOB NOT NULL, trained BLOB NOT NULL);
CREATE TABLE assessments (lift TEXT PRIMARY KEY, zone TEXT NOT NULL, time TEXT NOT NULL, digest TEXT
    NOT NULL, verdict INTEGER NOT NULL, passing REAL NOT NULL, result BLOB NOT NULL);
CREATE TABLE lift_register (id INTEGER PRIMARY KEY, lift TEXT NOT NULL, action TEXT NOT NULL, person
    TEXT NOT NULL, time TEXT NOT NULL, comment TEXT NOT NULL, pit TEXT NOT NULL, retest TEXT NOT
    NULL);
CREATE INDEX lift_register_by_lift ON lift_register (lift);
CREATE TABLE rolling_cache (name TEXT PRIMARY KEY, digest TEXT NOT NULL, value BLOB NOT NULL);
CREATE TABLE setting (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE seal (digest TEXT NOT NULL, stamp TEXT NOT NULL);
CREATE TABLE actions (id INTEGER PRIMARY KEY, time TEXT NOT NULL, verb TEXT NOT NULL, kind TEXT NOT
    NULL, subject TEXT NOT NULL, count INTEGER NOT NULL, undone INTEGER NOT NULL DEFAULT 0);
CREATE TABLE series_blocks (id INTEGER PRIMARY KEY, action INTEGER NOT NULL REFERENCES actions, kind
    TEXT NOT NULL, name TEXT NOT NULL, added INTEGER NOT NULL, stamps BLOB NOT NULL, numbers BLOB
    NOT NULL);
CREATE INDEX series_blocks_by_name ON series_blocks (kind, name);
CREATE TABLE table_blocks (id INTEGER PRIMARY KEY, action INTEGER NOT NULL REFERENCES actions, kind
    TEXT NOT NULL, lift TEXT NOT NULL, added INTEGER NOT NULL, first INTEGER NOT NULL, last INTEGER
    NOT NULL, columns BLOB NOT NULL);
CREATE INDEX table_blocks_by_lift ON table_blocks (kind, lift);
CREATE TABLE mappings (id INTEGER PRIMARY KEY, action INTEGER NOT NULL REFERENCES actions, kind TEXT
    NOT NULL, signature TEXT NOT NULL, file TEXT NOT NULL, sheet TEXT NOT NULL, options BLOB NOT
    NULL);
CREATE TABLE plane (latitude REAL NOT NULL, longitude REAL NOT NULL);
CREATE TABLE instruments (id INTEGER PRIMARY KEY, action INTEGER NOT NULL REFERENCES actions, name
    TEXT NOT NULL, field TEXT NOT NULL, value);
CREATE INDEX instruments_by_name ON instruments (name);
CREATE TABLE events (id INTEGER PRIMARY KEY, action INTEGER NOT NULL REFERENCES actions, date TEXT
    NOT NULL, kind TEXT NOT NULL, point TEXT, note TEXT NOT NULL, removed INTEGER NOT NULL);
CREATE TABLE decisions (id INTEGER PRIMARY KEY, action INTEGER NOT NULL REFERENCES actions, kind
    TEXT NOT NULL, name TEXT NOT NULL, fault TEXT NOT NULL, first INTEGER NOT NULL, last INTEGER NOT
    NULL, size REAL NOT NULL, accepted INTEGER NOT NULL);
CREATE INDEX decisions_by_name ON decisions (kind, name);
CREATE TABLE settlement_models (point TEXT PRIMARY KEY, trained_until REAL NOT NULL, fingerprint
    TEXT NOT NULL, version TEXT NOT NULL, trained_at TEXT NOT NULL, monitor BLOB NOT NULL, fit BLOB
    NOT NULL);
CREATE TABLE alarms (id INTEGER PRIMARY KEY, point TEXT NOT NULL, kind TEXT NOT NULL, onset REAL NOT
    NULL, raised REAL NOT NULL, last REAL NOT NULL, reasons TEXT NOT NULL, acknowledged_by TEXT,
    acknowledged_on TEXT, comment TEXT NOT NULL DEFAULT '');
CREATE TABLE limits (point TEXT PRIMARY KEY, value REAL, rate REAL, difference REAL, overdue REAL);
CREATE TABLE scenarios (name TEXT PRIMARY KEY, levels BLOB NOT NULL);
