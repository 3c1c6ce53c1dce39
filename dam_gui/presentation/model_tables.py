"""A zone's pits and its model in words and tables, for the window, the PDF and the command line."""

from collections.abc import Sequence

import numpy as np

from dam_gui.compaction.density.calibration import Calibration
from dam_gui.compaction.density.pit_survey import PitSurvey
from dam_gui.compaction.pits.gradation import Grading
from dam_gui.compaction.pits.input_selection import DrivingModel
from dam_gui.compaction.pits.statistics import Summary
from dam_gui.presentation.labels import (
    GROUP_LABELS,
    MODEL_LABELS,
    flag_text,
    input_label,
    input_name,
)
from dam_gui.presentation.table import Column, Status, Table
from dam_gui.support.language import clauses, listed, prose, tr
from dam_gui.support.severity import Severity

_LISTED_FLAGS = 10


def model_lines(calibration: Calibration) -> list[str]:
    score, tuning = calibration.scores["default"], calibration.tuning
    forest, randomised, smooth = 100 * calibration.shares
    return [
        tr(
            "On pits that it had not seen, the default model is within ±{half:.3f} g/cm³ for "
            "{coverage:.0f} % of them (RMSE {rmse:.4f}, R {r:.2f}).",
            half=score.half_width,
            coverage=100 * score.coverage,
            rmse=score.agreement.rmse,
            r=score.agreement.r,
        ),
        tr(
            "It was trained on {count} pits, from: {inputs}.",
            count=len(calibration.pits),
            inputs=listed(map(input_label, calibration.inputs)),
        ),
        tr(
            "It mixes IFA-RF (Ntree {ntree}, Mtry {mtry}) at {forest:.0f} %, randomised trees at "
            "{randomised:.0f} % and a smooth model at {smooth:.0f} %.",
            ntree=tuning.ntree,
            mtry=tuning.mtry,
            forest=forest,
            randomised=randomised,
            smooth=smooth,
        ),
        *map(str, calibration.remarks),
    ]


def flag_lines(review: PitSurvey) -> list[str]:
    lines = [
        tr("Pit {pit}: {flag}", pit=f.pit, flag=flag_text(f)) for f in review.flags[:_LISTED_FLAGS]
    ]
    if (more := len(review.flags) - _LISTED_FLAGS) > 0:
        lines.append(tr("There are {count} more such flags.", count=more))
    return lines + ([sieve_line(review)] if review.gradings else [])


def sieve_line(review: PitSurvey) -> str:
    coarser, by_pit = review.convention.p5_coarser, review.convention.names == "pit"
    p5 = (
        tr("P5 is the share coarser than 5 mm.")
        if coarser
        else tr("P5 is the share finer than 5 mm.")
    )
    if by_pit:
        return prose([p5, tr("A sieve curve belongs to the pit of its name.")])
    return prose([p5, tr("A sieve curve belongs to every pit of the lift of its name.")])


def summary_table(summary: Sequence[Summary]) -> Table:
    numbers = [tr("Mean"), tr("Median"), tr("Standard deviation"), tr("Least"), tr("Greatest")]
    return Table.of_rows(
        [
            tr("Quantity"),
            tr("Number of pits"),
            *((title, 3) for title in numbers),
            (tr("Entropy"), 4),
        ],
        [
            (
                input_label(s.name),
                s.count,
                s.mean,
                s.median,
                s.deviation,
                s.least,
                s.most,
                s.entropy,
            )
            for s in summary
        ],
    )


def pit_table(review: PitSurvey, flagged_only: bool = False) -> Table:
    pits, left_out = review.pits, set(review.settings.left_out)
    flags: dict[str, list[str]] = {}
    for flag in review.flags:
        flags.setdefault(flag.pit, []).append(flag_text(flag))

    if flagged_only:
        pits = pits.take(np.isin(pits.names, [*flags, *left_out]))

    def status(name: str) -> Status | None:
        if name in left_out:
            return Status(tr("Left out of the model"), Severity.NEUTRAL)
        return Status(clauses(flags[name]), Severity.WATCH) if name in flags else None

    return Table(
        [
            Column(tr("Pit"), pits.names),
            Column(tr("Lift"), pits.lifts),
            Column(input_label("dry_density"), pits.density, 3),
            Column(tr("Flag"), [status(name) for name in pits.names]),
            *(Column(input_label(name), column.round(3)) for name, column in pits.inputs.items()),
        ]
    )


