"""Training the models that serve only for comparison, once someone asks to see them."""

from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np

from dam_gui.project import Project, fits
from dam_gui.project.codec import encode
from dam_gui.settlement.forecast.backtest import FEWEST_AT_ORIGIN
from dam_gui.settlement.forecast.fitting import extended
from dam_gui.settlement.forecast.study import Point
from dam_gui.settlement.models.registry import algorithms
from dam_gui.settlement.records.record import Record
from dam_gui.support.errors import InputError, StorageError
from dam_gui.support.language import captioned, tr
from dam_gui.support.messages import words
from dam_gui.support.progress import Progress, silent
from dam_gui.workflows import points
from dam_gui.workflows.fitting import Task, Trained, train_points


def with_models(
    project: Project, given: Iterable[Point], models: Sequence[str], progress: Progress = silent
) -> list[Point]:
    """The points, with those of `models` that they lacked: trained to the stored origins, with the
    stored settings and seed. They are kept in the project where that can be done."""
    found = {point.name: point for point in given}
    tasks = [
        Task(
            name,
            _as_trained(project, point),
            (None, *(fold.origin for fold in point.fit.folds)),
            point.origin.settings,
            point.origin.seed,
            tuple(lacking),
        )
        for name, point in found.items()
        if (lacking := point.fit.lacks(models))
    ]
    with closing(train_points(tasks, progress)) as outcomes:
        for task, trained in outcomes:
            found[task.point] = _add(project, found[task.point], trained)
    return list(found.values())


def with_models_of(further: Point | None, point: Point) -> Point:
    """The point as just read, with the models that `further` has if it is of the same fit."""

    def made_from(own: Point) -> tuple[object, ...]:
        origin = replace(own.origin, algorithms={}, scores={})
        return own.name, origin, own.out_of_date

    same = further and made_from(further) == made_from(point)
    if further and same and set(further.fit.names) > set(point.fit.names):
        return replace(point, fit=further.fit, origin=further.origin)
    return point


def _as_trained(project: Project, point: Point) -> Record:
    """Alarms that were raised or acknowledged since change nothing."""
    origin, fit = point.origin, point.fit
    with project.read() as db:
        record = points.load_records(db, [point.name], points.load_environment(db))[point.name]
    record = record.since(origin.trained_from)
    kept = ~np.isin(np.floor(record.readings.days), origin.held_back)
    record = replace(record, readings=record.readings[kept], young=fit.young).until(fit.last_day)
    if not record.environment.holds(fit.models.basis.scales):
        raise InputError(words("fit.loads_gone"))
    if point.out_of_date and not _can_be_trained(record, fit.folds[0].origin):
        stale = tr("The data has changed since this model was trained. Train it again.")
        raise InputError(captioned(point.name, stale))
    return record


def _can_be_trained(record: Record, origin: float) -> bool:
    return len(record.readings.until(origin).daily()) >= FEWEST_AT_ORIGIN


def _add(project: Project, point: Point, trained: Trained) -> Point:
    with project.read() as db:
        monitor = fits.load_monitor(db, point.name, point.origin)
    if monitor is None:
        raise InputError(captioned(point.name, words("point.awaits_training")))
    fit = extended(point.fit, monitor, trained.data.loads, trained.final, trained.earlier)
    versions = {name: algorithms()[name] for name in fit.names}
    origin = replace(point.origin, algorithms=versions, scores=fit.held_out)
    # Models of edited data would pass for those of the stored fit once the edit was undone.
    if not (project.read_only or point.out_of_date):
        with suppress(StorageError), project.write() as db:
            # As bytes, since a score may be NaN. The point may have been trained again meanwhile.
            if encode(fits.ORIGINS.get(db, point.name)) == encode(point.origin):
                fits.store_forecasters(db, point.name, origin, fit)
    return replace(point, fit=fit, origin=origin)
