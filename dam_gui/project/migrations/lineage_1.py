"""Format 1 gave a project no identity, so its first import must tell it from another."""

from contextlib import suppress
from pathlib import Path

from dam_gui.project.connection import connect, require_sound
from dam_gui.support.errors import InputError


def began_alike(backup: Path, project: Path) -> bool:
    first = _first_action(backup)
    return first is not None and first == _first_action(project.resolve())


def _first_action(path: Path) -> object:
    with suppress(InputError), connect(path) as db:
        require_sound(db, path, quickly=True)
        return db.execute("SELECT time, verb, kind, subject FROM actions WHERE id = 1").fetchone()
    return None
