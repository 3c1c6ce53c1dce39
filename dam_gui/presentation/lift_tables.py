"""An assessment in words and tables, for the window, the PDF and the command line."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dam_gui.compaction.acceptance.assessment import ALGORITHM, Assessment
from dam_gui.compaction.acceptance.release import Entry
from dam_gui.compaction.acceptance.specification import RULES, Specification
from dam_gui.compaction.acceptance.trial import Trial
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
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import time_text
from dam_gui.support.language import clauses, tr
from dam_gui.support.messages import message, words


def summary_lines(result: Assessment) -> list[str]:
    """The map, the pits, and what was not checked."""
    acceptance, lines = result.acceptance, _map_lines(result) if len(result.cells) else []
    if result.specification.target is None:
        lines.append(tr("This is a verdict on the rolling alone."))
    elif not acceptance.blockers:
        lines.append(tr("Its {count} pits meet the specification.", count=acceptance.counted.sum()))
    if result.unchecked:
        lines.append(tr("Not checked: {things}.", things=clauses(result.unchecked)))
    if stated := stated_facts(result):
        lines.append(tr("Stated, not logged: {things}.", things=clauses(stated)))
    return lines + [str(message("lift.older_rules"))] * (result.algorithm < ALGORITHM)


def stated_facts(result: Assessment) -> list[str]:
    setup = result.setup
    stated = [f"{input_label(name)} = {value:g}" for name, value in setup.stated.items()]
    return (
        stated
        + [tr("Passes with no record of vibration were vibrating")] * setup.unrecorded_vibrate
    )


def _map_lines(result: Assessment) -> list[str]:
    rule, defects = result.specification, result.defects
    lines = [
        tr(
            "{share:.1f} % of {area:.0f} m² passes, and {needed:g} % must.",
            share=np.floor(result.shares[Verdict.PASS] * 10 + 1e-9) / 10,
            area=result.cells.area,
            needed=rule.area_share,
        )
    ]
    if share := result.bridged_share:
        lines.append(
            tr(
                "A further {share:.1f} % counts as passing: it lacks only passes lost in short "
                "gaps of the log, through which the roller kept its course and speed.",
                share=share,
            )
        )
    if defects.specks >= 0.1:
        lines.append(
            tr(
                "Seams within the survey's noise, {share:.1f} %, are not held against it.",
                share=defects.specks,
            )
        )
    if defects.unproven > rule.largest_patch:
        area = defects.failed if defects.failed > rule.largest_patch else defects.unproven
        lines.append(
            tr(
                "A connected defect of {area:.1f} m² is over the limit of {limit:g} m².",
                area=area,
                limit=rule.largest_patch,
            )
        )
    if causes := [c for c in _cause_counts(result) if c[0] != Cause.BRIDGED]:
        failing = result.map_verdict is Verdict.FAIL
        code, count = max(causes, key=lambda c: (failing and c[0] <= Cause.LOW_DENSITY, c[1]))
        area = count * result.cells.grid.size**2
        lines.append(tr("Main cause: {cause} ({area:.0f} m²).", cause=cause_text(code), area=area))
    return lines


def place_columns(result: Assessment, places: Floats, decimals: int = 1) -> list[Column]:
    """In the dam's coordinates, where it has an axis."""
    heads = tr("Easting (m)"), tr("Northing (m)")
    if result.axis:
        heads, places = (tr("Chainage (m)"), tr("Offset (m)")), result.axis.to_dam(places)
    return [Column(head, places[:, k], decimals) for k, head in enumerate(heads)]


def roller_table(result: Assessment) -> Table:
    rollers, limited = result.rollers, bool(result.specification.max_speed)
    return Table.of(
        Column(tr("Roller"), [r.name for r in rollers]),
        Column(tr("Drum width (m)"), [r.drum_width for r in rollers], 2),
        Column(tr("Last fix"), [time_text(r.day) for r in rollers]),
        *place_columns(result, np.reshape([(r.x, r.y) for r in rollers], (-1, 2))),
        Column(input_label("speed"), [r.speed for r in rollers], 1),
        Column(tr("Overspeed (%)"), [r.too_fast if limited else None for r in rollers], 1),
    )


def work_table(result: Assessment) -> Table:
    """The rollers over the whole lift, where `roller_table` has their last fixes."""
    rollers, limited = result.rollers, bool(result.specification.max_speed)
    return Table.of(
        Column(tr("Roller"), [r.name or tr("(no name)") for r in rollers]),
        Column(tr("Drum width (m)"), [r.drum_width for r in rollers], 2),
        Column(tr("First fix"), [time_text(r.begun)[:16] if r.begun else "" for r in rollers]),
        Column(tr("Last fix"), [time_text(r.day)[:16] for r in rollers]),
        Column(tr("Mean speed (km/h)"), [r.mean_speed for r in rollers], 1),
        Column(tr("Overspeed (%)"), [r.too_fast if limited else None for r in rollers], 1),
    )


