"""The specification's limits on rolling, which need no model and no pit."""

from collections.abc import Iterator

import numpy as np

from dam_gui.compaction.acceptance.specification import Specification
from dam_gui.compaction.acceptance.verdicts import Cause
from dam_gui.compaction.pits.table import MEASURED_BY_CELL
from dam_gui.compaction.roller.thickness import noise_allowance
from dam_gui.support.arrays import Floats, Ints, Mask

type Tests = Iterator[tuple[int, Mask]]
_FAST_SHARE = 0.2
"""Of a cell's passes, where no minimum says how many must be within the speed limit."""


def effective(values: dict[str, Floats], rule: Specification) -> dict[str, Floats]:
    """Without the passes that were too fast, and with the few that a gap surely hid."""
    rolled = values["passes"] > 0
    vibrating = values["inferred"].clip(max=rule.counting().most_inferred) * rolled
    static = values["inferred_static"].clip(max=1) * rolled
    return values | {
        "passes": values["passes"] - values["too_fast"] + vibrating + static,
        "vibrating": values["vibrating"] - values["fast_vibrating"] + vibrating,
        "static_passes": values["static_passes"] - values["fast_static"] + static,
    }


def owed(values: dict[str, Floats], rule: Specification) -> tuple[Floats, Floats]:
    """The vibrating and the static passes that the specification still asks."""
    had = effective(values, rule)
    vibrating, static = rule.min_vibrating or 0, rule.min_static or 0
    return (vibrating - had["vibrating"]).clip(0), (static - had["static_passes"]).clip(0)


def too_few(values: dict[str, Floats], rule: Specification) -> Mask:
    """Short of sound vibrating passes whatever the gaps hid: what `coverage` measures finely."""
    lost = values["inferred"] + values["possible"] * (values["passes"] > 0)
    if not rule.min_vibrating:
        return np.asarray(values["passes"] + lost + values["inferred_static"] == 0)
    return np.asarray(values["vibrating"] - values["fast_vibrating"] + lost < rule.min_vibrating)


def bridged(values: dict[str, Floats], rule: Specification) -> Mask:
    """The cells that would not be judged as they are without the passes inferred for a gap."""
    least = rule.min_vibrating or np.where(values["inferred"] > 0, np.inf, 0)
    vibrating = values["vibrating"] - values["fast_vibrating"] < least
    static = values["static_passes"] - values["fast_static"] < (rule.min_static or 0)
    return np.asarray(vibrating | static)


def maybe_layered(values: dict[str, Floats], rule: Specification) -> Mask:
    """The cells that need passes which no elevation shows to be on their top layer.

    Where a roller logs no elevations at all, more rolling does not undo what was enough.
    """
    if not rule.min_vibrating:
        return np.asarray(values["unlevelled"] > 1)
    before = values["unlevelled_vibrating"]
    since = effective(values, rule)["vibrating"] - before
    enough = np.isnan(values["elevation"]) & (before >= rule.min_vibrating)
    return np.asarray((before > 0) & (since < rule.min_vibrating) & ~enough)


def rolling_tests(values: dict[str, Floats], rule: Specification, noise: float) -> Tests:
    passes = values["passes"]
    unrecorded = passes - values["vibrating"] - values["static_passes"]
    # One pass above the rest may be a fault of the survey, so it fails nothing.
    sure = ~((values["buried"] > 1) & (passes == 1))
    yield Cause.NOT_ROLLED, (passes == 0) & too_few(values, rule)
    for cause, made, fast, inferred, least in (
        (Cause.FEW_VIBRATING, "vibrating", "fast_vibrating", "inferred", rule.min_vibrating),
        (Cause.FEW_STATIC, "static_passes", "fast_static", "inferred_static", rule.min_static),
    ):
        most = values[made] + values[inferred] + values["possible"] * (passes > 0)
        yield cause, sure & (most + unrecorded < (least or 0))
        yield Cause.VIBRATION_UNRECORDED, sure & (most < (least or 0))
        yield Cause.TOO_FAST, sure & (most - values[fast] < (least or 0))
    if not rule.min_vibrating:
        yield Cause.TOO_FAST, values["too_fast"] > _FAST_SHARE * passes
    thickest = (rule.max_thickness or np.inf) + noise_allowance(noise)
    yield Cause.TOO_THICK, values["thickness"] > thickest
    yield Cause.LAYERS, (values["buried"] > 1) | maybe_layered(values, rule)
    yield Cause.GAP, (passes == 0) | (np.add(*owed(values, rule)) > 0)
    for name, limit in (("speed", rule.max_speed), ("thickness", rule.max_thickness)):
        if limit:
            yield Cause.MISSING + MEASURED_BY_CELL.index(name), np.isnan(values[name])


def first_causes(tests: list[tuple[int, Mask]]) -> Ints:
    found = np.full(len(tests[0][1]), int(Cause.NONE))
    for cause, holds in sorted(tests, key=lambda test: -test[0]):
        found[holds] = cause
    return found
