"""Scenarios side by side."""

from functools import partial

from PySide6.QtWidgets import QLayout

from dam_gui.presentation.plots.settlement import draw_scenarios
from dam_gui.presentation.settlement_tables import scenarios_table
from dam_gui.settlement.forecast.study import Compared, Study
from dam_gui.support.language import tr
from dam_gui.ui.layouts import STRETCH, column, row, split
from dam_gui.ui.settlement.scenario_form import ScenarioForm
from dam_gui.ui.settlement.tabs import StudyTab
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import button
from dam_gui.workflows import forecasting


class ScenariosTab(StudyTab):
    def build(self) -> QLayout:
        self.compared: list[Compared] = []
        self.table = TableView(self.session, tr("Scenarios"))
        self.add_button = button(tr("Add a scenario…"), self._add, "plus")
        self.remove_button = button(tr("Remove"), self._remove, "delete-outline")
        self.table.chosen.connect(lambda number: self.remove_button.setEnabled(number > 0))
        actions = row(self.add_button, self.remove_button, STRETCH)
        self.add_button.setEnabled(False)
        return column(actions, split(self.plot, self.table, 3, 1, stacked=True))

    def fill(self) -> None:
        shown = self.view
        self.session.load(
            lambda project: (shown, forecasting.compare_scenarios(project, shown)), self._show
        )

    def _show(self, found: tuple[Study, list[Compared]]) -> None:
        point, self.compared = found[0].point, found[1]
        self.add_button.setEnabled(bool(self.compared) and self.session.writable)
        self.remove_button.setEnabled(False)
        self.table.show_table(scenarios_table(point, self.compared))
        why_not = tr("The model of {point} uses neither the level nor the fill.", point=point.name)
        if self.compared:
            self.plot.show_figure(partial(draw_scenarios, point, self.compared))
        else:
            self.plot.show_message(why_not)

    def _add(self) -> None:
        ScenarioForm(self, self.view.point, self.compared[0].loads).open()

    def _remove(self) -> None:
        for number in filter(None, self.table.selected_rows()):
            self.session.edit(partial(forecasting.remove_scenario, name=self.compared[number].name))