def no_track_text(result: Assessment) -> str:
    if result.cells.exported:
        return tr("A cell export has no track.")
    return tr("The version that assessed this lift kept no track.")


def passes_table(result: Assessment) -> Table:
    """The share of the area by passes: one by one just under the limit, and coarser elsewhere."""
    rule, column = result.specification, result.cells.column
    least, static = int(np.ceil(rule.min_vibrating or 0)), int(np.ceil(rule.min_static or 0))
    steps = [least // 2, least - 1, least, least + 1, least + static, 3 * least // 2]
    steps += [2 * least, 5 * least // 2, 3 * least]
    edges = sorted({0, 1, *(steps if least > 3 else (2, 3, 4, 6, 8, 12))})
    edges = [edge for edge in edges if edge <= max(column("passes").max(), least)]
    heads = [str(a) if b == a + 1 else f"{a}–{b - 1}" for a, b in pairwise(edges)]
    counts = {tr("All passes"): column("passes"), tr("Vibrating passes"): column("vibrating")}
    if np.nansum(fast := column("fast_vibrating")):
        counts[tr("Vibrating, within the speed limit")] = column("vibrating") - fast
    rows = [
        (name, *100 * np.histogram(count, [*edges, np.inf])[0] / len(count))
        for name, count in counts.items()
    ]
    return Table.of_rows([tr("Passes"), *((h, 1) for h in (*heads, f"≥ {edges[-1]}"))], rows)


def trial_table(trial: Trial) -> Table:
    heads = [(input_label("thickness"), 2), (input_label("passes"), 0), (tr("Number of pits"), 0)]
    heads += [
        (input_label("dry_density"), 3),
        (tr("Lower 95 %"), 3),
        (tr("Surface settlement (mm)"), 1),
    ]
    return Table.of_rows(heads, trial_rows(trial))


def trial_rows(trial: Trial) -> list[tuple[float, ...]]:
    return [
        (s.thickness, *row)
        for s in trial.strips
        for row in np.column_stack([s.passes, s.pits, s.density, s.lower, s.settlement]).tolist()
    ]


def proposal_text(trial: Trial) -> str:
    if not (rule := trial.proposal):
        return tr(
            "No thickness is shown to reach {limit:.3f} g/cm³. Each needs five pits or more, at "
            "two or more numbers of passes.",
            limit=trial.limit,
        )
    return tr(
        "Proposed: {passes:g} vibrating passes on at most {thickness:.2f} m, at which 95 % of "
        "pits should reach {limit:.3f} g/cm³.",
        passes=rule.min_vibrating,
        thickness=rule.max_thickness,
        limit=trial.limit,
    )


def cause_table(result: Assessment) -> Table:
    passing = Cause.NONE, int((result.causes == Cause.NONE).sum())
    codes, counts = np.transpose([*_cause_counts(result), passing])
    return Table.of(
        Column(tr("Verdict"), [status_cell(Verdict(verdict)) for verdict in verdicts_of(codes)]),
        Column(tr("Cause"), [cause_text(code) for code in codes]),
        Column(tr("Area (m²)"), counts * float(result.cells.grid.size) ** 2, 1),
        Column(tr("Share (%)"), 100 * counts / max(len(result.cells), 1), 1),
    )


def patch_table(result: Assessment, most: int | None = None, extents: bool = False) -> Table:
    patches = result.patches[:most]
    sides = [(p.length, p.width) if p.length else np.diff(p.box)[::2] for p in patches]
    sizes = [f"{length:.1f} × {width:.1f}" for length, width in sides]
    return Table.of(
        Column(tr("No."), range(1, len(patches) + 1)),
        Column(tr("Verdict"), [status_cell(p.verdict) for p in patches]),
        Column(tr("Area (m²)"), [p.area for p in patches], 1),
        Column(tr("Cause"), [cause_text(p.cause) for p in patches]),
        Column(tr("What to do"), [advice_text(p) for p in patches]),
        *place_columns(result, np.reshape([(p.x, p.y) for p in patches], (-1, 2))),
        *([Column(tr("Extent (m)"), sizes)] if extents else []),
    )


def lift_pit_table(result: Assessment) -> Table:
    acceptance, pits = result.acceptance, result.acceptance.pits
    return Table.of(
        Column(tr("Pit"), pits.names),
        Column(tr("Date"), [time_text(day)[:10] for day in pits.days]),
        Column(tr("Result"), [status_cell(state) for state in acceptance.states]),
        Column(input_label("dry_density"), pits.density, 3),
        Column(tr("Limit (g/cm³)"), acceptance.limits, 3),
        Column(input_label("moisture"), pits.column("moisture"), 1),
        Column(input_label("passes"), pits.column("passes"), 0),
        *place_columns(result, np.column_stack([pits.x, pits.y])),
    )


def paired_pit_table(result: Assessment, rows: Sequence[int]) -> Table:
    """Two pits to a row, and less of each."""
    name, day, state, density, limit = lift_pit_table(result).columns[:5]
    varies = len(np.unique(result.acceptance.limits)) > 1
    brief = Table([name, day, state, replace(density, title="ρd (g/cm³)"), *[limit] * varies])
    brief, half = brief.take(rows).without_blanks(), (len(rows) + 1) // 2
    left = brief.take(range(half)).columns
    right = [replace(c, values=[*c.values[half:], None][:half]) for c in brief.columns]
    return Table([*left, *right])


def next_pit_table(result: Assessment) -> Table:
    places = result.cells.find(result.next_pits)
    return Table.of(
        Column(tr("Place"), [chr(ord("A") + i) for i in range(len(places))]),
        *place_columns(result, result.next_pits),
        Column(tr("Probability"), result.probability[places], 3),
        Column(tr("The map there"), [cause_text(code) for code in result.causes[places]]),
    )


def register_table(entries: Sequence[Entry]) -> Table:
    def note(entry: Entry) -> str:
        pair = tr("{pit} by {retest}.", pit=entry.pit, retest=entry.retest) if entry.pit else ""
        return f"{pair} {entry.comment}".strip()

    rows = [
        (e.time, tr(ACTION_LABELS[e.action]), clauses(filter(None, (e.person, e.second))), note(e))
        for e in entries
    ]
    return Table.of_rows([tr("When"), tr("What"), tr("By"), tr("Comment")], rows)


def material_table(result: Assessment) -> Table:
    inputs = result.model.distributions if result.model else ()
    return Table.of(
        Column(tr("Input"), [input_label(d.name) for d in inputs]),
        Column(tr("Distribution"), [tr(FAMILIES.get(d.family, d.family)) for d in inputs]),
        Column(tr("Number of pits"), [len(d.values) for d in inputs]),
        Column(tr("Mean"), [d.values.mean() for d in inputs], 2),
        Column(tr("Standard deviation"), [d.values.std() for d in inputs], 2),
    )


def specification_facts(rule: Specification) -> dict[str, str]:
    """The criterion comes first."""
    facts = {
        words(f"criterion.{rule.criterion}"): tr("No limit")
        if rule.target is None
        else f"{rule.target:g}"
    }
    if rule.criterion == "porosity":
        facts[tr("Specific gravity")] = f"{rule.specific_gravity:g}"
    for reference in rule.references if rule.criterion in ("compaction", "relative") else ():
        loosest = f"{reference.loosest:g} – " if rule.criterion == "relative" else ""
        name = tr("Reference at P5 {p5:g} % (g/cm³)", p5=reference.p5)
        name = name if len(rule.references) > 1 else tr("Reference density (g/cm³)")
        facts[name] = f"{loosest}{reference.densest:g}"
    for sieve in rule.envelope:
        facts[tr("Passing {size:g} mm (%)", size=sieve.size)] = f"{sieve.least:g} – {sieve.most:g}"
    limits = {words(f"rule.{name}"): getattr(rule, name) for name in RULES}
    return facts | {title: f"{value:g}" for title, value in limits.items() if value is not None}


def cell_columns(result: Assessment) -> dict[str, NDArray[Any]]:
    """One row a cell, under the names that `dam-cli assess` prints."""
    column, (x, y) = result.cells.column, result.cells.centres().round(4).T
    on_dam = result.axis.to_dam(result.cells.centres()).round(2).T if result.axis else ()
    codes, which = np.unique(result.causes, return_inverse=True)
    return {
        "x": x,
        "y": y,
        "passes": column("passes").astype(int),
        "static_passes": column("static_passes").astype(int),
        "density": result.density.round(4),
        # Downwards, so that no doubtful cell shows 0.95.
        "probability": np.floor(result.probability * 1e4) / 1e4,
        "verdict": np.array([verdict.name.lower() for verdict in Verdict], object)[result.verdicts],
        "vibrating_passes": column("vibrating").astype(int),
        "speed": column("speed").round(2),
        "thickness": column("thickness").round(3),
        "patch": result.patch_numbers,
        "cause": np.array([cause_text(code) for code in codes], object)[which],
        **{name: column(name).round(2) for name in ("too_fast", "elevation", "cmv")},
        **dict(zip(("chainage", "offset"), on_dam, strict=False)),
    }


def cell_table(result: Assessment) -> Table:
    cells = cell_columns(result)
    rolling = "passes", "static_passes", "speed", "thickness"
    statuses = np.array([status_cell(verdict) for verdict in Verdict], object)
    return Table.of(
        *place_columns(result, result.cells.centres(), 2),
        Column(tr("Verdict"), statuses[result.verdicts]),
        Column(input_label("dry_density"), cells["density"], 3),
        Column(tr("Probability"), cells["probability"], 4),
        *(Column(input_label(name), cells[name]) for name in rolling),
        Column(tr("Cause"), cells["cause"]),
    )


def _cause_counts(result: Assessment) -> list[tuple[int, int]]:
    counts = np.bincount(result.causes)[: Cause.NONE]
    return [(int(code), int(counts[code])) for code in np.flatnonzero(counts)]
