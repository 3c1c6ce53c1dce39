"""One try at reading a file, for the wizard: whatever was understood, even if it ends in a
question."""

from dataclasses import dataclass, field, replace

import pandas as pd

from dam_gui.project import Project
from dam_gui.support.errors import InputError
from dam_gui.support.progress import Progress
from dam_gui.tables import roles
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.layout import Layout, check, understand
from dam_gui.tables.options import Options, QuestionError
from dam_gui.tables.sheet import Sheet
from dam_gui.tables.source import Source
from dam_gui.workflows.import_drafts import (
    Draft,
    Reading,
    draft_sheet,
    draft_sheets,
    known_mappings,
    read_drafts,
)
from dam_gui.workflows.importing import Imported, preview


@dataclass(frozen=True)
class Trial:
    """Filled as far as the reading came. `entries` are the register's fields to be set."""

    source: Source
    kind: str
    sheets: list[str]
    sheet: Sheet | None = None
    draft: Draft | None = None
    reading: Reading | None = None
    outcome: Imported | None = None
    frame: pd.DataFrame | None = None
    entries: dict[str, dict[str, object]] = field(default_factory=dict)
    changes_anything: bool = False
    problem: InputError | None = None


def try_reading(
    project: Project, source: Source, kind: str | None, options: Options, progress: Progress
) -> Trial:
    """With no `kind`, the likeliest is taken."""
    name = next((n for n in options.sheets if n in source.sheet_names), None)
    trial = Trial(source, kind or "readings", [])
    try:
        trial = replace(trial, kind=kind or likely_kind(source, name))
        known = known_mappings(project, trial.kind)
        try:
            drafts = draft_sheets(source, trial.kind, options, known)
        except QuestionError as question:
            # Some sheet must be shown, for the user to choose another or to mark its columns.
            name = next(iter(question.choices)) if question.option == "sheets" else _fullest(source)
            drafts = [
                draft_sheet(source, name, trial.kind, replace(options, sheets=(name,)), known)
            ]
        names = [draft.layout.sheet.name for draft in drafts]
        trial = replace(trial, sheets=names, draft=drafts[0], sheet=drafts[0].layout.sheet)
        reading = read_drafts(project, source, drafts, progress)
        trial = replace(trial, draft=reading.drafts[0], reading=reading)
        outcome, plan = preview(project, reading)
    except InputError as error:
        return replace(trial, problem=error, sheets=trial.sheets or ([name] if name else []))
    return replace(
        trial,
        outcome=outcome,
        frame=plan.frame,
        entries=plan.entries,
        changes_anything=plan.changes_anything,
    )


def likely_kind(source: Source, name: str | None) -> str:
    sheet = source.sheet(_fullest(source) if name is None else name)

    def fits(kind: str) -> Layout | None:
        try:
            check(layout := understand(sheet, kind, Options()))
        except InputError:
            return None
        return layout

    readings, loads = fits("readings"), fits("environment")
    # A survey of points has times and coordinates too, but names its points.
    for kind in ("pits",) if readings and readings.having("point") else ("pits", "roller"):
        if fits(kind):
            return kind
    sizes = KINDS["sieves"].roles["size_mm"].names
    if not readings and (sieves := fits("sieves")) and sieves.having("size_mm")[0].fits(*sizes):
        return "sieves"
    weather = fits("weather")
    if weather and weather.having("humidity") and not (loads and loads.having("level")):
        return "weather"
    if loads and (not readings or roles.only_loads(readings.having("value"))):
        return "environment"
    return "boundary" if not readings and fits("boundary") else "readings"


def _fullest(source: Source) -> str:
    names = source.visible_names or source.sheet_names or [""]
    return next((name for name in names if len(source.sheet(name).cells) > 3), names[0])
