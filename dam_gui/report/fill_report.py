"""The report on the quality of the fill, usually of one month."""

from collections.abc import Iterator
from functools import partial

from dam_gui.compaction.quality.zones import FillQuality
from dam_gui.presentation import quality_tables as tables
from dam_gui.presentation.plots.quality import draw_control, draw_stack, in_section
from dam_gui.report.document import Block, Bullets, Callout, Document, Heading, Listing, Picture
from dam_gui.support.language import prose, some, tr

_CHART_MM, _STACK_MM = 84, 105


def fill_document(project_name: str, quality: FillQuality) -> Document:
    title, verdict = tr("Fill quality report"), tables.headline(quality)
    cover: list[Block] = [
        {tr("Project"): project_name} | tables.span_facts(quality.span),
        Callout(verdict.text, "", verdict.severity),
    ]
    if said := tables.reservations(quality):
        cover.append(Bullets(said))
    if any(zone.lifts for zone in quality.zones):
        volumes = tables.volume_table(quality)
        cover.append(Listing(tr("Lifts and volumes by zone."), volumes))
    if len(densities := tables.density_table(quality)):
        cover.append(Listing(tr("Dry density by zone (g/cm³)."), densities))
    cover.append(tables.counting_text())
    return Document(title, cover, [*_figures(quality), *_lists(quality)], compact=True)


def _figures(quality: FillQuality) -> Iterator[Block]:
    if charted := [zone for zone in quality.zones if zone.counted]:
        yield Heading(tr("Control charts"), section="charts")
    for zone in charted:
        figure = partial(draw_control, zone)
        yield Picture(
            tables.control_text(zone), figure, _CHART_MM if zone.control else _CHART_MM * 2 // 3
        )
    drawn, missing = in_section(quality)
    if drawn:
        said = [tr("The lifts by verdict, each projected on to the section.")]
        if missing:
            names = some([lift.name for lift in missing])
            said.append(tr("Not drawn, for want of a place or elevation: {lifts}.", lifts=names))
        yield Heading(tr("Lifts in section"), section="stack")
        yield Picture(prose(said), partial(draw_stack, quality), _STACK_MM)


def _lists(quality: FillQuality) -> Iterator[Block]:
    if len(lifts := tables.lifts_table(quality)):
        yield Heading(tr("Lifts"), section="lifts")
        yield Listing(tr("Each lift, dated by when it was begun."), lifts)
    if len(pits := tables.pits_table(quality)):
        yield Heading(tr("Test pits"), section="pits")
        caption = tr("Each pit, numbered as on the charts. A retest has its pit's number.")
        yield Listing(caption, pits)
