"""How earlier files were read, so that next month's needs no questions."""

from dataclasses import dataclass, field

from dam_gui.project import history
from dam_gui.project.rows import Database
from dam_gui.project.stores import Entries
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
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
    stated: list[str] = field(default_factory=list)
    """What the sheet itself said of its units, sign and totals, which the options overruled."""
    builds_on: list[int] = field(default_factory=list)
    """The actions that stored the totals to which the sheet's increments were added."""


MAPPINGS = Entries("mapping", Mapping)


def remembered(db: Database, kind: str) -> list[Mapping]:
    """Newest first."""
    latest: dict[tuple[str, ...], Mapping] = {}
    for _, mapping in reversed(MAPPINGS.read(db, kind)):
        latest.setdefault((mapping.file, mapping.sheet, *mapping.signature), mapping)
    return list(latest.values())[:500]


def check_totals(db: Database, switched: int) -> None:
    """Refuses an undoing or restoring that leaves increments added to a total that is gone."""
    actions = {action.id: action for action in history.actions(db)}
    for later, mapping in reversed(MAPPINGS.read(db)):
        for base in mapping.builds_on:
            if switched in (later, base) and base in actions and actions[base].undone:
                text = tr(
                    "The increments of {later} (entry {number}) were added to the totals of "
                    "{earlier}. Undo the later entry first, and restore it last."
                )
                earlier = actions[base].subject
                raise InputError(text.format(later=mapping.file, number=later, earlier=earlier))
