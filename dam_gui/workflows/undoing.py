"""Undoing and restoring an entry of the history."""

from dataclasses import replace

from dam_gui.compaction.acceptance.release import is_released
from dam_gui.project import (
    Database,
    Project,
    blocks,
    history,
    mappings,
)
from dam_gui.project.history import Action
from dam_gui.project.lift_logs import REGROUPINGS, Regrouping
from dam_gui.project.lifts import REGISTER
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.support.messages import words
from dam_gui.workflows import point_moves


def undo(project: Project, entry: int | None = None, undone: bool = True) -> Action:
    """Undoes or restores an entry of the history: by default, the latest that can be."""
    with project.write() as db:
        fitting = [a for a in history.actions(db) if a.undone != undone and entry in (None, a.id)]
        if not fitting:
            raise InputError(
                tr("There is no such entry to undo.")
                if undone
                else tr("There is no such entry to restore.")
            )
        point_moves.switch(db, fitting[0].id, undone)
        if undone:
            blocks.hand_over(db, fitting[0].id)
        regroupings = REGROUPINGS.read(db)
        history.update(db, replace(fitting[0], undone=undone))
        _keep_releases(db, fitting[0].id, [*regroupings, *REGROUPINGS.read(db)])
        mappings.check_totals(db, fitting[0].id)
    return fitting[0]


def _keep_releases(db: Database, action: int, steps: list[tuple[int, Regrouping]]) -> None:
    """A release is signed under a name, which must not pass to other ground."""
    names = {
        name
        for number, step in steps
        if number == action
        for name in (*step.sources, *(part.lift for part in step.parts))
    }
    for later, step in sorted(steps, key=lambda pair: pair[0]):
        if later > action and names & set(step.sources):
            names |= {part.lift for part in step.parts}
    for name in sorted(names):
        if is_released([entry for _, entry in REGISTER.read(db, name)]):
            raise InputError(words("release.frozen", lift=name))
