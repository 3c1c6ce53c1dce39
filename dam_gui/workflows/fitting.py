"""Training points: each is a task, or each of its origins where it takes long."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from dam_gui import __version__
from dam_gui.project import Project, fits, records
from dam_gui.project.alarms import JUDGEMENTS, load_alarms
from dam_gui.settlement.forecast import backtest
from dam_gui.settlement.forecast.backtest import Score
from dam_gui.settlement.forecast.fitting import Fit, assemble, require_overlap, require_trainable
from dam_gui.settlement.forecast.study import Origin
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings, TrainingChoice
from dam_gui.settlement.models.preparation import PreparedRecord
from dam_gui.settlement.models.registry import algorithms
from dam_gui.settlement.models.training import Models, train
from dam_gui.settlement.monitoring.calibration import Doubted
from dam_gui.settlement.monitoring.neighbours import nearby, nearest
from dam_gui.settlement.records.record import Record
from dam_gui.support.clock import day_text, days_of, now
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.support.messages import Message, message
from dam_gui.support.progress import Progress, Step, silent, span
from dam_gui.workflows import points
from dam_gui.workflows.checking import check_points
from dam_gui.workflows.pool import TaskDetail, in_processes

_MOST_PEERS = 8


@dataclass(frozen=True)
class Live:
    """A progress step's detail: an event in a point's training, or None once it is stored."""

    point: str
    event: object
    title: str = ""
    """Tells the point's final training and those of its backtest apart."""


@dataclass(frozen=True)
class Fitted:
    scores: dict[str, dict[str, Score]]
    """By point and model, from the backtest."""
    notes: dict[str, list[str]]
    refused: list[str]
    """Why each point that was left out could not be trained."""


@dataclass(frozen=True)
class Task:
    point: str
    record: Record
    origins: tuple[float | None, ...]
    """None for the final training."""
    settings: Settings
    seed: int
    asked: tuple[str, ...] = ()
    """The forecasters to train, if not the usual ones."""


@dataclass(frozen=True)
class Trained:
    data: PreparedRecord
    final: Models
    earlier: list[Models]
    """At the backtest's origins."""


def fit_points(
    project: Project,
    names: Sequence[str] | None = None,
    until: datetime | None = None,
    settings: Settings | None = None,
    seed: int | None = None,
    progress: Progress = silent,
    renewal: Message | None = None,
    since: datetime | None = None,
    first: str = "",
) -> Fitted:
    """Stores each point as it finishes, beginning with `first`. Named points must all be trainable;
    with no names, those that are not are left out. Settings and seed are the project's unless
    given. A `renewal` is noted in each model, and leaves out the points that cannot be trained."""
    project.require_writable()
    stored = training_choice(project)
    settings, seed = settings or stored.settings, stored.seed if seed is None else seed
    last_day = float(days_of(until)) if until else np.inf
    first_day = float(days_of(since)) if since else None
    whole, taught, refused = records_to_learn(project, names, first_day, last_day)
    if refused and (names or not taught) and not renewal:
        raise InputError("\n".join(refused))
    if not renewal:
        check_points(project)  # every reading is judged before it can be learned
        whole, taught, refused = records_to_learn(project, names, first_day, last_day)
    tasks = [
        Task(name, record, (None, *backtest.origins(record.readings)), settings, seed)
        for name, record in sorted(taught.items(), key=lambda item: item[0] != first)
    ]
    fitted, notes = Fitted({}, {}, refused), (renewal,) if renewal else ()
    with closing(train_points(tasks, progress)) as outcomes:
        for task, trained in outcomes:
            name = task.point
            fit = _store(project, whole[name].until(last_day), task, trained, notes, first_day)
            fitted.scores[name], fitted.notes[name] = fit.held_out, list(map(str, fit.notes))
    if not renewal:
        check_points(project)
    return replace(fitted, scores={name: fitted.scores[name] for name in taught})


def train_points(whole: Sequence[Task], progress: Progress) -> Generator[tuple[Task, Trained]]:
    """Yields each point as it finishes, and announces it once the caller has dealt with it."""
    # Sending a record to a worker costs about as much as a quick training of it.
    tasks = [
        replace(task, origins=origins)
        for task in whole
        for origins in ([task.origins] if task.settings.pretest else zip(task.origins))
    ]
    by_point, reached = {task.point: task for task in whole}, 0.0

    def relay(step: Step) -> None:
        nonlocal reached
        reached, event = step.fraction, step.detail
        if isinstance(event, TaskDetail):
            step = replace(step, detail=Live(tasks[event.index].point, event.detail, step.message))
        progress(step)

    done: dict[str, dict[float | None, tuple[PreparedRecord | None, Models]]] = {}
    with closing(in_processes(_train, tasks, relay)) as outcomes:
        for index, outcome in outcomes:
            if isinstance(outcome, InputError):
                raise outcome
            task = by_point[tasks[index].point]
            own = done.setdefault(task.point, {})
            own.update(zip(tasks[index].origins, outcome, strict=True))
            if len(own) == len(task.origins):
                (data, final), *folds = (own.pop(origin) for origin in task.origins)
                assert data is not None
                yield task, Trained(data, final, [models for _, models in folds])
                progress(Step(reached, detail=Live(task.point, None)))


