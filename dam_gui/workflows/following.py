"""Following roller logs as they grow: several files, or all that appear in a folder."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from dam_gui.project import Project
from dam_gui.support.errors import InputError, StorageError
from dam_gui.support.language import tr
from dam_gui.support.progress import Progress, silent
from dam_gui.workflows.fill import Fill
from dam_gui.workflows.importing import follow
from dam_gui.workflows.lifts import assess_lift

_LOGS = (".csv", ".txt", ".tsv", ".dat", ".log")


@dataclass(frozen=True)
class Following:
    paths: tuple[Path, ...]
    """Files, or folders of them."""
    lift: str | None
    """None goes by each file's own column, or else its name."""
    positions: dict[Path, int] = field(default_factory=dict)
    """How far each file has been read."""
    remarks: tuple[str, ...] = ()
    latest: str | None = None
    """The lift that last gained anything."""


def follow_logs(project: Project, following: Following, progress: Progress = silent) -> Following:
    """Takes in what the logs have gained, and assesses those lifts again.

    A file that is locked, absent or half written is named, and tried again at the next look.
    """
    positions, remarks, grown = dict(following.positions), list[str](), list[str]()
    for path in _files(following.paths, remarks):
        try:
            followed = follow(project, path, following.lift, positions.get(path, 0))
        except StorageError:
            raise
        except (InputError, OSError) as error:
            remarks.append(tr("Waiting for {file}: {cause}", file=path.name, cause=error))
            continue
        remarks += followed.imported.remarks
        if followed.imported.new + followed.imported.changed or not positions.get(path):
            grown += followed.imported.names
        positions[path] = followed.position
    for lift in dict.fromkeys(grown):
        try:
            heirs = [lift] if lift in (fill := Fill(project)).spans else fill.logs.heirs(lift)
            assess_lift(project, heirs[-1], progress=progress, live=True)
            following = replace(following, latest=heirs[-1])
        except StorageError:
            raise
        except InputError as error:
            # The next lines may put it right, as when the roller has not yet moved.
            remarks.append(str(error))
    return replace(following, positions=positions, remarks=tuple(remarks))


def _files(paths: tuple[Path, ...], remarks: list[str]) -> list[Path]:
    found = []
    for path in paths:
        try:
            inside = sorted(path.iterdir()) if path.is_dir() else None
        except OSError as error:
            remarks.append(tr("Waiting for {file}: {cause}", file=path.name, cause=error.strerror))
            continue
        logs = [f for f in inside or () if f.suffix.lower() in _LOGS and f.name[0] not in ".~"]
        found += [path] if inside is None else logs
    return found
