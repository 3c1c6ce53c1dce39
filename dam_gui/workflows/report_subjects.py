"""What each kind of report could be written on, for the window to offer."""

from dataclasses import replace

from dam_gui.project import Project, fits, records
from dam_gui.project.reports import Subject
from dam_gui.support.clock import ALL_TIME, dates_of, day_text, days_of
from dam_gui.support.language import tr
from dam_gui.workflows.compaction_model import modelled_zones
from dam_gui.workflows.lift_register import latest_lifts
from dam_gui.workflows.paperwork import dated, days_with_data, period_around


def subjects_of(project: Project, kind: str) -> dict[str, Subject]:
    """By their labels, the likeliest first; none where the project lacks what it needs."""
    if kind == "lift":
        return {
            lift.name: Subject(kind, lift=lift.name)
            for lift in latest_lifts(project)
            if lift.summary
        }
    latest = dated(project, Subject(kind))
    if kind == "model":
        return {tr("Every zone"): latest} if modelled_zones(project) else {}
    if latest.period == ALL_TIME:
        return {}
    with project.read() as db:
        entries, origins = records.instruments(db), fits.ORIGINS.all(db)
    if kind == "settlement":
        own = {e.name: replace(latest, points=(e.name,)) for e in entries if e.name in origins}
        return {tr("All trained points"): latest, **own} if own else {}
    if kind == "construction":
        return (
            {tr("The whole dam"): latest}
            if any(e.quantity == "settlement" for e in entries)
            else {}
        )
    days = days_with_data(project, kind)[::-1]
    starts = dict.fromkeys(
        dates_of(days).astype("datetime64[Y]" if kind == "yearly" else "datetime64[M]")
    )
    found = {
        str(start): Subject(kind, period_around(kind, float(days_of(start))), latest=False)
        for start in starts
    }
    if kind == "monthly":
        return {tr("{month}, as it stands now", month=day_text(days[0])[:7]): latest, **found}
    return dict(sorted(found.items(), key=lambda item: item[1].period != latest.period))
