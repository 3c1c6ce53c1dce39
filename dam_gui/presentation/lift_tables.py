"""An assessment in words and tables, for the window, the PDF and the command line."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.compaction.acceptance.release import Entry
from dam_gui.compaction.acceptance.specification import RULES, Specification
from dam_gui.compaction.acceptance.verdicts import Cause, Verdict, verdicts_of
from dam_gui.presentation.labels import (
    ACTION_LABELS,
    FAMILIES,
    advice_text,
    cause_text,
    input_label,
    status_cell,
)
from dam_gui.presentation.table import Column, Table
from dam_gui.support.language import tr
from dam_gui.support.messages import words


def summary_lines(result: Assessment) -> list[str]:
    """The map and the pits, a sentence or two each."""
    shares, acceptance = result.shares, result.acceptance
    lines = [
        tr(
            "{share:.1f} % of {area:.0f} m² passes, and {needed:g} % must.",
            share=np.floor(shares[Verdict.PASS] * 10 + 1e-9) / 10,
            area=result.cells.area,
            needed=result.specification.area_share,
        )
    ]
    if causes := _cause_counts(result):
        failing = shares[Verdict.FAIL] > 100 - result.specification.area_share
        code, count = max(causes, key=lambda c: (failing and c[0] <= Cause.LOW_DENSITY, c[1]))
        area = count * result.cells.grid.size**2
        lines.append(tr("Main cause: {cause} ({area:.0f} m²).", cause=cause_text(code), area=area))
    if not acceptance.blockers:
        lines.append(tr("Its {count} pits meet the specification.", count=acceptance.counted.sum()))
    return lines


def cause_table(result: Assessment) -> Table:
    passing = Cause.NONE, int((result.causes == Cause.NONE).sum())
    codes, counts = np.transpose([*_cause_counts(result), passing])
    return Table.of(
        Column(tr("Verdict"), [status_cell(Verdict(verdict)) for verdict in verdicts_of(codes)]),
        Column(tr("Cause"), [cause_text(code) for code in codes]),
        Column(tr("Area (m²)"), counts * float(result.cells.grid.size) ** 2, 1),
        Column(tr("Share (%)"), 100 * counts / len(result.cells), 1),
    )


def patch_table(result: Assessment, most: int | None = None, extents: bool = False) -> Table:
    patches = result.patches[:most]
    sizes = [f"{p.box[1] - p.box[0]:.1f} × {p.box[3] - p.box[2]:.1f}" for p in patches]
    return Table.of(
        Column(tr("No."), range(1, len(patches) + 1)),
        Column(tr("Verdict"), [status_cell(p.verdict) for p in patches]),
        Column(tr("Area (m²)"), [p.area for p in patches], 1),
        Column(tr("Cause"), [cause_text(p.cause) for p in patches]),
        Column(tr("What to do"), [advice_text(p) for p in patches]),
        Column(tr("Easting (m)"), [p.x for p in patches], 1),
        Column(tr("Northing (m)"), [p.y for p in patches], 1),
        *([Column(tr("Extent (m)"), sizes)] if extents else []),
    )


def lift_pit_table(result: Assessment) -> Table:
    acceptance, pits = result.acceptance, result.acceptance.pits
    return Table.of(
        Column(tr("Pit"), pits.names),
        Column(tr("Result"), [status_cell(state) for state in acceptance.states]),
        Column(input_label("dry_density"), pits.density, 3),
        Column(tr("Limit (g/cm³)"), acceptance.limits, 3),
        Column(input_label("moisture"), pits.column("moisture"), 1),
        Column(input_label("passes"), pits.column("passes"), 0),
        Column(tr("Easting (m)"), pits.x, 1),
        Column(tr("Northing (m)"), pits.y, 1),
    )


def next_pit_table(result: Assessment) -> Table:
    places = result.cells.find(result.next_pits)
    return Table.of(
        Column(tr("Place"), [chr(ord("A") + i) for i in range(len(places))]),
        Column(tr("Easting (m)"), result.next_pits[:, 0], 1),
        Column(tr("Northing (m)"), result.next_pits[:, 1], 1),
        Column(tr("Probability"), result.probability[places], 3),
        Column(tr("The map there"), [cause_text(code) for code in result.causes[places]]),
    )


def register_table(entries: Sequence[Entry]) -> Table:
    def note(entry: Entry) -> str:
        pair = tr("{pit} by {retest}.", pit=entry.pit, retest=entry.retest) if entry.pit else ""
        return f"{pair} {entry.comment}".strip()

    rows = [(e.time, tr(ACTION_LABELS[e.action]), e.person, note(e)) for e in entries]
    return Table.of_rows([tr("When"), tr("What"), tr("By"), tr("Comment")], rows)


def material_table(result: Assessment) -> Table:
    inputs = result.model.distributions
    return Table.of(
        Column(tr("Input"), [input_label(d.name) for d in inputs]),
        Column(tr("Distribution"), [tr(FAMILIES.get(d.family, d.family)) for d in inputs]),
        Column(tr("Number of pits"), [len(d.values) for d in inputs]),
        Column(tr("Mean"), [d.values.mean() for d in inputs], 2),
        Column(tr("Standard deviation"), [d.values.std() for d in inputs], 2),
    )


def specification_facts(rule: Specification) -> dict[str, str]:
    """The criterion comes first."""
    facts = {words(f"criterion.{rule.criterion}"): f"{rule.target:g}"}
    if rule.criterion == "porosity":
        facts[tr("Specific gravity")] = f"{rule.specific_gravity:g}"
    for reference in rule.references if rule.criterion in ("compaction", "relative") else ():
        loosest = f"{reference.loosest:g} – " if rule.criterion == "relative" else ""
        name = tr("Reference at P5 {p5:g} % (g/cm³)", p5=reference.p5)
        name = name if len(rule.references) > 1 else tr("Reference density (g/cm³)")
        facts[name] = f"{loosest}{reference.densest:g}"
    limits = {words(f"rule.{name}"): getattr(rule, name) for name in RULES}
    return facts | {title: f"{value:g}" for title, value in limits.items() if value is not None}


def cell_columns(result: Assessment) -> dict[str, NDArray[Any]]:
    """One row a cell, under the names that `dam-cli assess` prints."""
    values, (x, y) = result.cells.values, result.cells.centres().round(4).T
    codes, which = np.unique(result.causes, return_inverse=True)
    return {
        "x": x,
        "y": y,
        "passes": values["passes"].astype(int),
        "static_passes": values["static_passes"].astype(int),
        "density": result.density.round(4),
        # Downwards, so that no doubtful cell shows 0.95.
        "probability": np.floor(result.probability * 1e4) / 1e4,
        "verdict": np.array([verdict.name.lower() for verdict in Verdict], object)[result.verdicts],
        "vibrating_passes": values["vibrating"].astype(int),
        "speed": values["speed"].round(2),
        "thickness": values["thickness"].round(3),
        "patch": result.patch_numbers,
        "cause": np.array([cause_text(code) for code in codes], object)[which],
    }


def cell_table(result: Assessment) -> Table:
    cells = cell_columns(result)
    rolling = "passes", "static_passes", "speed", "thickness"
    statuses = np.array([status_cell(verdict) for verdict in Verdict], object)
    return Table.of(
        Column(tr("Easting (m)"), cells["x"], 2),
        Column(tr("Northing (m)"), cells["y"], 2),
        Column(tr("Verdict"), statuses[result.verdicts]),
        Column(input_label("dry_density"), cells["density"], 3),
        Column(tr("Probability"), cells["probability"], 4),
        *(Column(input_label(name), cells[name]) for name in rolling),
        Column(tr("Cause"), cells["cause"]),
    )


def _cause_counts(result: Assessment) -> list[tuple[int, int]]:
    counts = np.bincount(result.causes)[: Cause.NONE]
    return [(int(code), int(counts[code])) for code in np.flatnonzero(counts)]
