"""The tables of a project file, one SQL script a subject."""
