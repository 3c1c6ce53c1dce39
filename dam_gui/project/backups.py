"""Rotating backups: whole projects, in the user's own folder so that they outlive the project's."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from dam_gui.project.file import SUFFIX, Project, replacing_project
from dam_gui.project.migrations.lineage_1 import began_alike
from dam_gui.support.errors import DamagedError, InputError
from dam_gui.support.files import replacing, writing
from dam_gui.support.folders import backup_folder
from dam_gui.support.language import tr

_TIME = "%Y-%m-%d %H%M%S.%f"
_NAME = re.compile(rf"([\d-]{{10}} [\d.]{{13}}) (\w*) ?(\w*)\{SUFFIX}")
_PLACE = "place.txt"
# The latest three, and the last of each of the latest three hours, five days and three months.
_KEPT = {_TIME: 3, "%Y-%m-%d %H": 3, "%Y-%m-%d": 5, "%Y-%m": 3}
_MOST_BYTES, _FEWEST = 2_000_000_000, 2
_SPARE_BYTES = 200_000_000
_BYTES_A_MINUTE = 10_000_000
_THINNED_AFTER, _CLEARED_AFTER = timedelta(days=90), timedelta(days=730)


@dataclass(frozen=True, order=True)
class Backup:
    time: datetime
    path: Path
    stamp: str
    identity: str
    """Empty in format 1."""
    size: int


def folder_of(project: Path) -> Path:
    """Found by the project's place alone, because a damaged or lost file can say nothing."""
    place = hashlib.sha256(os.fsencode(os.path.normcase(project.resolve()))).hexdigest()[:12]
    return backup_folder() / f"{project.stem[:30]} {place}".strip()


def list_backups(project: Path) -> list[Backup]:
    """Those made at this place, and those made where the project was before. Newest first."""
    return sorted([*_backups_in(folder_of(project)), *_left_behind(project)], reverse=True)


