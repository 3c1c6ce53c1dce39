-- Choices that belong to the whole project, such as the site's name and logo.
CREATE TABLE setting (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- One row, rewritten by every change. `digest` covers all the other tables but for their blobs,
-- which carry checksums of their own. `stamp` is random, and names this state of the project.
CREATE TABLE seal (digest TEXT NOT NULL, stamp TEXT NOT NULL);
