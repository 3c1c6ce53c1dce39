"""The report on the quality of the fill, usually of one month."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from dam_gui.compaction.quality.zones import FillQuality
from dam_gui.presentation import quality_tables as tables
from dam_gui.presentation.plots.quality import draw_control, draw_stack, in_section
from dam_gui.report.document import Block, Bullets, Callout, Document, Heading, Listing, Picture
from dam_gui.report.room import PAGE, front_height, height, pages, spaces
from dam_gui.support.language import prose, tr

_CHART_MM, _STACK_MM = (90, 80, 105, 70), (115, 95, 140, 170)


def fill_document(project_name: str, quality: FillQuality) -> Document:
    title, verdict = tr("Fill quality of {project}", project=project_name), tables.headline(quality)
    cover: list[Block] = [
        tables.span_facts(quality.span),
        Callout(verdict.text, "", verdict.severity),
    ]
    if said := tables.reservations(quality):
        cover.append(Bullets(said))
    if any(zone.lifts for zone in quality.zones):
        volumes = tables.volume_table(quality).without_blanks()
        cover.append(Listing(tr("Lifts and volumes by zone."), volumes))
    if len(densities := tables.density_table(quality)):
        cover.append(Listing(tr("Dry density by zone (g/cm³)."), densities.without_blanks()))
    cover.append(tables.counting_text())
    lists, used = [*_lists(quality)], front_height(title) + height(cover)
    after = [*spaces(lists)]

    def fullness(figures: list[Block]) -> float:
        """The figures take the sizes that leave no page nearly empty."""
        *full, last = pages([*spaces(figures), *after], used)
        return min(*full, 0.7 * PAGE, 1.4 * last)

    choices = ([*_figures(quality, chart, stack)] for chart, stack in product(_CHART_MM, _STACK_MM))
    return Document(title, cover, [*max(choices, key=fullness), *lists], compact=True)


def _figures(quality: FillQuality, size: int, stack_size: int) -> Iterator[Block]:
    if charted := [zone for zone in quality.zones if zone.counted]:
        yield Heading(tr("Control charts"), section="charts")
    for zone in charted:
        figure = partial(draw_control, zone)
        yield Picture(tables.control_text(zone), figure, size if zone.control else size * 2 // 3)
    drawn, missing = in_section(quality)
    if drawn:
        said = [tr("The lifts by verdict, each projected on to the section.")]
        if missing:
            names = tables.some([lift.name for lift in missing])
            said.append(tr("Not drawn, for want of a place or elevation: {lifts}.", lifts=names))
        yield Heading(tr("Lifts in section"), section="stack")
        yield Picture(prose(said), partial(draw_stack, quality), stack_size)


def _lists(quality: FillQuality) -> Iterator[Block]:
    if len(lifts := tables.lifts_table(quality)):
        yield Heading(tr("Lifts"), section="lifts")
        yield Listing(tr("Each lift, dated by when it was begun."), lifts.without_blanks())
    if len(pits := tables.pits_table(quality)):
        yield Heading(tr("Test pits"), section="pits")
        caption = tr("Each pit, numbered as on the charts. A retest has its pit's number.")
        yield Listing(caption, pits.without_blanks())
