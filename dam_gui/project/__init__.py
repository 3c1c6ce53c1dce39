"""The project file: its schema, and all reads and writes."""

from dam_gui.project.file import Project
from dam_gui.project.rows import Database

__all__ = ["Database", "Project"]
