"""The reports, and the sections of each that the engineer may put in or leave out."""

from dataclasses import dataclass, field

from dam_gui.project.reports import Paperwork, Subject
from dam_gui.support.clock import ALL_TIME, Period, day_text
from dam_gui.support.language import mark, tr


@dataclass(frozen=True)
class ReportKind:
    title: str
    meaning: str
    sections: dict[str, str] = field(default_factory=dict)
    """Their titles, by key."""
    appendices: tuple[str, ...] = ()
    """The sections that are left out unless asked for."""
    monitoring: bool = False
    """It rests on readings rather than on lifts, and may hold saved views."""

    def holds(self, section: str, paperwork: Paperwork) -> bool:
        return paperwork.sections.get(section, section not in self.appendices)


REPORTS = {
    "monthly": ReportKind(
        mark("Monthly monitoring report"),
        mark("Each point's change in a month, the loads, the alarms and what was not judged."),
        {
            "loads": mark("Loads and fill"),
            "plots": mark("Time plots by section"),
            "attention": mark("Points that need attention"),
            "corrections": mark("Corrections and queries"),
            "method": mark("How readings are judged"),
        },
        monitoring=True,
    ),
    "yearly": ReportKind(
        mark("Yearly compilation"),
        mark("Each point's extremes, tables, record sheet and causes. Also as a workbook."),
        {
            "plots": mark("Time plots by section"),
            "distributions": mark("Distributions"),
            "causes": mark("Water, season, fill and creep"),
            "tables": mark("Readings by date"),
            "instruments": mark("Instrument record sheets"),
            "corrections": mark("Corrections and queries"),
        },
        monitoring=True,
    ),
    "settlement": ReportKind(
        mark("Settlement report"),
        mark("Forecasts, their causes and how far to trust them. It needs a model."),
        {
            "points": mark("Each point's outlook"),
            "evidence": mark("Causes, and how far to trust the models"),
            "provenance": mark("Settings and provenance"),
            "method": mark("Appendix: backtests, modes and factors"),
        },
        ("method",),
        monitoring=True,
    ),
    "construction": ReportKind(
        mark("Slab casting and construction settlement"),
        mark("For one section, date or plan, write it from the Construction page."),
        {
            "final": mark("Final settlement and camber"),
            "stages": mark("Stages"),
            "response": mark("Response to load"),
        },
        monitoring=True,
    ),
    "lift": ReportKind(
        mark("Lift sheet"),
        mark("The verdict, and where to roll again. It needs an assessed lift."),
        {"details": mark("Appendix: maps, patches and register")},
        ("details",),
    ),
    "fill": ReportKind(
        mark("Monthly fill quality"),
        mark("Volumes, pits and pass rates by zone. It needs test pits."),
        {
            "charts": mark("Control charts"),
            "stack": mark("The lifts in section"),
            "lifts": mark("Lifts"),
            "pits": mark("Test pits"),
        },
    ),
    "model": ReportKind(
        mark("Compaction model report"),
        mark("The pits, the models and their scores. It needs a calibrated zone."),
    ),
    "slip": ReportKind(mark("Re-roll slip"), ""),
}


def subject_label(subject: Subject) -> str:
    """The report's title with its month, year, date or lift."""
    period, when = subject.period, ""
    if ALL_TIME.first < period.first and period.last < ALL_TIME.last:
        first, when = day_text(period.first), day_text(period.last)
        whole = {
            Period.around(period.last, "M"): first[:7],
            Period.around(period.last, "Y"): first[:4],
        }
        when = whole.get(period, when if first == when else f"{first} – {when}")
    about = when, subject.lift, subject.section, *subject.points[: len(subject.points) == 1]
    return " ".join(filter(None, (tr(REPORTS[subject.kind].title), *about)))
