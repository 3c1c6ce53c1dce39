"""Gathers the content of the reports on readings. Only the process that draws imports it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from dam_gui.project import Project, fits
from dam_gui.project.reports import Subject
from dam_gui.report.construction_report import construction_document
from dam_gui.report.document import Document, Picture
from dam_gui.report.monthly_report import Month, monthly_document
from dam_gui.report.period_parts import RecordPlots
from dam_gui.report.settlement_report import Chapter, settlement_document
from dam_gui.report.yearly_report import yearly_document
from dam_gui.settlement.construction.question import Question
from dam_gui.settlement.models.registry import HYBRID
from dam_gui.support.clock import YEAR, Period, days_of
from dam_gui.support.errors import InputError
from dam_gui.support.language import some, tr
from dam_gui.workflows import forecasting, points
from dam_gui.workflows.checking import check_points, list_alarms, state_on
from dam_gui.workflows.comparing import with_models
from dam_gui.workflows.construction import construction_of
from dam_gui.workflows.exploring import holdings_of, saved_views
from dam_gui.workflows.periods import causes_in, summary_of

Holds = Callable[[str], bool]


def monthly(project: Project, subject: Subject, holds: Holds) -> Document:
    period = subject.period
    summary = summary_of(project, period)
    state = check_points(project) if subject.latest else state_on(project, period.last)
    if not state.points:
        raise InputError(tr("Every point that was read by then is retired."))
    flagged = (
        replace(p, unread=not p.watched.readings.after(period.first - 1)) for p in state.points
    )
    later = {
        a.number: seen
        for a in list_alarms(project)
        if (seen := a.acknowledgement) and days_of(seen.on) > period.last
    }
    modelled = [point.name for point in state.points if point.watched.monitor]
    plots, state = RecordPlots(holdings_of(project)), replace(state, points=tuple(flagged))
    return monthly_document(
        project.name,
        Month(summary.with_alarms(state.alarms), plots, state, later, _versions(project, modelled)),
    )


def yearly(project: Project, subject: Subject, holds: Holds) -> Document:
    period = subject.period
    alarms = check_points(project).alarms
    summary = summary_of(project, period).with_alarms(alarms)
    causes = causes_in(project, summary) if holds("causes") else {}
    raised = [
        alarm
        for alarm in alarms
        if alarm.episode.raised < period.last + 1 and alarm.episode.last >= period.first
    ]
    some_alarms = tr(
        "Alarms in the register for this year: {count}, at {names}. Not yet acknowledged: {open}.",
        count=len(raised),
        names=some(dict.fromkeys(alarm.point for alarm in raised)),
        open=sum(alarm.acknowledgement is None for alarm in raised),
    )
    none = tr(
        "The register holds no alarm for this year. The monthly reports say what could be judged."
    )
    versions = _versions(project, (name for name, cause in causes.items() if cause.trained))
    plots = RecordPlots(holdings_of(project))
    return yearly_document(
        project.name, summary, plots, causes, some_alarms if raised else none, versions
    )


def settlement(project: Project, subject: Subject, holds: Holds) -> Document:
    names, last = subject.points, subject.period.last
    loaded = list(forecasting.load_points(project, names))
    if holds("method"):
        loaded = with_models(project, loaded, [HYBRID])
    studies = list(map(forecasting.study_of, loaded))
    planned = forecasting.scenarios_of(project)
    chapters = [
        Chapter(
            shown,
            shown.every(months=3),
            forecasting.compare_scenarios(project, shown) if planned else [],
        )
        for shown in studies
    ]
    summary = summary_of(project, Period(last - YEAR, last)).with_alarms(list_alarms(project))
    trained = {shown.point.name for shown in studies}
    untrained = [] if names else [name for name in summary.records if name not in trained]
    with project.read() as db:
        stages = points.load_stages(db, summary.environment, last)
    building = stages and stages[-1].kind in ("filling", "pause", "rest")
    slab = construction_of(project, Question()) if building else None
    return settlement_document(
        project.name, chapters, untrained, summary.doubts, slab, holds("method")
    )


def construction(project: Project, subject: Subject, holds: Holds) -> Document:
    day = None if subject.latest else subject.period.last
    asked = Question(day, subject.section, subject.plan, subject.constant_load)
    if not (state := construction_of(project, asked)):
        raise InputError(tr("No settlement had been read by that date."))
    modelled = (cell.name for cell in state.cells if cell.fit)
    return construction_document(project.name, state, _versions(project, modelled))


def saved_pictures(project: Project, subject: Subject, names: Sequence[str]) -> list[Picture]:
    """No view runs past the report's period."""
    views, plots, last = (
        saved_views(project),
        RecordPlots(holdings_of(project)),
        subject.period.last,
    )
    return [
        plots.picture(name, replace(view, until=min(last, view.until or last)), 90)
        for name in names
        if (view := views.get(name))
    ]


def _versions(project: Project, names: Iterable[str]) -> list[str]:
    with project.read() as db:
        origins = fits.ORIGINS.all(db)
    return [origins[name].version for name in names]
