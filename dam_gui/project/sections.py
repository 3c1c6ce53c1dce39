"""Which section of the dam each point is in."""

from collections.abc import Sequence

import numpy as np

from dam_gui.project import series
from dam_gui.project.register import Instrument, instrument
from dam_gui.project.rows import Database
from dam_gui.settlement.construction.cells import sections_by_chainage


def read_instruments(db: Database) -> list[Instrument]:
    """Of every point with readings. Retired ones count, so that retiring renames no section."""
    return [instrument(db, name) for name in series.names(db, "readings")]


def sections_of(entries: Sequence[Instrument]) -> dict[str, str]:
    """For each of `read_instruments`: the register's, or else by chainage, or else empty."""
    found = sections_by_chainage(np.array([entry.chainage for entry in entries], float))
    return {e.name: e.section or section for e, section in zip(entries, found, strict=True)}
