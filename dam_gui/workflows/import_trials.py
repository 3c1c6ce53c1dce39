"""One try at reading a file, for the wizard: whatever was understood, even if it ends in a
question."""

from dataclasses import dataclass, replace
from functools import cache

from dam_gui.project import Project
from dam_gui.support.errors import InputError
from dam_gui.support.progress import Progress
from dam_gui.tables.formats.source import Source
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.layout.columns import Layout
from dam_gui.tables.layout.detection import check, understand
from dam_gui.tables.options import Options, QuestionError
from dam_gui.workflows.import_drafts import (
    Draft,
    ParsedFile,
    draft_sheet,
    draft_sheets,
    known_mappings,
    read_drafts,
)
from dam_gui.workflows.import_plans import Plan
from dam_gui.workflows.importing import Imported, preview

_USUAL = next(iter(KINDS))


@dataclass(frozen=True)
class Trial:
    """Filled as far as the reading came."""

    source: Source
    kind: str
    sheets: list[str]
    draft: Draft | None = None
    reading: ParsedFile | None = None
    outcome: Imported | None = None
    plan: Plan | None = None
    problem: InputError | None = None


def try_reading(
    project: Project, source: Source, kind: str | None, options: Options, progress: Progress
) -> Trial:
    """With no `kind`, the likeliest is taken."""
    name = next((n for n in options.sheets if n in source.sheet_names), None)
    trial = Trial(source, kind or _USUAL, [])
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
        trial = replace(trial, sheets=names, draft=drafts[0])
        reading = read_drafts(project, source, drafts, progress)
        trial = replace(trial, draft=reading.drafts[0], reading=reading)
        outcome, plan = preview(project, reading)
    except InputError as error:
        return replace(trial, problem=error, sheets=trial.sheets or ([name] if name else []))
    return replace(trial, outcome=outcome, plan=plan)


def likely_kind(source: Source, name: str | None) -> str:
    sheet = source.sheet(_fullest(source) if name is None else name)

    @cache
    def read_as(kind: str) -> Layout | None:
        try:
            check(layout := understand(sheet, KINDS[kind], Options()))
        except InputError:
            return None
        return layout

    for kind in sorted(KINDS.values(), key=lambda kind: kind.precedence):
        if (layout := read_as(kind.name)) and kind.likely(layout, read_as):
            return kind.name
    return _USUAL


def _fullest(source: Source) -> str:
    names = source.visible_names or source.sheet_names or [""]
    return next((name for name in names if len(source.sheet(name).cells) > 3), names[0])
