"""The report on a dam under construction, with the verdict on the slab on page one."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from dam_gui.presentation import construction_tables as tables
from dam_gui.presentation import construction_text as text
from dam_gui.presentation.plots import construction as plots
from dam_gui.report.document import Block, Bullets, Callout, Document, Heading, Listing, Picture
from dam_gui.report.period_parts import trained_by
from dam_gui.settlement.construction.contours import settlement_field
from dam_gui.settlement.construction.summary import Construction
from dam_gui.support.clock import day_text
from dam_gui.support.language import tr


def construction_document(project: str, state: Construction, versions: list[str]) -> Document:
    facts = {
        tr("Project"): project,
        tr("Readings up to"): day_text(state.day),
        tr("Points"): str(len(state.cells)),
    }
    cover = [facts | trained_by(versions), *slab_verdict(state)]
    return Document(tr("Slab casting and construction settlement"), cover, list(_body(state)))


def slab_verdict(state: Construction) -> list[Block]:
    criteria, *reasons = text.slab_reasons(state)
    return [Callout(text.slab_verdict(state), criteria, state.slab.severity), Bullets(reasons)]


def _body(state: Construction) -> Iterator[Block]:
    yield Heading(tr("Slab casting"))
    yield Listing(tr("Each cell against the criteria"), tables.slab_table(state))
    yield Picture(tr("Measured rates"), partial(plots.draw_rates, state), 66)
    yield tr(
        "A month is 30 days. A cell meets the criteria when its last rate, and the mean of its "
        "last two, are within the limit and the fill has rested long enough. Rest counts from "
        "the fill's last rise; below the crest, only as far as the fill's last survey. The "
        "verdict rests on measurements alone, and only the expected dates on the models."
    )
    yield Heading(tr("Final settlement and camber"), section="final")
    yield Bullets(text.long_term_sentences(state))
    yield Listing(tr("Final settlement"), tables.long_term_table(state))
    yield Heading(tr("Stages"), section="stages")
    yield Picture(tr("The loads and the cells"), partial(plots.draw_stages, state), 100)
    if state.stages:
        yield Listing(tr("Stages"), tables.stages_table(state))
    yield Heading(tr("Response to load"), section="response")
    yield text.modulus_method(state)
    if any(np.isfinite(found.megapascals) for found in state.moduli):
        yield Listing(tr("Compression modulus"), tables.modulus_table(state))
    else:
        yield tr("No cell has what a modulus needs.")
    yield Picture(tr("Settlement against load"), partial(plots.draw_responses, state), 75)
    for section, cells in state.cells_by_section().items():
        if np.isfinite(settlement_field(cells, state.dam.outline, state.day).grid).any():
            contours = partial(plots.draw_contours, state, section, state.day)
            yield Picture(tr("Contours of equal settlement"), contours, 85)
