"""What each of the numeric packages' names and states is called. `tr` translates the tables."""

import re
from dataclasses import replace

from dam_gui.compaction.acceptance.pit_acceptance import PitState
from dam_gui.compaction.acceptance.remedial_work import Patch, Remedy
from dam_gui.compaction.acceptance.verdicts import Cause, Verdict
from dam_gui.compaction.pits.statistics import Flag
from dam_gui.compaction.pits.table import MEASURED_BY_CELL, input_message
from dam_gui.presentation.table import Status
from dam_gui.project.reviewed import EXCLUSION
from dam_gui.settlement.monitoring.status import Status as Judgement
from dam_gui.settlement.records.screening import FLAT, GAP, OFFSET, SPIKE
from dam_gui.support.language import clauses, mark, tr
from dam_gui.support.messages import catalogue


class _Labels(dict[str, str]):
    """For a registry that may grow: what has no label yet goes by its name."""

    def __missing__(self, name: str) -> str:
        return name


LOAD_LABELS = _Labels(catalogue()["load"])
FORECASTER_LABELS = _Labels(
    {
        "default": mark("Recommended forecast"),
        "vmd-lstm-svr": mark("HHO-VMD-LSTM-SVR"),
        "stepwise": mark("Stepwise regression"),
        "lstm": mark("HHO-LSTM"),
        "svr": mark("HHO-SVR"),
        "state-space": mark("State-space regression"),
        "backbone": mark("Plain state-space model"),
        "log-creep": mark("Logarithmic creep"),
        "straight-creep": mark("Constant-rate creep"),
        "late-creep": mark("Hyperbola on recent creep"),
        "fill-creep": mark("Fill, wetting and creep"),
        "fill-log": mark("Fill, wetting and logarithmic creep"),
        "last-reading": mark("Naive (last reading)"),
    }
)
SHORT_LABELS = _Labels(
    {
        "default": mark("Recommended"),
        "vmd-lstm-svr": mark("Hybrid"),
        "stepwise": mark("Stepwise"),
        "lstm": "LSTM",
        "svr": "SVR",
        "last-reading": mark("Naive"),
    }
)
FACTOR_LABELS = _Labels(
    {
        "H": mark("Level H"),
        "H2": mark("Level H²"),
        "H3": mark("Level H³"),
        "H7": mark("Mean level, 7 days"),
        "H30": mark("Mean level, 30 days"),
        "H90": mark("Mean level, 90 days"),
        "sin": mark("Annual sine"),
        "cos": mark("Annual cosine"),
        "T3": mark("Temperature, 3 days"),
        "T30": mark("Temperature, 30 days"),
        "R7": mark("Rain, 7 days"),
        "R60": mark("Rain, 60 days"),
        "F1": mark("Fill elevation"),
        "F30": mark("Mean fill, 30 days"),
        "F180": mark("Mean fill, 180 days"),
        "theta": mark("Time θ"),
        "ln": mark("Time ln θ"),
    }
)
PRESET_LABELS = {
    "standard": mark("Standard"),
    "thorough": mark("Thorough search (slow)"),
    "paper": mark("The paper's method (slow)"),
}
SETTING_LABELS = {
    "tune": mark("Tune with Harris hawks"),
    "hawks": mark("Number of hawks"),
    "iterations": mark("Iterations"),
    "pretest": mark("Train the hybrid only if a quick test finds something to learn"),
    "whole_record": mark("Decompose the record itself, not the residual"),
    "entropy": mark("Choose K and α by envelope entropy"),
    "modes": mark("VMD modes K *"),
    "alpha": mark("VMD penalty α *"),
    "layers": mark("LSTM layers"),
    "units": mark("LSTM units a layer *"),
    "epochs": mark("LSTM epochs"),
    "batch": mark("Batch size (0 for all)"),
    "rate": mark("Learning rate *"),
    "drop": mark("Learning rate drop factor"),
    "stop_early": mark("Stop the LSTM early"),
    "c": mark("SVR penalty C *"),
    "gamma": mark("SVR kernel γ *"),
    "penalty": mark("Blend penalty λ"),
}
GROUP_LABELS = {
    "material": mark("Material"),
    "rolling": mark("Rolling"),
    "weather": mark("Weather"),
    "other": mark("The site's own"),
}
MODEL_LABELS = {
    "default": mark("Default"),
    "ifa-rf": mark("IFA-RF"),
    "rf": mark("RF (500, 2)"),
    "bpnn": mark("BPNN"),
    "mlr": mark("MLR"),
}
FAMILIES = {
    "normal": mark("Normal (Gaussian)"),
    "lognormal": mark("Lognormal"),
    "empirical": mark("Empirical"),
}
FAULT_LABELS = {
    SPIKE: mark("Spike"),
    OFFSET: mark("Offset"),
    FLAT: mark("Flat line"),
    GAP: mark("Gap"),
    EXCLUSION: mark("Left out by hand"),
}
REGISTER_LABELS = {
    "type": mark("Type"),
    "chainage": mark("Chainage (m)"),
    "offset": mark("Offset (m)"),
    "elevation": mark("Elevation (m)"),
    "fill_height": mark("Fill height (m)"),
    "unit": mark("Unit"),
    "zero_date": mark("Zero date"),
    "section": mark("Section"),
    "gauge_house": mark("Gauge house"),
    "design": mark("Design settlement (mm)"),
}
EVENT_LABELS = {
    "replacement": mark("Replacement"),
    "rezeroing": mark("Re-zeroing"),
    "first_filling": mark("First filling"),
    "earthquake": mark("Earthquake"),
    "other": mark("Other"),
}
ACTION_LABELS = {
    "assessed": mark("Assessed"),
    "re-rolled": mark("Re-rolled"),
    "retested": mark("Retested"),
    "released": mark("Released"),
    "withdrawn": mark("Release withdrawn"),
}
_STATES: dict[object, str] = {
    Judgement.NORMAL: mark("Normal"),
    Judgement.UNJUDGED: mark("Not judged"),
    Judgement.WATCH: mark("Watch"),
    Judgement.ALARM: mark("Alarm"),
    Verdict.FAIL: mark("Fail"),
    Verdict.UNKNOWN: mark("Unknown"),
    Verdict.DOUBTFUL: mark("Doubtful"),
    Verdict.PASS: mark("Pass"),
    PitState.PASSED: mark("Passed"),
    PitState.MARGINAL: mark("Just under"),
    PitState.FAILED: mark("Failed"),
    PitState.RETESTED: mark("Replaced by a retest"),
    PitState.UNCONFIRMED: mark("May be another lift's"),
    PitState.REPEATED: mark("Entered twice"),
    PitState.UNJUDGED: mark("Not judged"),
    PitState.ELSEWHERE: mark("Outside the lift"),
}
_CAUSES = {
    Cause.NOT_ROLLED: mark("Never rolled"),
    Cause.FEW_VIBRATING: mark("Too few vibrating passes"),
    Cause.FEW_STATIC: mark("Too few static passes"),
    Cause.VIBRATION_UNRECORDED: mark("Too few passes with a record of vibration"),
    Cause.TOO_FAST: mark("Rolled too fast"),
    Cause.MISSED_STRIP: mark("A strip between lanes has too few passes"),
    Cause.LAYERS: mark("The log may hold more than one layer"),
    Cause.GAP: mark("A gap in the log"),
    Cause.BRIDGED: mark("A short gap in the log, driven through"),
    Cause.TOO_THICK: mark("Too thick"),
    Cause.MOISTURE: mark("Moisture outside its limits"),
    Cause.FAILED_PIT: mark("A pit here is outside the limits"),
    Cause.LOW_DENSITY: mark("Density likely below the limit"),
    Cause.LESS_THAN_PITS: mark("Rolled less than any pit"),
    Cause.NO_ROLLING_RULE: mark("Neither pits nor specification say how much rolling is enough"),
    Cause.MATERIAL_MISSING: mark("Moisture has limits, but no pit measures it"),
    Cause.MATERIAL_OUTSIDE: mark("Material unlike that of the model's pits"),
    Cause.UNCERTAIN: mark("Density not sure to meet the limit"),
    Cause.NONE: mark("Meets the limit"),
}


