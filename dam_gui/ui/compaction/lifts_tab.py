"""The list of lifts, and the verdict on the chosen one."""

from functools import partial

from PySide6.QtWidgets import QInputDialog, QMenu, QPushButton, QWidget

from dam_gui.compaction.roller.rolling import Cells
from dam_gui.presentation.lift_tables import summary_lines
from dam_gui.presentation.table import Table
from dam_gui.support.language import prose, tr
from dam_gui.support.severity import Severity
from dam_gui.ui.compaction.boundary import BoundaryForm
from dam_gui.ui.compaction.follower import Follower
from dam_gui.ui.compaction.form import Form
from dam_gui.ui.compaction.forms import SetupForm, SignForm, SpecificationForm, signer
from dam_gui.ui.compaction.lift_map import LiftDetail
from dam_gui.ui.compaction.tab import Shared, Tab, split
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import STRETCH, Banner, ask_file, button, column, icon, panel, row
from dam_gui.workflows.lift_register import LiftView, view_lift
from dam_gui.workflows.lifts import Following, assess_lift, rolled_area


class LiftsTab(Tab):
    def __init__(self, shared: Shared) -> None:
        self.import_button = button(
            tr("Import a roller log"),
            partial(shared.import_kind, "roller"),
            "tray-arrow-down",
            True,
        )
        self.first_follow_button = button(tr("Follow a log…"), self._follow, "access-point")
        advice = tr(
            "Import a roller's track or a Veta-style cell export. With the zone's test pits, it "
            "gives a map of where the lift passes and where to roll."
        )
        super().__init__(
            shared, tr("No lifts yet"), advice, self.import_button, self.first_follow_button
        )
        self.view: LiftView
        self.form: Form | None = None
        self.follower = Follower(self.session, self)
        self._lift: str | None = None

    def refresh(self) -> None:
        self.session.load(partial(view_lift, lift=self._lift), self._loaded)

    def reveal(self, name: str) -> None:
        self._lift = name
        self._outdate()

    def build(self) -> QWidget:
        self.list = TableView(self.session, tr("Lifts"))
        self.list.chosen.connect(self._choose)
        self.banner, self.detail = Banner(), LiftDetail(self.session)
        self.detail.signing.connect(
            lambda action: self._open(SignForm(self, self.session, self.view, action))
        )
        self.assess_button = button(tr("Assess"), self._assess, "play", primary=True)
        self.specification_button = button(tr("Specification…"), self._specify, "ruler")
        self.setup_button = button(tr("Setup…"), self._set_up, "tune")
        self.boundary_button = QPushButton(icon("vector-polygon"), tr("Boundary"))
        menu = QMenu(self.boundary_button)
        self.draw_action = menu.addAction(tr("Draw…"), self._draw_boundary)
        menu.addAction(tr("Import…"), lambda: self.shared.import_kind("boundary", self._name))
        self.boundary_button.setMenu(menu)
        self.follow_button = button("", self._follow, "access-point")
        self.follower.changed.connect(self.enable)
        self.pdf_button = button(tr("Lift PDF…"), self._save_pdf, "file-pdf-box")
        self._editing = [
            self.assess_button,
            self.specification_button,
            self.setup_button,
            self.boundary_button,
        ]
        actions = row(
            *self._editing, self.follow_button, self.pdf_button, STRETCH, self.detail.layer_box
        )
        right = column(self.banner, self.detail)
        right.setStretch(1, 1)
        whole = column(actions, split(self.list, panel(right), (5, 19)))
        whole.setStretch(1, 1)
        return panel(whole)

    def enable(self) -> None:
        for action in (*self._editing, *self.detail.sign_buttons.values()):
            action.setEnabled(self.shared.can_change)
        following = self.follower.following
        self.follow_button.setText(tr("Stop following") if following else tr("Follow a log…"))
        self.follow_button.setEnabled(bool(following) or self.shared.can_change)
        self.pdf_button.setEnabled(self.shared.idle and self.view.assessment is not None)

    @property
    def _name(self) -> str:
        return self.view.status.name

    def _loaded(self, view: LiftView | None) -> None:
        self.show_content(view is not None)
        if view is None:
            return
        self.view = view
        rows = [(lift.name, lift.verdict, lift.state) for lift in view.lifts]
        scrolled = self.list.view.verticalScrollBar().value()
        self.list.show_table(Table.of_rows([tr("Lift"), tr("Verdict"), tr("State")], rows))
        self.list.view.verticalScrollBar().setValue(scrolled)
        self.list.blockSignals(True)
        self.list.view.selectRow([lift.name for lift in view.lifts].index(self._name))
        self.list.blockSignals(False)
        self.banner.say(*self._verdict())
        self.detail.show_lift(view)
        self.enable()

    def _verdict(self) -> tuple[str, Severity]:
        result, verdict = self.view.assessment, self.view.status.verdict
        lines = [tr("Lift {lift}: {verdict}.", lift=self._name, verdict=verdict.text)]
        if result is None:
            lines.append(tr("Press Assess to map it."))
        elif self.view.status.out_of_date:
            lines.append(
                tr("Its data or specification have changed since this map. Assess it again.")
            )
        else:
            lines += [
                *summary_lines(result),
                *self.view.blockers()[:2],
                *map(str, result.remarks[:1]),
            ]
        return prose(lines), verdict.severity

    def _choose(self, place: int) -> None:
        self.reveal(self.view.lifts[place].name)

    def _open(self, form: Form) -> None:
        self.form = form
        form.open()

    def _assess(self) -> None:
        if self.view.zones and (
            self.view.status.zone is None or self.view.specification.target is None
        ):
            self._specify()
            if isinstance(self.form, SpecificationForm):
                self.form.accepted.connect(self._run)
        else:
            self._run()

    def _run(self) -> None:
        lift, person = self._name, signer()
        self._lift = lift
        self.shared.run(
            lambda project, progress: assess_lift(project, lift, person=person, progress=progress)
        )

    def _specify(self) -> None:
        if (zone := self.view.status.zone) is None:
            self._set_up()
            assert self.form is not None
            self.form.banner.say(tr("Choose the lift's zone first."), Severity.WATCH)
        else:
            self._open(SpecificationForm(self, self.session, zone, self.view.specification))

    def _set_up(self) -> None:
        self._open(SetupForm(self, self.session, self.view))

    def _draw_boundary(self) -> None:
        lift, corners = self._name, self.view.boundary

        def draw(cells: Cells) -> None:
            self._open(BoundaryForm(self, self.session, lift, cells, corners))

        self.shared.run(lambda project, _: rolled_area(project, lift), draw, changes=False)

    def _follow(self) -> None:
        if self.follower.following:
            self.follower.stop()
        elif path := ask_file(
            self, tr("Follow a log"), tr("Logs (*.csv *.txt *.tsv *.dat *.log);;All files (*)")
        ):
            lift, given = QInputDialog.getText(self, tr("Follow a log"), tr("Lift"), text=path.stem)
            if given and lift.strip():
                self._lift = lift.strip()
                self.follower.start(Following(path, self._lift))

    def _save_pdf(self) -> None:
        self.shared.save_pdf(tr("Lift {lift}", lift=self._name), self._name)
