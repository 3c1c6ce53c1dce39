"""The content of a lift's PDF."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.compaction.acceptance.release import Entry
from dam_gui.compaction.acceptance.remedial_work import MOST_PATCHES, SMALLEST_PATCH, known_median
from dam_gui.presentation import lift_tables as tables
from dam_gui.presentation.labels import input_label, label_of, provenance, zone_label
from dam_gui.presentation.plots.lift_map import LAYERS, draw_lift, layer_values
from dam_gui.presentation.table import Table
from dam_gui.project.lifts import LiftSummary
from dam_gui.report.document import Block, Bullets, Callout, Document, Heading, Listing, Picture
from dam_gui.support.clock import time_text
from dam_gui.support.language import clauses, listed, prose, tr
from dam_gui.support.messages import words
from dam_gui.support.severity import Severity

_COVER_BLOCKERS, _COVER_MAP_MM = 3, 76


def lift_document(
    result: Assessment,
    summary: LiftSummary,
    entries: Sequence[Entry],
    blockers: Sequence[str],
    stale: bool,
) -> Document:
    """`blockers` are why the lift cannot be released."""
    times, level = result.cells.column("day"), known_median(result.cells.column("elevation"))
    criterion, target = next(iter(tables.specification_facts(result.specification).items()))
    facts = {tr("Zone"): zone_label(result.zone), criterion: target}
    if mapped := len(times) > 0:
        facts[tr("Rolled")] = (
            f"{time_text(np.nanmin(times))[:16]} – {time_text(np.nanmax(times))[:16]}"
        )
    if np.isfinite(level):
        facts[tr("Elevation (m)")] = f"{level:.2f}"
    facts[tr("Assessed at")] = summary.time.isoformat(" ", "minutes")
    facts[tr("Release")] = _release(result, entries, blockers)
    cover: list[Block] = [_verdict(result, stale), facts]
    cover += [_map(result, "verdict", _COVER_MAP_MM)] if mapped else []
    body = [
        *_findings(result, blockers),
        *(_maps(result) if mapped else ()),
        *_basis(result, summary, entries),
    ]
    return Document(tr("Compaction of lift {lift}", lift=result.lift), cover, body)


def slip_document(result: Assessment) -> Document:
    """For the roller's driver: where to go, and how many passes."""
    table = tables.patch_table(result, extents=True)
    rows = [k for k, p in enumerate(result.patches) if p.extra or p.extra_static]
    columns = [replace(c, values=[c.values[k] for k in rows]) for c in table.columns]
    work = Listing(tr("Where to act"), Table([columns[0], *columns[4:]]))
    cover: list[Block] = [
        _map(result, "verdict", _COVER_MAP_MM),
        work if rows else tr("Nothing needs rolling again."),
    ]
    if speed := result.specification.max_speed:
        cover.insert(0, {words("rule.max_speed"): f"{speed:g}"})
    return Document(tr("Re-roll slip for lift {lift}", lift=result.lift), cover, [])


def _verdict(result: Assessment, stale: bool) -> Callout:
    verdict, said = label_of(result.verdict), prose(tables.summary_lines(result))
    if stale:
        title = tr("Out of date: the data has changed since the verdict {verdict}", verdict=verdict)
        return Callout(title, said, Severity.WATCH)
    return Callout(tr("Verdict: {verdict}", verdict=verdict), said, result.verdict.severity)


def _release(result: Assessment, entries: Sequence[Entry], blockers: Sequence[str]) -> str:
    if blockers:
        return tr("Blocked. {reasons}", reasons=prose(blockers[:_COVER_BLOCKERS]))
    if entries and (last := entries[-1]).action == "released":
        people = listed(filter(None, (last.person, last.second)))
        signed = tr("Released by {person} on {date}.", person=people, date=last.time.date())
        against = tr("Against the map, because: {reason}", reason=last.comment)
        return signed if result.map_passes else prose([signed, against])
    if result.map_passes:
        return tr("May be released.")
    return tr("Not advised: the pits accept it, but the map does not.")


