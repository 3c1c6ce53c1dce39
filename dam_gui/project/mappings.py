"""How earlier files were read, so that next month's needs no questions."""

from dataclasses import dataclass, field

from dam_gui.project.rows import Database
from dam_gui.project.stores import Entries
from dam_gui.tables.options import Options


@dataclass(frozen=True)
class Mapping:
    """`signature` lists the sheet's headers."""

    signature: list[str]
    file: str
    sheet: str
    options: Options
    points: dict[str, str] = field(default_factory=dict)
    """The stored point that each of the file's other spellings was said to be."""


MAPPINGS = Entries("mapping", Mapping)


def remembered(db: Database, kind: str) -> list[Mapping]:
    """Newest first."""
    latest: dict[tuple[str, ...], Mapping] = {}
    for _, mapping in reversed(MAPPINGS.read(db, kind)):
        latest.setdefault((mapping.file, mapping.sheet, *mapping.signature), mapping)
    return list(latest.values())[:500]
