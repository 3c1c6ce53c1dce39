"""The plot explorer: any points and loads together, and the views that are kept for reports."""

import re
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLayout, QLineEdit

from dam_gui.presentation.exploring import Group, Monitored, groups
from dam_gui.presentation.plots.explorer import draw_view, load_title
from dam_gui.presentation.plots.profiles import AXIS_LABELS
from dam_gui.presentation.table import Column, Table
from dam_gui.project import Project
from dam_gui.project.views import View
from dam_gui.settlement.records.load_registry import LOADS
from dam_gui.support.clock import day_text, days_of
from dam_gui.support.errors import InputError
from dam_gui.support.language import mark, tr
from dam_gui.ui.data.edit_forms import typed_date
from dam_gui.ui.form import Change, Form
from dam_gui.ui.layouts import STRETCH, column, panel, row, split
from dam_gui.ui.page import Pane
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.point_list import TickList, in_groups
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import ChoiceBox, confirm, date_box, day_of, show_day, tool, translated
from dam_gui.workflows import exploring

_STYLES = {
    "time": mark("Over time"),
    "rate": mark("Rates"),
    "against": mark("Against another record"),
    "profile": mark("Profile"),
}
_USUAL_LOADS = ("level", "fill")


@dataclass(frozen=True)
class _Loaded:
    holdings: Monitored
    groups: list[Group]
    saved: dict[str, View]


def _load(project: Project) -> _Loaded | None:
    held = exploring.holdings_of(project)
    if not (held.points or held.loads):
        return None
    return _Loaded(held, groups(held), exploring.saved_views(project))


