"""Rotating backups: whole projects, in the user's own folder so that they outlive the project's."""

import hashlib
import os
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from dam_gui.project.file import SUFFIX, Project, replacing_project
from dam_gui.support.errors import DamagedError, InputError
from dam_gui.support.files import replacing, writing
from dam_gui.support.folders import backup_folder
from dam_gui.support.language import tr

_TIME = "%Y-%m-%d %H%M%S.%f"
_NAME = re.compile(rf"([\d-]{{10}} [\d.]{{13}}) (\w+)\{SUFFIX}")
# The latest three, and the last of each of the latest three hours, five days and three months.
_KEPT = {_TIME: 3, "%Y-%m-%d %H": 3, "%Y-%m-%d": 5, "%Y-%m": 3}
_MOST_BYTES, _FEWEST = 2_000_000_000, 2
_SPARE_BYTES = 200_000_000
_BYTES_A_MINUTE = 10_000_000


@dataclass(frozen=True)
class Backup:
    path: Path
    time: datetime
    stamp: str
    size: int


def folder_of(project: Path) -> Path:
    """Found by the project's place alone, because a damaged or lost file can say nothing."""
    place = hashlib.sha256(os.fsencode(os.path.normcase(project.resolve()))).hexdigest()[:12]
    return backup_folder() / f"{project.stem[:30]} {place}".strip()


def list_backups(project: Path) -> list[Backup]:
    """Newest first."""
    found = []
    with suppress(OSError):
        for path in folder_of(project).iterdir():
            with suppress(OSError, ValueError):
                if name := _NAME.fullmatch(path.name):
                    time = datetime.strptime(name[1], _TIME)
                    found.append(Backup(path, time, name[2], path.stat().st_size))
    return sorted(found, key=lambda backup: backup.time, reverse=True)


def is_due(project: Project) -> bool:
    """A large project waits a minute for every 10 MB, so that copying stays a small cost."""
    return not any(
        abs(datetime.now() - newest.time) < timedelta(minutes=newest.size // _BYTES_A_MINUTE)
        for newest in list_backups(project.path)[:1]
    )


def back_up(project: Project) -> None:
    """Does nothing where the project is empty or unchanged, and refuses a damaged one."""
    stamp, earlier = project.stamp(), list_backups(project.path)
    with project.read() as db:
        empty = db.execute("SELECT 1 FROM actions").fetchone() is None
    if empty or (earlier and earlier[0].stamp == stamp):
        return
    # After the clock has been set back, the new backup must still count as the newest.
    time = max([datetime.now(), *(each.time + timedelta(microseconds=1) for each in earlier)])
    target = folder_of(project.path) / f"{time:{_TIME}} {stamp}{SUFFIX}"
    with writing(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(target.parent).free < project.path.stat().st_size + _SPARE_BYTES:
            raise InputError(tr("The disk of {folder} is nearly full.", folder=target.parent))
    with replacing(target) as draft:
        project.copy_into(draft, target)


def rotate(project: Path) -> None:
    backups = list_backups(project)
    wanted: set[Backup] = set()
    for period, count in _KEPT.items():
        last_of = {f"{backup.time:{period}}": backup for backup in reversed(backups)}
        wanted.update(list(last_of.values())[-count:])
    kept = [backup for backup in backups if backup in wanted]
    # Over the limit, the oldest outlasts the ones between: a mistake may be noticed late.
    while len(kept) > _FEWEST and sum(backup.size for backup in kept) > _MOST_BYTES:
        del kept[1]
    for backup in set(backups) - set(kept):
        with suppress(OSError):
            backup.path.unlink()


def restore(backup: Path, target: Path) -> Path | None:
    """Puts the backup at `target`, and returns the new name of the file that was there."""
    source = Project.open(backup, read_only=True)
    with writing(target):
        target.parent.mkdir(parents=True, exist_ok=True)
    target = target.resolve()
    kept = _name_for_replaced(target) if target.exists() else None
    with replacing_project(target, kept) as draft:
        source.copy_into(draft, target)
    return kept


def save_copy(project: Project, target: Path) -> None:
    """A project that the copy replaces lives on as a backup."""
    if target.resolve() != project.path and (replaced := _project_at(target)):
        with suppress(DamagedError):
            back_up(replaced)
    project.save_copy(target)
    rotate(target)


def _project_at(path: Path) -> Project | None:
    with suppress(InputError):
        return Project.open(path)
    return None


def _name_for_replaced(target: Path) -> Path:
    name = f"{target.stem} (replaced {datetime.now():%Y-%m-%d %H%M%S})"
    while (kept := target.with_name(name + target.suffix)).exists():
        name += "+"
    return kept