def _map(result: Assessment, layer: str, most_mm: int) -> Picture:
    grid, places = result.cells.grid, tables.place_columns(result, result.cells.centres())
    across, up = (np.ptp(np.asarray(column.values)) + grid.size for column in places)
    height = int(np.clip(145 * up / across + 28, 55, most_mm))
    caption = tr("{layer}, in cells of {size:g} m.", layer=tr(LAYERS[layer]), size=grid.size)
    return Picture(caption, partial(draw_lift, result, layer, None), height)


def _findings(result: Assessment, blockers: Sequence[str]) -> Iterator[Block]:
    yield Heading(tr("Assessment"))
    if notes := [*blockers, *map(str, result.remarks)]:
        yield Bullets(notes)
    if len(result.cells):
        yield Listing(tr("The area by verdict and cause."), tables.cause_table(result))
    if result.rollers:
        yield Listing(tr("Rollers"), tables.roller_table(result))
    if result.patches:
        caption = tr(
            "Weak patches of {area:g} m² or more; the {count} worst at most.",
            area=SMALLEST_PATCH,
            count=MOST_PATCHES,
        )
        yield Heading(tr("Where to act"))
        yield Listing(caption, tables.patch_table(result, extents=True))
    yield Heading(tr("Test pits"))
    if len(result.acceptance.pits):
        caption = tr("The lift's pits; {count} are required.", count=result.acceptance.required)
        yield Listing(caption, tables.lift_pit_table(result))
    else:
        yield tr("No pit names this lift.")
    if len(result.next_pits):
        yield Listing(tr("Where the next pit would tell most."), tables.next_pit_table(result))


def _maps(result: Assessment) -> Iterator[Block]:
    yield Heading(tr("Maps"))
    for layer in ("probability", "density", "passes", "static_passes", "speed", "thickness", "cmv"):
        if np.isfinite(layer_values(result, layer)).any():
            yield _map(result, layer, 105)
        elif layer != "cmv":
            yield tr("{layer}: not known for this lift.", layer=tr(LAYERS[layer]))


def _basis(result: Assessment, summary: LiftSummary, entries: Sequence[Entry]) -> Iterator[Block]:
    model, setup = result.model, result.setup
    yield Heading(tr("Specification"))
    facts = tables.specification_facts(result.specification)
    if result.algorithm == 1:
        del facts[words("rule.largest_patch")]
    yield facts | ({tr("Date"): result.specified} if result.specified else {})
    yield Heading(tr("Method"))
    yield tr(
        "A cell fails if its rolling breaks the specification, or its density is more likely below "
        "the limit than above. It is unknown if the pits cannot speak for it. It passes if it "
        "meets the limit with a probability of 0.95, allowing for the simulated material and the "
        "model's own error. The rest is doubtful. The map guides; only pits accept a lift."
    )
    if model:
        yield {
            tr("Model inputs"): listed(map(input_label, model.inputs)),
            tr("Pits in the model"): str(model.pits),
            tr("Held-out RMSE (g/cm³)"): f"{model.rmse:.4f}",
            tr("Simulations"): str(setup.simulations),
            **({tr("Model"): model.version} if model.version else {}),
        }
    origin = provenance(model.seed if model else 0, summary.version, summary.data_hash)
    yield {
        **(
            {}
            if result.rollers or not len(result.cells)
            else {tr("Drum width (m)"): f"{setup.drum_width:g}"}
        ),
        tr("Stated, not logged"): clauses(tables.stated_facts(result)) or tr("Nothing"),
        **{name: value for name, value in origin.items() if model or name != tr("Seed")},
    }
    if model and model.distributions:
        yield Listing(tr("The simulated material."), tables.material_table(result))
    if entries:
        yield Heading(tr("Register"))
        yield Listing(tr("The lift's register."), tables.register_table(entries))
