"""The list of lifts, and the verdict on the chosen one."""

from functools import partial

from PySide6.QtWidgets import QInputDialog, QLayout

from dam_gui.compaction.roller.rolling import Cells
from dam_gui.presentation.lift_tables import summary_lines
from dam_gui.support.language import prose, tr
from dam_gui.support.severity import Severity
from dam_gui.ui.compaction.boundary import BoundaryForm
from dam_gui.ui.compaction.follower import LogFollower
from dam_gui.ui.compaction.forms import SetupForm, SignForm, SpecificationForm
from dam_gui.ui.compaction.lift_map import LiftDetail
from dam_gui.ui.compaction.tab import CompactionTab
from dam_gui.ui.data.wizard import open_wizard
from dam_gui.ui.form import Form
from dam_gui.ui.layouts import STRETCH, column, panel, row, split
from dam_gui.ui.session import Session
from dam_gui.ui.signer import signer
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import Banner, JobBar, ask_file, button, enable, menu_button
from dam_gui.workflows.lift_register import LiftView, view_lift
from dam_gui.workflows.lifts import Following, assess_lift, rolled_area


class LiftsTab(CompactionTab[LiftView]):
    def __init__(self, session: Session, job_bar: JobBar) -> None:
        super().__init__(session, job_bar)
        advice = tr(
            "Import a roller's track or a Veta-style cell export. With the zone's test pits, it "
            "gives a map of where the lift passes and where to roll."
        )
        follow = button(tr("Follow a log…"), self._follow, "access-point")
        self.advise_import(tr("No lifts yet"), advice, tr("Import a roller log"), "roller", follow)
        self.follower = LogFollower(self.session, self)
        self._lift: str | None = None

    def refresh(self) -> None:
        self.session.load(partial(view_lift, lift=self._lift), self.present)

    def reveal(self, name: str) -> None:
        self._lift = name
        self._outdate()

    def build(self) -> QLayout:
        self.list = TableView(self.session, tr("Lifts"))
        self.list.chosen.connect(self._choose)
        self.banner, self.detail = Banner(), LiftDetail(self.session)
        self.detail.signing.connect(lambda action: SignForm(self, self.view, action).open())
        self.assess_button = button(tr("Assess"), self._assess, "play", primary=True)
        self.specification_button = button(tr("Specification…"), self._specify, "ruler")
        self.setup_button = button(tr("Setup…"), lambda: SetupForm(self, self.view).open(), "tune")
        self.boundary_button = menu_button(tr("Boundary"), "vector-polygon")
        menu = self.boundary_button.menu()
        self.draw_action = menu.addAction(tr("Draw…"), self._draw_boundary)
        menu.addAction(
            tr("Import…"), lambda: open_wizard(self, self.session, "boundary", lift=self._name)
        )
        self.follow_button = button("", self._follow, "access-point")
        self.follower.changed.connect(self.enable_actions)
        self.pdf_button = button(tr("Lift PDF…"), self._save_pdf, "file-pdf-box")
        stating = self.specification_button, self.setup_button, self.boundary_button
        self._editing = (self.assess_button, *stating)
        actions = row(
            *self._editing, self.follow_button, self.pdf_button, STRETCH, self.detail.layer_box
        )
        right = panel(column(self.banner, self.detail, grow=self.detail))
        return column(actions, split(self.list, right, 5, 19))

    def enable_actions(self) -> None:
        enable(self.can_change, *self._editing, *self.detail.sign_buttons.values())
        following = self.follower.following
        self.follow_button.setText(tr("Stop following") if following else tr("Follow a log…"))
        self.follow_button.setEnabled(bool(following) or self.can_change)
        self.pdf_button.setEnabled(self.idle and self.view.assessment is not None)

    @property
    def _name(self) -> str:
        return self.view.status.name

    def fill(self) -> None:
        view = self.view
        rows = [(lift.name, lift.verdict, lift.state) for lift in view.lifts]
        scrolled = self.list.view.verticalScrollBar().value()
        self.list.show_rows([tr("Lift"), tr("Verdict"), tr("State")], rows)
        self.list.view.verticalScrollBar().setValue(scrolled)
        self.list.blockSignals(True)
        self.list.select([lift.name for lift in view.lifts], self._name)
        self.list.blockSignals(False)
        self.banner.say(*self._verdict())
        self.detail.show_lift(view)
        self.enable_actions()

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

    def _assess(self) -> None:
        unstated = self.view.status.zone is None or self.view.specification.target is None
        if not (self.view.zones and unstated):
            self._run()
        elif isinstance(form := self._specify(), SpecificationForm):
            form.accepted.connect(self._run)

    def _run(self) -> None:
        self._lift = self._name
        work = partial(assess_lift, lift=self._name, person=signer())
        self.job_bar.watch(self.session.run(lambda own, progress: work(own, progress=progress)))

    def _specify(self) -> Form:
        form: Form
        if (zone := self.view.status.zone) is None:
            form = SetupForm(self, self.view)
            form.banner.say(tr("Choose the lift's zone first."), Severity.WATCH)
        else:
            form = SpecificationForm(self, zone, self.view.specification)
        form.open()
        return form

    def _draw_boundary(self) -> None:
        lift, corners = self._name, self.view.boundary

        def draw(cells: Cells) -> None:
            BoundaryForm(self, lift, cells, corners).open()

        job = self.session.run(lambda project, _: rolled_area(project, lift), draw, changes=False)
        self.job_bar.watch(job)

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
        self.save_pdf(tr("Lift {lift}", lift=self._name), self._name)