def is_due(project: Project) -> bool:
    """A large project waits a minute for every 10 MB, so that copying stays a small cost."""
    return not any(
        abs(datetime.now() - newest.time) < timedelta(minutes=newest.size // _BYTES_A_MINUTE)
        for newest in _backups_in(folder_of(project.path))[:1]
    )


def back_up(project: Project) -> None:
    """Does nothing where the project is empty or unchanged, and refuses a damaged one."""
    with project.read() as db:
        if db.execute("SELECT 1 FROM actions").fetchone() is None:
            return
    if project.state().stamp not in [b.stamp for b in _backups_in(folder_of(project.path))[:1]]:
        make_backup(project)


def make_backup(project: Project) -> Path:
    state, earlier = project.state(), _backups_in(folder_of(project.path))
    # After the clock has been set back, the new backup must still count as the newest.
    time = max([datetime.now(), *(each.time + timedelta(microseconds=1) for each in earlier)])
    name = f"{time:{_TIME}} {state.stamp or 0} {state.identity}".strip() + SUFFIX
    with writing(target := folder_of(project.path) / name):
        target.parent.mkdir(parents=True, exist_ok=True)
        target.with_name(_PLACE).write_bytes(os.fsencode(project.path))
        if shutil.disk_usage(target.parent).free < project.path.stat().st_size + _SPARE_BYTES:
            raise InputError(tr("The disk of {folder} is nearly full.", folder=target.parent))
    with replacing(target) as draft:
        project.copy_into(draft, target)
    return target


def rotate(project: Path) -> None:
    """Thins out this project's backups, and clears old ones that no project goes on with."""
    identity = _identity_at(project)
    _thin([backup for backup in _backups_in(folder_of(project)) if backup.identity == identity])
    for folder in _folders():
        found = _backups_in(folder)
        place = project if folder == folder_of(project) else _place_of(folder)
        for identity, newest in {backup.identity: backup for backup in reversed(found)}.items():
            age = datetime.now() - newest.time
            # A project that is there but cannot be read needs its backups most.
            if age > _THINNED_AFTER and not (place and _may_be_at(place, identity)):
                series = [backup for backup in found if backup.identity == identity]
                _remove(series if place and age > _CLEARED_AFTER else series[1:])
        with suppress(OSError):
            if (
                [path.name for path in folder.iterdir()] == [_PLACE]
                and place
                and not place.exists()
            ):
                shutil.rmtree(folder)


def _thin(backups: list[Backup]) -> None:
    wanted: set[Backup] = set()
    for period, count in _KEPT.items():
        last_of = {f"{backup.time:{period}}": backup for backup in reversed(backups)}
        wanted.update(list(last_of.values())[-count:])
    kept = [backup for backup in backups if backup in wanted]
    # Over the limit, the oldest outlasts the ones between: a mistake may be noticed late.
    while len(kept) > _FEWEST and sum(backup.size for backup in kept) > _MOST_BYTES:
        del kept[1]
    _remove(set(backups) - set(kept))


def _remove(backups: Iterable[Backup]) -> None:
    for backup in backups:
        with suppress(OSError):
            backup.path.unlink()


def restore(backup: Path, target: Path) -> Path | None:
    """Puts the backup at `target`, and returns the new name of the file that was there."""
    with writing(target):
        target.parent.mkdir(parents=True, exist_ok=True)
    target = target.resolve()
    kept = _name_for_replaced(target) if target.exists() else None
    with replacing_project(target, kept) as draft:
        Project(backup).copy_into(draft, target)
    return kept


def save_copy(project: Project, target: Path) -> None:
    """A project that the copy replaces lives on as a backup."""
    if target.resolve() != project.path and _identity_at(target) is not None:
        with suppress(DamagedError):
            back_up(Project(target.resolve()))
    project.save_copy(target)
    rotate(target)


def _left_behind(project: Path) -> list[Backup]:
    """Those of a place where the project no longer is. They are never taken over, as this may be
    a copy, and the original on a stick that is unplugged."""
    identity, found = _identity_at(project), []
    for folder in set(_folders()) - {folder_of(project)}:
        there, place = _backups_in(folder), _place_of(folder)
        # A file too damaged to say which project it is goes by its name.
        unnamed = identity is None and project.exists() and place and place.name == project.name
        sought = there[0].identity if unnamed and there else identity
        if not (place and _may_be_at(place, sought or "")):
            found += [backup for backup in there if sought and backup.identity == sought]
            older = [backup for backup in there if not backup.identity]
            if older and (unnamed or began_alike(older[0].path, project)):
                found += older
    return found


def _identity_at(path: Path) -> str | None:
    with suppress(InputError):
        return Project(path.resolve()).state().identity
    return None


def _may_be_at(place: Path, identity: str | None) -> bool:
    return os.path.exists(place) and _identity_at(place) in (identity, None)  # noqa: PTH110


def _folders() -> list[Path]:
    return list(backup_folder().glob(f"*{'[0-9a-f]' * 12}"))


def _place_of(folder: Path) -> Path | None:
    """Where its project was; unknown for a folder that only format 1 has used."""
    with suppress(OSError, ValueError):
        place = Path(os.fsdecode((folder / _PLACE).read_bytes()))
        return place if place.is_absolute() and "\0" not in str(place) else None
    return None


def _backups_in(folder: Path) -> list[Backup]:
    found = []
    for path in folder.glob(f"*{SUFFIX}"):
        with suppress(OSError, ValueError):
            if name := _NAME.fullmatch(path.name):
                time = datetime.strptime(name[1], _TIME)
                found.append(Backup(time, path, name[2], name[3], path.stat().st_size))
    return sorted(found, reverse=True)


def _name_for_replaced(target: Path) -> Path:
    name = f"{target.stem} (replaced {datetime.now():%Y-%m-%d %H%M%S})"
    while (kept := target.with_name(name + target.suffix)).exists():
        name += "+"
    return kept
