-- What the engineer has chosen for a zone (its specification, its model's settings), for a lift
-- (its setup) or for the site (how its sieve curves are read).
CREATE TABLE compaction_choices (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    value BLOB NOT NULL,
    PRIMARY KEY (kind, name)
);

-- `digest` is a hash of the pits and settings that the model was made from.
CREATE TABLE compaction_models (
    zone TEXT PRIMARY KEY,
    time TEXT NOT NULL,
    digest TEXT NOT NULL,
    calibration BLOB NOT NULL,
    trained BLOB NOT NULL
);

-- A lift's latest assessment. The columns before `result` list it without reading that.
CREATE TABLE assessments (
    lift TEXT PRIMARY KEY,
    zone TEXT NOT NULL,
    time TEXT NOT NULL,
    digest TEXT NOT NULL,
    verdict INTEGER NOT NULL,
    passing REAL NOT NULL,
    result BLOB NOT NULL
);

-- Only ever added to.
CREATE TABLE lift_register (
    id INTEGER PRIMARY KEY,
    lift TEXT NOT NULL,
    action TEXT NOT NULL,
    person TEXT NOT NULL,
    time TEXT NOT NULL,
    comment TEXT NOT NULL,
    pit TEXT NOT NULL,
    retest TEXT NOT NULL
);
CREATE INDEX lift_register_by_lift ON lift_register (lift);

-- What was worked out from a lift's log, kept so that a hundred logs are not swept again.
CREATE TABLE rolling_cache (
    name TEXT PRIMARY KEY,
    digest TEXT NOT NULL,
    value BLOB NOT NULL
);