def label_of(state: Judgement | Verdict | PitState) -> str:
    return tr(_STATES[state])


def status_cell(state: Judgement | Verdict | PitState) -> Status:
    return Status(label_of(state), state.severity)


def yes_or_no(answer: bool) -> str:
    return tr("Yes") if answer else tr("No")


def provenance(seed: int, version: str, data_hash: str) -> dict[str, str]:
    return {tr("Seed"): str(seed), tr("Version"): version, tr("Data hash"): data_hash}


def input_label(name: str) -> str:
    return str(input_message(name))


def input_name(name: str) -> str:
    """Without its unit, as in an equation."""
    return name if input_message(name) == name else re.split(" [(]|（", input_label(name))[0]


def zone_label(zone: str) -> str:
    return zone or tr("(no zone)")


def scenario_label(name: str, young: bool) -> str:
    return name or (tr("No plan") if young else tr("Typical year"))


def flag_text(flag: Flag) -> str:
    if flag.saturated is not None:
        return tr("Above the zero-air-voids line ({limit:.3f} g/cm³)", limit=flag.saturated)
    return tr("Outlier: {name} is {value:.4g}", name=input_label(flag.name), value=flag.value)


def cause_text(code: int) -> str:
    if Cause.MISSING <= code < Cause.OUTSIDE:
        return tr("{name} is missing", name=input_label(MEASURED_BY_CELL[code - Cause.MISSING]))
    if Cause.OUTSIDE <= code < Cause.BRIDGED:
        name = input_label(MEASURED_BY_CELL[code - Cause.OUTSIDE])
        return tr("{name} is outside what the pits cover", name=name)
    return tr(_CAUSES[Cause(code)])


def advice_text(patch: Patch) -> str:
    counts = {"count": patch.extra, "static": patch.extra_static}
    if patch.remedy is Remedy.SPLIT:
        return tr("Split the lift into its layers")
    if patch.remedy is Remedy.ROLL and patch.beyond:
        why = tr("{count} of them beyond the specification, for density", count=patch.beyond)
        return clauses([advice_text(replace(patch, beyond=0)), why])
    if patch.remedy is Remedy.ROLL and patch.extra_static:
        return tr("Add passes: {static} static, {count} vibrating", **counts)
    if patch.remedy is Remedy.ROLL:
        return tr("Add vibrating passes: {count}", **counts)
    if patch.remedy is Remedy.SPECIFY:
        return tr("Specify the minimum vibrating passes, and roll to that")
    if patch.remedy is Remedy.RETEST:
        return tr("Re-roll or rework, then retest")
    if patch.remedy is Remedy.FIND_OUT and patch.extra:
        return tr("Add vibrating passes: {count}; then dig a pit", **counts)
    if patch.remedy is Remedy.FIND_OUT:
        return tr("Dig a pit, or supply what is missing")
    if patch.extra:
        return tr("Add vibrating passes: {count}; rolling alone will not make it pass", **counts)
    return tr("Rolling will not cure it")
