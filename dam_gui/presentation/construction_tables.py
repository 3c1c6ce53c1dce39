"""The tables of a dam under construction."""

import numpy as np

from dam_gui.presentation.construction_text import STAGE_LABELS, date_range, finding_cell
from dam_gui.presentation.table import Column, Status, Table
from dam_gui.settlement.construction.long_term import LongTerm
from dam_gui.settlement.construction.summary import Construction
from dam_gui.support.clock import day_text
from dam_gui.support.language import tr
from dam_gui.support.severity import Severity


def slab_table(state: Construction) -> Table:
    checks = state.slab.checks
    titles = tr("Two months before (mm)"), tr("Month before (mm)"), tr("Last month (mm)")
    return Table.of(
        Column(tr("Point"), [check.cell.name for check in checks]),
        Column(tr("Last read"), [day_text(check.cell.sound.days[-1]) for check in checks]),
        *(Column(title, [c.rates[i] for c in checks], 1) for i, title in enumerate(titles)),
        Column(
            tr("Rest (months)"), [c.rest and (c.rest.months + 1e-9) // 0.1 / 10 for c in checks], 1
        ),
        Column(tr("Result"), [finding_cell(check) for check in checks]),
        Column(tr("Expected date"), [c.ready and _date(c.ready.expected) for c in checks]),
        Column(tr("95 % range"), [c.ready and date_range(c.ready) for c in checks]),
    )


def stages_table(state: Construction) -> Table:
    stages = state.stages
    return Table.of(
        Column(tr("Stage"), [tr(STAGE_LABELS[stage.kind]) for stage in stages]),
        Column(tr("From"), [day_text(stage.first) for stage in stages]),
        Column(tr("To"), [_date(stage.last) for stage in stages]),
        Column(tr("Days"), [(stage.last or state.day) - stage.first for stage in stages], 0),
    )


def long_term_table(state: Construction) -> Table:
    ends = state.ends
    methods = tr("Hyperbolic (mm)"), tr("Asaoka (mm)"), tr("Three-point (mm)")
    return Table.of(
        Column(tr("Point"), [end.cell.name for end in ends]),
        Column(tr("Measured (mm)"), [end.cell.sound.values[-1] for end in ends], 0),
        Column(tr("Model (mm)"), [end.final and end.final.expected for end in ends], 0),
        Column(
            tr("95 % band"),
            [e.final and f"{e.final.least:z.0f} … {e.final.most:z.0f}" for e in ends],
        ),
        *(Column(title, [e.by_hand[i] for e in ends], 0) for i, title in enumerate(methods)),
        Column(tr("Design (mm)"), [end.cell.design for end in ends], 0),
        Column(tr("Against design"), [_against_design(end) for end in ends]),
    )


def modulus_table(state: Construction) -> Table:
    found, outline = state.moduli, state.dam.outline
    height = outline.crest - outline.base if outline else np.nan
    shares = [abs(m.cell.sound.values[-1]) / height / 10 for m in found]
    return Table.of(
        Column(tr("Point"), [m.cell.name for m in found]),
        Column(tr("Elevation (m)"), [m.cell.elevation for m in found], 1),
        Column(tr("Fill above, d (m)"), [m.cover for m in found], 1),
        Column(tr("Fill below, H (m)"), [m.cell.beneath for m in found], 1),
        Column(tr("Compression, s (mm)"), [m.compression for m in found], 0),
        Column(tr("Modulus (MPa)"), [m.megapascals for m in found], 0),
        Column(tr("Settlement, % of dam height"), shares, 2),
    )


def _date(day: float | None) -> str | None:
    return day_text(day) if day else None


def _against_design(end: LongTerm) -> Status | None:
    if not (design := abs(end.cell.design)) > 0:
        return None
    share = abs(end.cell.sound.values[-1]) / design
    if share > 1:
        return Status(tr("{share:.0%}: exceeded", share=share), Severity.BAD)
    if not end.final:
        return Status(tr("{share:.0%} so far", share=share), Severity.NEUTRAL)
    if max(abs(end.final.least), abs(end.final.most)) > design:
        return Status(tr("{share:.0%}; may be exceeded", share=share), Severity.WATCH)
    return Status(tr("{share:.0%} so far", share=share), Severity.NEUTRAL)