class ExplorerTab(Pane[_Loaded]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.advise(
            tr("No readings yet"),
            tr("Import the points' readings, and the reservoir level if there is one."),
        )
        self._setting, self._fresh, self.last_saved = False, True, ""

    def refresh(self) -> None:
        self.session.load(_load, self.present)

    def build(self) -> QLayout:
        self.points, self.plot = TickList(self.session, tr("Points")), PlotView(tr("Explorer"))
        self.points.export_button.hide()
        self.points.add_tool(tool(tr("Untick all"), lambda: self.points.tick(()), "broom"))
        self.kind = ChoiceBox(tr("Kind of plot"), translated(_STYLES))
        self.along = ChoiceBox(tr("Along"), translated(AXIS_LABELS), View().along)
        self.against, self.saved = ChoiceBox(tr("Against")), ChoiceBox(tr("Saved views"))
        self.loads = {name: QCheckBox(load_title(name)) for name in LOADS}
        self.dates = QLineEdit(placeholderText=tr("Dates, such as 2023-06-30, 2024-06-30"))
        self.dates.setAccessibleName(tr("Dates of the profile"))
        self.begun, self.since = QCheckBox(tr("Show from")), date_box()
        self.limited, self.until = QCheckBox(tr("Show up to")), date_box()
        self.save_button = tool(tr("Save the view…"), self._save, "content-save-outline")
        self.delete_button = tool(tr("Delete the saved view"), self._delete, "delete-outline")
        for name in _USUAL_LOADS:
            self.loads[name].setChecked(True)
        self._connect()
        what = row(self.kind, self.along, self.against, self.dates, *self.loads.values(), STRETCH)
        what.setStretchFactor(self.dates, 9)
        period = self.begun, self.since, self.limited, self.until
        when = row(*period, STRETCH, self.saved, self.save_button, self.delete_button)
        return column(
            split(self.points, panel(column(what, when, self.plot, grow=self.plot)), 1, 3)
        )

    def _connect(self) -> None:
        for box in (self.since, self.until):
            box.setKeyboardTracking(False)
        for signal in (
            *(box.currentIndexChanged for box in (self.kind, self.along, self.against)),
            *(box.toggled for box in (self.begun, self.limited, *self.loads.values())),
            *(box.dateChanged for box in (self.since, self.until)),
            self.dates.editingFinished,
            self.points.ticks_changed,
        ):
            signal.connect(self._draw)
        self.saved.activated.connect(self._open_saved)

    def fill(self) -> None:
        held, self._setting = self.view.holdings, True
        names, headings = in_groups(self.view.groups, list(held.points), str)
        self.points.show_points(Table.of(Column(tr("Point"), names)), headings)
        self.points.stretch_names()
        ticked = [name for name in self.points.ticked if name in held.points]
        self.points.tick(names[:1] if self._fresh else ticked)
        records = [*(point.readings for point in held.points.values()), *held.loads.values()]
        ends = [day for own in records if len(own) for day in own.days[[0, -1]]] or [0]
        if not self.begun.isChecked():
            show_day(self.since, min(ends))
        if not self.limited.isChecked():
            show_day(self.until, max(ends))
        choices = {"": tr("Saved views")} | {name: name for name in self.view.saved}
        self.saved.offer(choices, self.last_saved)
        self._setting = self._fresh = False
        self._draw()

    @property
    def asked(self) -> View:
        style, points, loads = self.kind.key, self.points.ticked, tuple[str, ...]()
        source, _, name = (self.against.key or "").partition(" ")
        if style in ("time", "rate"):
            loads = tuple(name for name in self.view.holdings.loads if self.loads[name].isChecked())
        elif style == "against" and source == "load":
            loads = (name,)
        elif style == "against" and source:
            points = tuple(dict.fromkeys([name, *points]))
        typed = re.split(r"[\s,;，；、]+", self.dates.text()) if style == "profile" else []
        dates = days_of([typed_date(text) for text in typed if text])
        since = day_of(self.since) if self.begun.isChecked() else None
        until = day_of(self.until) if self.limited.isChecked() else None
        return View(style, points, loads, since, until, self.along.key, tuple(dates.tolist()))

    def show_view(self, view: View) -> None:
        self._setting = True
        self.kind.choose(view.style)
        self.along.choose(view.along)
        self.points.tick(view.points)
        self.dates.setText(", ".join(map(day_text, view.dates)))
        for name, box in self.loads.items() if view.style in ("time", "rate") else ():
            box.setChecked(name in view.loads)
        ends = (self.begun, self.since, view.since), (self.limited, self.until, view.until)
        for tick, date, day in ends:
            tick.setChecked(day is not None)
            show_day(date, day_of(date) if day is None else day)
        sources = [*(f"load {n}" for n in view.loads), *(f"point {n}" for n in view.points), None]
        self._offer_against(sources[0])
        self._setting = False
        self._draw()

    def _offer_against(self, chosen: str | None = None) -> None:
        loads = {f"load {name}": load_title(name) for name in self.view.holdings.loads}
        self.against.offer(loads | {f"point {name}": name for name in self.points.ticked}, chosen)

    def _draw(self) -> None:
        if self._setting:
            return
        self._setting = True
        self._offer_against()
        self._setting, style = False, self.kind.key
        self.along.setVisible(style == "profile")
        self.dates.setVisible(style == "profile")
        self.against.setVisible(style == "against")
        for name, box in self.loads.items():
            box.setVisible(style in ("time", "rate") and name in self.view.holdings.loads)
        self.since.setEnabled(self.begun.isChecked())
        self.until.setEnabled(self.limited.isChecked())
        self.delete_button.setEnabled(self.session.writable and bool(self.saved.key))
        try:
            asked = self.asked
        except InputError as error:
            self.plot.show_message(str(error))
            self.save_button.setEnabled(False)
            return
        self.save_button.setEnabled(self.session.writable and bool(asked.points or asked.loads))
        self.plot.show_figure(partial(draw_view, self.view.holdings, asked))

    def _open_saved(self) -> None:
        self.last_saved = self.saved.key
        self.show_view(self.view.saved[self.saved.key]) if self.saved.key else self._draw()

    def _save(self) -> None:
        self._draw()  # a date may still be being typed
        if self.save_button.isEnabled():
            _ViewForm(self).open()

    def _delete(self) -> None:
        if confirm(self, tr("Delete the view “{name}”?", name=self.saved.key)):
            self.session.edit(partial(exploring.delete_view, name=self.saved.key))


class _ViewForm(Form):
    def __init__(self, tab: ExplorerTab) -> None:
        advice = tr("Reports can include a saved view. One of the same name is replaced.")
        super().__init__(tab, tr("Save the view"), advice)
        self._tab, self.name = tab, self.fields.text(tr("Title"), tab.saved.key)

    def change(self) -> Change:
        self._tab.last_saved = self.name.text().strip()
        return partial(exploring.save_view, name=self.name.text(), view=self._tab.asked)
