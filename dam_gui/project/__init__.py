"""The project file: its schema, and all reads and writes."""

from dam_gui.project.file import Database, Project

__all__ = ["Database", "Project"]
