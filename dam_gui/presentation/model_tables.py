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
    yes_or_no,
)
from dam_gui.presentation.table import Column, Status, Table
from dam_gui.support.language import clauses, listed, prose, tr
from dam_gui.support.severity import Severity

_LISTED_FLAGS = 10


def model_lines(calibration: Calibration) -> list[str]:
    score, tuning = calibration.scores["default"], calibration.tuning
    forest, randomised, gaussian = 100 * calibration.shares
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
            "The default model is a mix, weighted by held-out error: IFA-RF {forest:.0f} %, "
            "extremely randomised trees {randomised:.0f} %, Gaussian process {gaussian:.0f} %.",
            forest=forest,
            randomised=randomised,
            gaussian=gaussian,
        ),
        tr(
            "IFA-RF has Ntree {ntree}, Mtry {mtry}, leaf size {leaf} and a sample of {sample} %.",
            ntree=tuning.ntree,
            mtry=tuning.mtry,
            leaf=tuning.leaf,
            sample=tuning.sample,
        ),
        *map(str, calibration.remarks),
    ]


def flag_lines(survey: PitSurvey) -> list[str]:
    lines = [
        tr("Pit {pit}: {flag}", pit=f.pit, flag=flag_text(f)) for f in survey.flags[:_LISTED_FLAGS]
    ]
    if (more := len(survey.flags) - _LISTED_FLAGS) > 0:
        lines.append(tr("There are {count} more such flags.", count=more))
    return lines + ([sieve_line(survey)] if survey.gradings else [])


def sieve_line(survey: PitSurvey) -> str:
    p5 = tr("P5 is the share finer than 5 mm.")
    if survey.convention.p5_coarser:
        p5 = tr("P5 is the share coarser than 5 mm.")
    if survey.convention.names == "pit":
        return prose([p5, tr("A sieve curve belongs to the pit of its name.")])
    return prose([p5, tr("A sieve curve belongs to every pit of the lift of its name.")])


def summary_table(summary: Sequence[Summary]) -> Table:
    return Table.of(
        Column(tr("Quantity"), [input_label(s.name) for s in summary]),
        Column(tr("Number of pits"), [s.count for s in summary]),
        Column(tr("Mean"), [s.mean for s in summary], 3),
        Column(tr("Median"), [s.median for s in summary], 3),
        Column(tr("Standard deviation"), [s.deviation for s in summary], 3),
        Column(tr("Minimum"), [s.least for s in summary], 3),
        Column(tr("Maximum"), [s.most for s in summary], 3),
        Column(tr("Entropy"), [s.entropy for s in summary], 4),
    )


def pit_table(survey: PitSurvey, flagged_only: bool = False) -> Table:
    pits, left_out = survey.pits, set(survey.settings.left_out)
    flags: dict[str, list[str]] = {}
    for flag in survey.flags:
        flags.setdefault(flag.pit, []).append(flag_text(flag))

    if flagged_only:
        pits = pits.take(np.isin(pits.names, [*flags, *left_out]))

    def status(name: str) -> Status | None:
        if name in left_out:
            return Status(tr("Left out of the model"), Severity.NEUTRAL)
        return Status(clauses(flags[name]), Severity.WATCH) if name in flags else None

    return Table.of(
        Column(tr("Pit"), pits.names),
        Column(tr("Lift"), pits.lifts),
        Column(input_label("dry_density"), pits.density, 3),
        Column(tr("Flag"), [status(name) for name in pits.names]),
        *(Column(input_label(name), column.round(3)) for name, column in pits.inputs.items()),
    )


def flag_table(survey: PitSurvey, most: int | None = None) -> Table:
    left_out = survey.settings.left_out
    rows = [(f.pit, flag_text(f), yes_or_no(f.pit not in left_out)) for f in survey.flags[:most]]
    return Table.of_rows([tr("Pit"), tr("Flag"), tr("In the model")], rows)


def driving_table(models: Sequence[DrivingModel], inputs: Sequence[str]) -> Table:
    terms = [term for model in models for term in model.terms]
    yes, no = Status(tr("Yes"), Severity.GOOD), Status(tr("No"), Severity.NEUTRAL)
    return Table.of(
        Column(tr("Group"), [tr(GROUP_LABELS.get(m.group, "")) for m in models for _ in m.terms]),
        Column(tr("Input"), [input_label(t.name) for t in terms]),
        Column(tr("Coefficient"), [t.coefficient for t in terms], 3),
        Column(tr("p-value"), [t.p_coefficient for t in terms], 3),
        Column(tr("R"), [t.r for t in terms], 3),
        Column(tr("p-value of R"), [t.p_r for t in terms], 3),
        Column(tr("Joint p-value"), [t.p_joint for t in terms], 3),
        Column(tr("Used"), [yes if t.name in inputs else no for t in terms]),
    )


def equations(models: Sequence[DrivingModel]) -> list[str]:
    """As the paper's eqs. 10-12."""

    def written(model: DrivingModel) -> str:
        equation = f"{model.constant:.3f}"
        for term in model.terms:
            sign = "−" if term.coefficient < 0 else "+"
            equation += f" {sign} {abs(term.coefficient):.3f} {input_name(term.name)}"
        group = tr(GROUP_LABELS.get(model.group, ""))
        return tr(
            "{group}: ŷ = {equation} (R = {r:.3f})", group=group, equation=equation, r=model.r
        )

    return [written(model) for model in models]


def score_table(calibration: Calibration) -> Table:
    """A column for each model, because there are more statistics than a page is wide."""
    rows = {
        tr("RMSE (g/cm³)"): "{a.rmse:.4f}",
        tr("MAE (g/cm³)"): "{a.mae:.4f}",
        tr("MSE (g²/cm⁶)"): "{a.mse:.2e}",
        tr("NMSE"): "{a.nmse:.3f}",
        tr("R"): "{a.r:.3f}",
        tr("Mean (g/cm³)"): "{a.mean:.4f}",
        tr("Standard deviation (g/cm³)"): "{a.deviation:.4f}",
        tr("Slope of measured on predicted"): "{a.slope:.3f}",
        tr("95 % interval of the slope"): "{a.slope_low:.2f} – {a.slope_high:.2f}",
        tr("t-statistic of the slope"): "{a.t:.2f}",
        tr("p-value of the slope"): "{a.p:.3f}",
        tr("95 % prediction interval (g/cm³)"): "±{s.half_width:.4f}",
        tr("Coverage of the interval"): "{s.coverage:.1%}",
    }
    density = calibration.pits.density
    measured = {"{a.mean:.4f}": density.mean(), "{a.deviation:.4f}": density.std(ddof=1)}
    columns = [Column(tr("Held-out statistic"), list(rows))]
    for name, score in calibration.scores.items():
        cells = [form.format(a=score.agreement, s=score) for form in rows.values()]
        columns.append(Column(tr(MODEL_LABELS[name]), cells, 0))
    return Table.of(*columns, Column(tr("Measured"), [measured.get(f) for f in rows.values()], 4))


def grading_table(gradings: Sequence[Grading]) -> Table:
    sizes = [(tr("d10 (mm)"), 4), (tr("d30 (mm)"), 3), (tr("d60 (mm)"), 3)]
    falls = Status(tr("Passing falls at a larger sieve"), Severity.BAD)
    return Table.of_rows(
        [tr("Sample"), (tr("P5 (%)"), 1), (tr("Cu"), 1), (tr("Cc"), 2), *sizes, tr("Flag")],
        [
            (g.sample, g.p5, g.cu, g.cc, g.d10, g.d30, g.d60, falls if g.falls else None)
            for g in gradings
        ],
    )
