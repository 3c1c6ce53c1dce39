"""All that is known of a lift, as an appendix to its sheet."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.compaction.acceptance.release import Entry
from dam_gui.compaction.acceptance.remedial_work import MOST_PATCHES, SMALLEST_PATCH
from dam_gui.presentation import lift_tables as tables
from dam_gui.presentation.labels import input_label
from dam_gui.presentation.plots.lift_map import LAYERS, draw_lift, layer_values
from dam_gui.report.document import Block, Bullets, Heading, Listing, Picture
from dam_gui.support.language import listed, tr

_MAPS = "probability", "density", "passes", "static_passes", "speed", "thickness", "cmv"


def lift_map(result: Assessment, layer: str, most_mm: int) -> Picture:
    """No higher than the lift's shape needs."""
    size = result.cells.grid.size
    across, up = np.ptp(result.measures.extent(result.axis), axis=1) + size
    height = min(max(int(145 * up / across + 30), 55), most_mm)
    caption = tr("{layer}, in cells of {size:g} m.", layer=tr(LAYERS[layer]), size=size)
    if layer == "track":
        caption = tr("The track of the middle of each drum.")
    return Picture(caption, partial(draw_lift, result, layer, None), height)


def lift_details(result: Assessment, entries: Sequence[Entry]) -> Iterator[Block]:
    yield Heading(tr("Appendix: details"), new_page=True, section="details")
    yield from _basis(result)
    yield from _findings(result)
    if entries:
        yield Listing(tr("The lift's register."), tables.register_table(entries))
    if len(result.cells):
        yield Heading(tr("Maps"), 2)
        for layer in _MAPS:
            if np.isfinite(layer_values(result, layer)).any():
                yield lift_map(result, layer, 70)


def _basis(result: Assessment) -> Iterator[Block]:
    yield Heading(tr("Method"), 2)
    yield tr(
        "A cell fails if its rolling breaks the specification, or its density is more likely below "
        "the limit than above. It is unknown if the pits cannot speak for it. It passes if it "
        "meets the limit with a probability of 0.95, allowing for the simulated material and the "
        "model's own error. The rest is doubtful. The map guides; only pits accept a lift."
    )
    if model := result.model:
        yield {
            tr("Model inputs"): listed(map(input_label, model.inputs)),
            tr("Simulations"): str(result.setup.simulations),
            tr("Seed"): str(model.seed),
        }
    if model and model.distributions:
        yield Listing(tr("The simulated material."), tables.material_table(result))


def _findings(result: Assessment) -> Iterator[Block]:
    yield Heading(tr("Assessment"), 2)
    if result.remarks:
        yield Bullets([*map(str, result.remarks)])
    if len(result.cells):
        yield Listing(tr("The area by verdict and cause."), tables.cause_table(result))
    if result.rollers:
        yield Listing(tr("Rollers"), tables.work_table(result))
    if result.patches:
        caption = tr(
            "Weak patches of {area:g} m² or more; the {count} worst at most.",
            area=SMALLEST_PATCH,
            count=MOST_PATCHES,
        )
        yield Listing(caption, tables.patch_table(result, extents=True))
    if len(result.acceptance.pits):
        caption = tr("The lift's pits; {count} are required.", count=result.acceptance.required)
        yield Listing(caption, tables.lift_pit_table(result))
    else:
        yield tr("No pit names this lift.")
    if len(result.next_pits):
        yield Listing(tr("Where the next pit would tell most."), tables.next_pit_table(result))
