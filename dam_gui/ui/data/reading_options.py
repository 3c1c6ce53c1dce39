"""The wizard's question with its answers, and its form of all other choices."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPushButton, QScrollArea, QWidget

from dam_gui.support.errors import InputError
from dam_gui.support.language import mark, tr
from dam_gui.support.severity import Severity
from dam_gui.tables import options as choices
from dam_gui.tables.options import Options, QuestionError
from dam_gui.tables.parsing.cells import number_of
from dam_gui.ui.data.sheet_grid import changed
from dam_gui.ui.form import Fields
from dam_gui.ui.layouts import STRETCH, column, panel, row
from dam_gui.ui.widgets import Banner, ChoiceBox, button, date_box, translated

_LISTS = {
    "sense": (mark("Sign of readings"), choices.SENSES),
    "dates": (mark("Dates"), choices.DATES),
    "decimal": (mark("Decimal mark"), choices.DECIMALS),
    "separator": (mark("Separator"), choices.SEPARATORS),
    "encoding": (mark("Encoding"), choices.ENCODINGS),
    "orientation": (mark("Direction"), choices.ORIENTATIONS),
    "text": (mark("Text among numbers"), choices.TEXTS),
    "repeats": (mark("Repeated times"), choices.REPEATS),
    "axes": (mark("Coordinates"), choices.AXES),
    "amounts": (mark("Readings and rain"), choices.AMOUNTS),
    "shares": (mark("Sieve curves"), choices.SHARES),
    "odd_dates": (mark("Odd dates"), choices.ODD_DATES),
    "join": (mark("A step from the stored values"), choices.JOINS),
    "alike": (mark("Names that nearly match"), choices.ALIKE),
    "changes": (mark("Values that differ"), choices.CHANGES),
}


class QuestionBar(QWidget):
    corrected = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.banner = Banner()
        self.answers: list[QPushButton] = []
        self.start = date_box()
        self._buttons = row(self.start, STRETCH)
        layout = column(self.banner, self._buttons)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.hide()

    def ask(self, problem: InputError | None) -> None:
        for answer in self.answers:
            answer.hide()
            answer.deleteLater()
        self.answers = []
        self.setVisible(problem is not None)
        option = problem.option if isinstance(problem, QuestionError) else ""
        text = str(problem or "")
        if option in ("roles", "units"):
            text = tr("{problem} Click a column's heading to say what it is.", problem=text)
        self.banner.say(text, Severity.WATCH if option else Severity.BAD)
        self.start.setVisible(option == "start")
        if option == "start":
            self.answers.append(button(tr("Count from this date"), self._count_from))
        for name, offered in problem.answers.items() if isinstance(problem, QuestionError) else ():
            for choice, title in offered.items():
                column, _, value = choice.rpartition("=")
                if name in _LISTS or (column and name in ("roles", "units")):
                    change = partial(
                        changed, **{name: choice if name in _LISTS else {column: value}}
                    )
                    self.answers.append(button(tr(title), partial(self.corrected.emit, change)))
        for place, answer in enumerate(self.answers, 1):
            self._buttons.insertWidget(place, answer)

    def _count_from(self) -> None:
        self.corrected.emit(partial(changed, start=self.start.date().toString("yyyy-MM-dd")))


class OptionsPanel(QScrollArea):
    corrected = Signal(object)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        form = Fields()
        self.lists: dict[str, ChoiceBox] = {}
        for name, (title, answers) in _LISTS.items():
            box = self.lists[name] = form.choice(
                tr(title), {"": tr("Automatic")} | translated(answers)
            )
            box.setMinimumWidth(120)  # or the longest answer makes the panel scroll sideways
            box.activated.connect(lambda _, n=name: self._set(**{n: self.lists[n].key}))
        self.point = form.text(tr("One instrument, named"))
        self.start = form.text(tr("Days count from"), blank="2019-07-07")
        self.missing = form.text(tr("Missing-value codes"), blank="-1; 0")
        self.hours = form.text(tr("Hours to add to its times"), blank="8")
        self.register = form.tick(tr("Take chainage and elevation into the register"))
        self.recall = form.tick(tr("Use what was chosen for such files before"))
        self.setWidget(panel(form, 8))
        for field in (self.point, self.start, self.missing, self.hours):
            field.editingFinished.connect(partial(self._typed, field))
        self.register.clicked.connect(lambda on: self._set(no_register=not on))
        self.recall.clicked.connect(lambda on: self._set(afresh=not on))

    def show_options(self, options: Options) -> None:
        for name, box in self.lists.items():
            box.choose(getattr(options, name))
        codes = "; ".join(f"{code:g}" for code in options.missing)
        texts = {self.point: options.point, self.start: options.start, self.missing: codes}
        texts[self.hours] = f"{options.hours:g}" if options.hours else ""
        for field, text in texts.items():
            if not field.isModified():
                field.setText(text)
        self.register.setChecked(not options.no_register)
        self.recall.setChecked(not options.afresh)

    def _typed(self, field: QLineEdit) -> None:
        if field.isModified():
            field.setModified(False)
            codes = (number_of(text, "point") for text in self.missing.text().split(";"))
            self._set(
                point=self.point.text().strip(),
                start=self.start.text().strip(),
                hours=max(-24, min((number_of(self.hours.text(), "point") or (0.0,))[0], 24)),
                missing=tuple(code[0] for code in codes if code),
            )

    def _set(self, **changes: object) -> None:
        self.corrected.emit(partial(changed, **changes))
