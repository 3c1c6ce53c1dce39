"""What an assessment has to own up to: what it did not check, and what it noticed."""

import numpy as np

from dam_gui.compaction.acceptance.specification import Specification
from dam_gui.compaction.acceptance.verdicts import Cause
from dam_gui.compaction.roller.rolling import Cells
from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.messages import Message, message


def unchecked(cells: Cells, rule: Specification, bounded: bool, modelled: bool) -> list[Message]:
    found = [message("unchecked.density")] * (rule.target is None)
    if not len(cells):
        return [*found, message("unchecked.rolling")]
    found += [message("unchecked.between_pits")] * (rule.target is not None and not modelled)
    found += [message("unchecked.edges")] * (not bounded)
    found += [message("unchecked.passes")] * (not rule.min_vibrating)
    rolled = cells.values["passes"] > 0
    for name, column, limit in (
        ("speed", cells.values["top_speed"][rolled], rule.max_speed),
        ("thickness", cells.values["thickness"][rolled], rule.max_thickness),
    ):
        if (missing := float(100 * np.isnan(column).mean())) >= 1:
            found.append(message(f"unchecked.{name}_unknown", share=missing))
        if not limit and missing < 100:
            found.append(message(f"unchecked.{name}", most=float(np.nanquantile(column, 0.99))))
    blind = np.isnan(cells.values["elevation"]).all() or cells.values["unlevelled"].any()
    return found + [message("unchecked.layers")] * bool(blind)


def rolling_remarks(cells: Cells, causes: Ints) -> list[Message]:
    values, found = cells.values, []

    def share(passes: Floats) -> float:
        return float(100 * passes.sum() / values["passes"].sum())

    if (layered := float((values["buried"] > 1).sum() * cells.grid.size**2)) >= 1:
        found.append(message("lift.layers", area=layered))
    if (blind := (causes == Cause.LAYERS) & (values["buried"] <= 1)).any():
        found.append(message("lift.maybe_layers", area=float(blind.sum() * cells.grid.size**2)))
    if share(values["too_fast"]) >= 0.05:
        found.append(message("lift.overspeed", share=share(values["too_fast"])))
    if unrecorded := share(values["passes"] - values["vibrating"] - values["static_passes"]):
        found.append(message("lift.vibration_unrecorded", share=unrecorded))
    if (causes == Cause.GAP).any():
        found.append(
            message("lift.gap", area=float((causes == Cause.GAP).sum() * cells.grid.size**2))
        )
    return found
