"""The list of lifts, and the verdict on the chosen one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QInputDialog, QLayout

from dam_gui.compaction.roller.rolling import Cells
from dam_gui.presentation.lift_tables import summary_lines
from dam_gui.project.reports import Subject
from dam_gui.support.arrays import Floats
from dam_gui.support.geometry import Axis
from dam_gui.support.language import prose, tr
from dam_gui.support.messages import words
from dam_gui.support.severity import Severity
from dam_gui.ui.compaction import regrouping
from dam_gui.ui.compaction.boundary import BoundaryForm
from dam_gui.ui.compaction.follower import LogFollower
from dam_gui.ui.compaction.forms import SetupForm, SignForm, SpecificationForm
from dam_gui.ui.compaction.lift_map import LiftDetail
from dam_gui.ui.compaction.tab import CompactionTab
from dam_gui.ui.dam_form import DamForm
from dam_gui.ui.data.wizard import open_wizard
from dam_gui.ui.exporting import export
from dam_gui.ui.form import Form
from dam_gui.ui.layouts import STRETCH, column, panel, row, split
from dam_gui.ui.session import Session
from dam_gui.ui.signer import signer
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import Banner, JobBar, ask_file, ask_target, button, enable, menu_button
from dam_gui.workflows.dam import dam_of
from dam_gui.workflows.following import Following
from dam_gui.workflows.lift_register import LiftView, view_lift
from dam_gui.workflows.lifts import assess_lift, rolled_area, set_boundary
from dam_gui.workflows.patches import write_drawing
from dam_gui.workflows.regrouping import outlines_in
from dam_gui.workflows.specifying import drum_widths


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
        following = self.follower.following
        lift = self._lift or (following.latest if following else None)
        self.session.load(partial(view_lift, lift=lift), self.present)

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
        self.setup_button = menu_button(tr("Lift"), "tune")
        menu = self.setup_button.menu()
        menu.addAction(tr("Setup…"), lambda: SetupForm(self, self.view).open())
        menu.addAction(tr("Drum widths…"), lambda: self.session.load(drum_widths, self._edit_drums))
        menu.addAction(
            tr("The dam's axis and outline"),
            lambda: self.session.load(dam_of, lambda dam: DamForm(self, dam).open()),
        )
        menu.addSeparator()
        for title, opened in (
            (tr("Split…"), regrouping.SplitForm),
            (tr("Rename or merge…"), regrouping.MergeForm),
            (tr("Assign a pit…"), regrouping.AssignForm),
            (tr("Remove…"), regrouping.RemoveForm),
        ):
            menu.addAction(title, partial(self._open, opened))
        self.boundary_button = menu_button(tr("Boundary"), "vector-polygon")
        menu = self.boundary_button.menu()
        self.draw_action = menu.addAction(tr("Draw…"), self._draw_boundary)
        menu.addAction(
            tr("Import…"), lambda: open_wizard(self, self.session, "boundary", lift=self._name)
        )
        menu.addAction(tr("From DXF…"), self._open_drawing)
        self.follow_button = menu_button("", "access-point")
        menu = self.follow_button.menu()
        self.follow_action = menu.addAction(tr("Follow a log…"), self._follow)
        menu.addAction(tr("Follow a folder…"), partial(self._follow, True))
        self.stop_action = menu.addAction(tr("Stop following"), self.follower.stop)
        self.follower.changed.connect(self.enable_actions)
        self.pdf_button = menu_button(tr("Print"), "file-pdf-box")
        menu = self.pdf_button.menu()
        self.pdf_action = menu.addAction(tr("Lift sheet…"), partial(self._print, "lift"))
        self.slip_action = menu.addAction(tr("Re-roll slip…"), partial(self._print, "slip"))
        menu.addAction(tr("Patches as DXF…"), self._save_drawing)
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
        self.assess_button.setEnabled(self.can_change and not self.view.status.released)
        self.stop_action.setEnabled(bool(following))
        self.follow_button.setText(tr("Following") if following else tr("Follow"))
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
        self.detail.live = self.follower.following is not None
        self.detail.show_lift(view)
        self.enable_actions()

    def _verdict(self) -> tuple[str, Severity]:
        result, verdict = self.view.assessment, self.view.status.verdict
        lines = [tr("Lift {lift}: {verdict}.", lift=self._name, verdict=verdict.text)]
        if result is None:
            lines.append(tr("Press Assess to map it."))
        elif self.view.status.released:
            lines += [words("release.frozen", lift=self._name), *summary_lines(result)]
            if self.view.status.out_of_date:
                changed = tr(
                    "Its log or pits have changed since. Check whether the release should stand."
                )
                return prose([changed, *lines]), Severity.WATCH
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
        rule = self.view.specification
        if self.view.status.zone is not None and (rule.target or rule.min_vibrating):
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

        def draw(found: tuple[Cells, Axis | None]) -> None:
            BoundaryForm(self, lift, found[0], corners, found[1]).open()

        job = self.session.run(
            lambda project, _: (rolled_area(project, lift), dam_of(project).axis),
            draw,
            changes=False,
        )
        self.job_bar.watch(job)

    def _open(self, form: Callable[[LiftsTab, LiftView], Form]) -> None:
        form(self, self.view).open()

    def _edit_drums(self, widths: dict[str, float]) -> None:
        regrouping.DrumsForm(self, self.view, widths).open()

    def _open_drawing(self) -> None:
        lift = self._name

        def choose(source: str, outlines: list[tuple[str, Floats]]) -> None:
            names, given = [f"{k}: {layer}" for k, (layer, _) in enumerate(outlines[:200], 1)], True
            name = names[0]
            if len(names) > 1:
                name, given = QInputDialog.getItem(
                    self, tr("Boundary"), tr("Line"), names, 0, False
                )
            if given:
                corners = outlines[names.index(name)][1]
                self.session.edit(lambda project: set_boundary(project, lift, corners, source))

        if path := ask_file(self, tr("Open a drawing"), "DXF (*.dxf)"):
            self.session.launch(lambda _: outlines_in(path), partial(choose, path.name))

    def _follow(self, folder: bool = False) -> None:
        """While it follows, a further file or folder joins the others."""
        title, logs = tr("Follow a log"), tr("Logs (*.csv *.txt *.tsv *.dat *.log);;All files (*)")
        chosen = (
            QFileDialog.getExistingDirectory(self, title) if folder else ask_file(self, title, logs)
        )
        if not chosen:
            return
        path, before = Path(chosen), self.follower.following
        lift, given = (
            (before.lift or "", True)
            if before
            else QInputDialog.getText(
                self,
                title,
                tr("Lift (empty for each file's own)"),
                text="" if folder else path.stem,
            )
        )
        if given:
            self.follower.stop()
            self._lift, paths = lift.strip() or None, (*(before.paths if before else ()), path)
            self.follower.start(Following(paths, self._lift, before.positions if before else {}))

    def _print(self, kind: str) -> None:
        self.print_report(Subject(kind, lift=self._name))

    def _save_drawing(self) -> None:
        project, write = self.session.project, partial(write_drawing, lift=self._name)
        target = ask_target(self, tr("Weak patches"), f"{self._name}.dxf", "DXF (*.dxf)")
        export(self, target, partial(write, project), self.session)
