"""Older formats. The module `from_N` knows format N, and takes a file from it to N + 1."""

from importlib import import_module
from typing import Protocol, cast

from dam_gui.project.rows import SCHEMA, Database, tables_of

FORMAT_VERSION = 2


class Step(Protocol):
    SCHEMA: str

    def is_intact(self, db: Database) -> bool:
        """By that format's own checksums."""

    def upgrade(self, db: Database, salvaging: bool) -> None:
        """Within the caller's transaction. A salvage takes the measured data alone."""


def step_from(version: int) -> Step:
    return cast(Step, import_module(f"{__name__}.from_{version}"))


def format_of(db: Database) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def tables(db: Database) -> dict[str, dict[str, str]]:
    """Those that a file of its format must have."""
    version = format_of(db)
    return tables_of(SCHEMA if version == FORMAT_VERSION else step_from(version).SCHEMA)