def flag_table(review: PitSurvey, most: int | None = None) -> Table:
    left_out = review.settings.left_out
    return Table.of_rows(
        [tr("Pit"), tr("Flag"), tr("In the model")],
        [
            (f.pit, flag_text(f), tr("No") if f.pit in left_out else tr("Yes"))
            for f in review.flags[:most]
        ],
    )


def driving_table(models: Sequence[DrivingModel], inputs: Sequence[str]) -> Table:
    figures = [tr("Coefficient"), tr("Its p"), tr("R"), tr("p of R"), tr("Joint p")]
    return Table.of_rows(
        [tr("Group"), tr("Input"), *((title, 3) for title in figures), tr("Used")],
        [
            (
                tr(GROUP_LABELS[model.group]),
                input_label(term.name),
                *(term.coefficient, term.p_coefficient, term.r, term.p_r, term.p_joint),
                Status(tr("Yes"), Severity.GOOD)
                if term.name in inputs
                else Status(tr("No"), Severity.NEUTRAL),
            )
            for model in models
            for term in model.terms
        ],
    )


def equations(models: Sequence[DrivingModel]) -> list[str]:
    """As the paper's eqs. 10-12."""
    return [
        tr(
            "{group}: ŷ = {equation} (R = {r:.3f})",
            group=tr(GROUP_LABELS[model.group]),
            equation=f"{model.constant:.3f}"
            + "".join(
                f" {'−' if term.coefficient < 0 else '+'} {abs(term.coefficient):.3f} "
                + input_name(term.name)
                for term in model.terms
            ),
            r=model.r,
        )
        for model in models
    ]


def score_table(calibration: Calibration) -> Table:
    """A column for each model, because there are more statistics than a page is wide."""
    scores = calibration.scores
    rows = {
        tr("RMSE (g/cm³)"): "{a.rmse:.4f}",
        tr("MAE (g/cm³)"): "{a.mae:.4f}",
        tr("MSE (g²/cm⁶)"): "{a.mse:.2e}",
        tr("NMSE"): "{a.nmse:.3f}",
        tr("R"): "{a.r:.3f}",
        tr("Mean (g/cm³)"): "{a.mean:.4f}",
        tr("Standard deviation (g/cm³)"): "{a.deviation:.4f}",
        tr("Slope of measured on predicted"): "{a.slope:.3f}",
        tr("Its 95 % interval"): "{a.slope_low:.2f} – {a.slope_high:.2f}",
        tr("Its t"): "{a.t:.2f}",
        tr("Its p"): "{a.p:.3f}",
        tr("95 % prediction interval (g/cm³)"): "±{s.half_width:.4f}",
        tr("Pits inside it"): "{s.coverage:.1%}",
    }
    density = calibration.pits.density
    measured = {"{a.mean:.4f}": density.mean(), "{a.deviation:.4f}": density.std(ddof=1)}
    return Table(
        [
            Column(tr("Held-out statistic"), list(rows)),
            *(
                Column(
                    tr(MODEL_LABELS[name]),
                    [form.format(a=s.agreement, s=s) for form in rows.values()],
                    0,
                )
                for name, s in scores.items()
            ),
            Column(tr("Measured"), [measured.get(form) for form in rows.values()], 4),
        ]
    )


def grading_table(gradings: Sequence[Grading]) -> Table:
    sizes = [(tr("d10 (mm)"), 4), (tr("d30 (mm)"), 3), (tr("d60 (mm)"), 3)]
    falls = Status(tr("Less passes a larger sieve"), Severity.BAD)
    return Table.of_rows(
        [tr("Sample"), (tr("P5 (%)"), 1), (tr("Cu"), 1), (tr("Cc"), 2), *sizes, tr("Flag")],
        [
            (g.sample, g.p5, g.cu, g.cc, g.d10, g.d30, g.d60, falls if g.falls else None)
            for g in gradings
        ],
    )
