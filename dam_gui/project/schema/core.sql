-- Choices that belong to the whole project, such as the site's name and logo.
CREATE TABLE setting (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