def training_choice(project: Project) -> TrainingChoice:
    with project.read() as db:
        return fits.TRAINING_CHOICE.get(db) or TrainingChoice()


def choose_training(project: Project, choice: TrainingChoice) -> None:
    with project.write() as db:
        fits.TRAINING_CHOICE.put(db, "", choice)


def records_to_learn(
    project: Project, names: Sequence[str] | None, first_day: float | None, last_day: float
) -> tuple[dict[str, Record], dict[str, Record], list[str]]:
    """Each point's whole record; what it may learn from; and the refusals."""
    with project.read() as db:
        chosen = points.chosen_points(db, names)
        found = points.load_records(db, records.points(db), points.load_environment(db))
        places = {i.name: points.place_of(i) for i in records.instruments(db)}
        alarms = [alarm for alarm in load_alarms(db) if alarm.holds_back]
    whole, known = {name: record.since(first_day) for name, record in found.items()}, {}
    for name, record in whole.items():
        episodes = [alarm.episode for alarm in alarms if alarm.point == name]
        periods = [(e.onset, e.last) for e in episodes if np.floor(e.raised) <= last_day]
        known[name] = record.without(periods).until(last_day)
    cells = [name for name, own in known.items() if own.siting.settles and len(own.readings)]
    placed = {name: at for name in cells if (at := places[name]) is not None}
    near, taught, refused = nearby(cells, nearest(placed, _MOST_PEERS), _MOST_PEERS), {}, []
    for name in chosen:
        try:
            require_trainable(known[name], name)
            require_overlap(whole[name], name)
        except InputError as error:
            refused.append(str(error))
            continue
        if (own := known[name].staged()).young:
            own = replace(own, peers=tuple(known[other] for other in near[name]))
        taught[name] = own.until(last_day)
    return whole, taught, refused


def _train(task: Task, progress: Progress) -> list[tuple[PreparedRecord | None, Models]]:
    count = len(task.origins)
    return [
        _train_to(origin, task, span(progress, number / count, (number + 1) / count))
        for number, origin in enumerate(task.origins)
    ]


def _train_to(
    origin: float | None, task: Task, progress: Progress
) -> tuple[PreparedRecord | None, Models]:
    if origin is None:
        title, record = tr("{point}: training", point=task.point), task.record
    else:
        title = tr("{point}: backtest from {date}", point=task.point, date=day_text(origin))
        record = task.record.until(origin)

    def report(step: Step) -> None:
        progress(replace(step, message=title))

    report(Step(0))
    data, models = train(record, task.settings, task.seed, report, task.asked)
    return data if origin is None else None, models


def _store(
    project: Project,
    whole: Record,
    task: Task,
    trained: Trained,
    notes: tuple[Message, ...],
    first_day: float | None,
) -> Fit:
    with project.read() as db:
        alarms = [alarm for alarm in load_alarms(db) if alarm.point == task.point]
    doubted = Doubted.of(alarms, trained.final.trained_until)
    fit, monitor = assemble(task.record, trained.data, trained.final, trained.earlier, doubted)
    unlearned = ~np.isin(whole.readings.days, task.record.readings.days)
    held_back = [message("fit.held_back", count=int(unlearned.sum()))] * bool(unlearned.any())
    fit = replace(fit, notes=(*notes, *held_back, *fit.notes))
    origin = Origin(
        fit.last_day,
        whole.until(fit.last_day).fingerprint(),
        __version__,
        now().isoformat(" ", "minutes"),
        task.settings,
        task.seed,
        {name: algorithms()[name] for name in fit.names},
        fit.held_out,
        first_day,
        tuple(fit.outliers.tolist()),
        tuple(np.unique(np.floor(whole.readings.days[unlearned])).tolist()),
    )
    with project.write() as db:
        fits.store_fit(db, task.point, origin, fit, monitor)
        if judged := JUDGEMENTS.get(db, task.point):
            JUDGEMENTS.put(db, task.point, replace(judged, late=np.zeros_like(judged.late)))
    return fit
