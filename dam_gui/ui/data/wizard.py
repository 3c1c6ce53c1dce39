"""The import wizard: one window for every kind of file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QWidget

from dam_gui.presentation.plots.data import Panel, sketch
from dam_gui.project import Project
from dam_gui.project.register import Instrument
from dam_gui.support.language import captioned, prose, tr
from dam_gui.support.progress import Progress
from dam_gui.support.severity import Severity
from dam_gui.tables.formats.source import Source
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.options import ALL_SHEETS, Options, QuestionError
from dam_gui.ui.data.import_outcome import ImportSummary
from dam_gui.ui.data.reading_options import QuestionBar
from dam_gui.ui.data.sheet_grid import TINTS, SheetGrid
from dam_gui.ui.layouts import STRETCH, column, panel, row, split
from dam_gui.ui.session import Session
from dam_gui.ui.turns import later
from dam_gui.ui.widgets import Banner, ChoiceBox, JobBar, ask_file, button, enable, label
from dam_gui.workflows import importing
from dam_gui.workflows.import_trials import Trial, try_reading

_ENDINGS = "*.csv *.tsv *.txt *.dat *.xlsx *.xlsm *.xlsb *.xls *.ods"


def open_wizard(
    parent: QWidget,
    session: Session,
    kind: str | None = None,
    path: Path | None = None,
    lift: str | None = None,
    paste: bool = False,
) -> Wizard | None:
    """Asks for a file unless there is one, or `paste`. With no `kind`, it is guessed.

    The session says `changed` after each import.
    """
    if session.project.read_only:
        session.say(tr("The project is open read-only, so nothing can be imported."), Severity.BAD)
        return None
    if path is None and not paste and (path := _ask(parent)) is None:
        return None
    wizard = Wizard(parent, session, kind, lift)
    later(wizard, wizard.open)
    later(
        wizard, wizard.paste if path is None else partial(wizard.read, partial(Source.open, path))
    )
    return wizard


def _ask(parent: QWidget) -> Path | None:
    filters = f"{tr('Tables')} ({_ENDINGS});;{tr('All files')} (*)"
    return ask_file(parent, tr("Import a file"), filters)


class Wizard(QDialog):
    def __init__(self, parent: QWidget, session: Session, kind: str | None, lift: str | None):
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Import"))
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self._session, self._kind, self._options = session, kind, Options(lift=lift)
        self._asked_kind = kind
        self.trial: Trial | None = None
        self._build(lift)
        self.resize(parent.window().size().boundedTo(self.screen().availableSize()) * 0.96)
        for sender in (self.grid, self.question, self.outcome.options):
            sender.corrected.connect(self._correct)
        self.kinds.activated.connect(self._choose_kind)
        self.sheets.activated.connect(lambda _: self._choose_sheet(self.sheets.key))
        self.lift.textEdited.connect(
            lambda text: self._correct(partial(replace, lift=text or None))
        )
        self.finished.connect(self._bar.cancel)

    def _build(self, lift: str | None) -> None:
        self.file = label(bold=True, wrap=False)
        kinds = {name: tr(kind.label) for name, kind in KINDS.items()}
        self.kinds = ChoiceBox(tr("Kind of data"), kinds, self._kind or "readings")
        self.sheets = ChoiceBox(tr("Sheet"))
        self.lift = QLineEdit(lift or "", placeholderText=tr("as in the file"))
        self._sheet_field = _labelled(tr("Sheet"), self.sheets)
        self._lift_field = _labelled(tr("Lift"), self.lift)
        self.grid, self.outcome = SheetGrid(), ImportSummary(self._session)
        self.question, self.stored, self._bar = QuestionBar(), Banner(), JobBar()
        self.assumed = Banner()
        self.summary, self.remarks = label(bold=True), label()
        self.import_button = button(tr("Import"), self._store, "database-import", primary=True)
        self.next_button = button(tr("Import, then next sheet"), partial(self._store, True))
        self._sources = panel(
            row(
                self.file,
                button(tr("Another file…"), self._choose_file, "folder-open"),
                button(tr("Paste"), self.paste, "content-paste"),
                STRETCH,
                self._sheet_field,
                _labelled(tr("Kind of data"), self.kinds),
                self._lift_field,
            )
        )
        self._middle = split(panel(column(self.grid, _key())), self.outcome, 3, 2)
        close = button(tr("Close"), self.reject)
        texts = column(self.summary, self.remarks)
        bottom = row(texts, self.next_button, self.import_button, close, grow=texts)
        top = self._sources, self.stored, self.question
        self.setLayout(
            column(*top, self._middle, self.assumed, self._bar, bottom, grow=self._middle)
        )
        for widget in (self._sheet_field, self._lift_field, self.next_button):
            widget.hide()

    def read(self, opened: Callable[[], Source]) -> None:
        """Starts on another file, or paste."""
        self._options, self.trial = Options(lift=self._options.lift), None
        self.stored.hide()
        self._try(opened)

    def paste(self) -> None:
        self.read(partial(Source.pasted, QApplication.clipboard().text()))

    def _choose_file(self) -> None:
        if path := _ask(self):
            self.read(partial(Source.open, path))

    def _choose_kind(self) -> None:
        self._kind = self.kinds.key
        self._correct(lambda old: replace(old, roles={}, units={}, names={}, sense=""))

    def _choose_sheet(self, name: str) -> None:
        # What was said of one sheet's rows and columns does not hold for another's.
        self._kind = self._asked_kind
        self._correct(lambda old: Options(sheets=(name,), lift=old.lift, dates=old.dates))

    def _correct(self, change: Callable[[Options], Options]) -> None:
        if (trial := self.trial) is not None:
            if len(trial.sheets) == 1 and not self._options.sheets:
                self._options = replace(self._options, sheets=(trial.sheets[0],))
            self._options = change(self._options)
            self._try(lambda: trial.source)

    def _try(self, opened: Callable[[], Source]) -> None:
        self._bar.cancel()
        enable(False, self.import_button, self.next_button)
        work = partial(_tried, opened, self._kind, self._options)
        self._bar.watch(self._session.run(work, self._show, self._refused, changes=False))

    def _refused(self, text: str) -> None:
        self.question.ask(QuestionError(text))
        if self.trial is None:
            self.assumed.hide()
            self.grid.show_layout(None, [])
            for shown in (self.file, self.summary, self.remarks):
                shown.clear()

    def _show(self, tried: tuple[Trial, list[Panel]]) -> None:
        trial = self.trial = tried[0]
        source, outcome = trial.source, trial.outcome
        self.file.setText(
            self.fontMetrics().elidedText(source.name, Qt.TextElideMode.ElideMiddle, 320)
        )
        self.kinds.choose(trial.kind)
        self._show_sheets(trial)
        self._lift_field.setVisible("lift" in KINDS[trial.kind].roles)
        left_out = trial.reading.tables[0].left_out if trial.reading else []
        self.grid.show_layout(trial.draft.layout if trial.draft else None, left_out)
        self.question.ask(trial.problem)
        cell = trial.problem.cell if isinstance(trial.problem, QuestionError) else None
        if cell and len(trial.sheets) == 1:
            self.grid.point_at(*cell)
        self.outcome.show_trial(*tried)
        summary = outcome.summary if outcome else ""
        changes = trial.plan is not None and trial.plan.changes_anything
        if outcome and not changes:
            summary = tr("{summary} The project already holds all of this.", summary=summary)
        self.summary.setText(summary)
        self.remarks.setText(prose(outcome.remarks)[:300] if outcome else "")
        assumed = prose(outcome.assumed) if outcome else ""
        self.assumed.say(assumed and captioned(tr("Assumed"), assumed), Severity.NEUTRAL)
        enable(changes, self.import_button, self.next_button)
        self.next_button.setVisible(self._next_sheet() is not None)
        if outcome and outcome.changed:
            self.outcome.setCurrentWidget(self.outcome.changes)

    def _show_sheets(self, trial: Trial) -> None:
        sheets = {name: name for name in trial.source.sheet_names}
        shown = trial.sheets[0] if len(trial.sheets) == 1 else ALL_SHEETS
        self.sheets.offer(sheets | {ALL_SHEETS: tr("All that can be read")}, shown)
        self._sheet_field.setVisible(len(trial.source.sheet_names) > 1)

    def _next_sheet(self) -> str | None:
        names = self.trial.source.visible_names if self.trial else []
        if self.trial is None or len(self.trial.sheets) != 1 or self.trial.sheets[0] not in names:
            return None
        return next(iter(names[names.index(self.trial.sheets[0]) + 1 :]), None)

    def _store(self, go_on: bool = False) -> None:
        if self.trial is None or (reading := self.trial.reading) is None:
            return

        def stored(imported: importing.Imported) -> None:
            text = tr("Imported {file}: {summary}", file=source, summary=imported.summary)
            self._session.say(text)
            if go_on and (name := self._next_sheet()):
                self.stored.say(text, Severity.GOOD)
                self._choose_sheet(name)
            else:
                self.accept()

        source = reading.drafts[0].layout.sheet.title if len(reading.drafts) == 1 else reading.file
        enable(False, self.import_button, self.next_button)
        job = self._session.run(
            lambda project, progress: importing.store(project, reading, progress),
            stored,
            self._refused,
        )
        self._bar.watch(job, self._sources, self._middle)


def _tried(
    opened: Callable[[], Source],
    kind: str | None,
    options: Options,
    project: Project,
    progress: Progress,
) -> tuple[Trial, list[Panel]]:
    trial = try_reading(project, opened(), kind, options, progress)
    if trial.plan is None:
        return trial, []
    entries = {
        name: Instrument(
            name,
            str(own.get("type", "")),
            unit=str(own.get("unit", "mm")),
            measures=str(own.get("measures", "")),
        )
        for name, own in trial.plan.entries.items()
    }
    return trial, sketch(trial.kind, trial.plan.frame, entries)


def _labelled(text: str, field: QWidget) -> QWidget:
    caption = label(text, wrap=False)
    caption.setBuddy(field)
    return panel(row(caption, field))


def _key() -> QWidget:
    chips = []
    for text, colour in TINTS.values():
        chips.append(label(tr(text), wrap=False))
        chips[-1].setStyleSheet(f"background: {colour}; padding: 2px 8px;")
    hint = label(tr("Click a heading or a row number to correct a guess."), wrap=False)
    return panel(row(*chips, STRETCH, hint))
