"""The Monte Carlo density of cells, and the rules that turn it into a verdict."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from dam_gui.compaction.acceptance.material import Simulation, allowance
from dam_gui.compaction.acceptance.rolling_rules import Tests, effective
from dam_gui.compaction.acceptance.specification import CONFIDENCE, Specification
from dam_gui.compaction.acceptance.verdicts import Cause
from dam_gui.compaction.density.calibration import Calibration
from dam_gui.compaction.density.forest import MOST_PITS_A_TREE
from dam_gui.compaction.density.training import Trained
from dam_gui.compaction.pits.table import MEASURED_BY_CELL, WEATHER, Pits, filled
from dam_gui.support.arrays import Floats, Ints, Mask, Singles
from dam_gui.support.progress import Progress, Step

_BLOCK_PAIRS, _BLOCK_PITS = 800_000, 400
"""Between two chances to cancel; fewer pairs where more pits make larger trees."""
_TABLE_REACH, _TABLE_STEPS = 10, 500
"""The error's distribution is tabulated to so many deviations, in so many steps each."""
_MORE_IS_NO_WORSE = ("passes", "static_passes", "cmv")
_LEAST_MEASURES = 8
_MARGIN = 0.05
"""Of the pits' range: so little beyond it is the noise of the measurement."""


@dataclass(frozen=True)
class Judge:
    calibration: Calibration
    trained: Trained
    specification: Specification
    simulation: Simulation
    own: Pits
    """The lift's pits."""
    offset: float
    """Added to every density."""

    def densities(
        self, values: dict[str, Floats], classes: Ints, progress: Progress
    ) -> tuple[Floats, Floats]:
        """Each cell's mean density, and its probability of meeting the limit.

        The model's own held-out error is added to every simulation, by its distribution.
        """
        inputs, draws, values = self.trained.inputs, self.simulation.draws, self._seen(values)
        drawn = np.array([name not in MEASURED_BY_CELL for name in inputs])
        absent, undrawn = np.full(len(classes), np.nan), np.full(self.simulation.count, np.nan)
        rows = filled(
            np.column_stack([values.get(n, absent) for n in inputs]), self.trained.medians
        )
        scale, table = self._error()
        density, probability, done = np.empty(len(rows)), np.empty(len(rows)), 0
        for kind, cells in self._blocks(classes):
            progress(Step(done / len(rows)))
            done += len(cells)
            material = np.column_stack([draws[n][kind] if n in draws else undrawn for n in inputs])
            limit = self.specification.limit(draws["p5"][kind] if "p5" in draws else undrawn)
            pairs = self._pairs(rows[cells], np.nan_to_num(material), drawn)
            density[cells] = pairs.mean(axis=1, dtype=float) + self.offset
            pairs -= (limit - self.offset - _TABLE_REACH * scale).astype(np.float32)
            pairs *= _TABLE_STEPS / scale
            probability[cells] = table[pairs.clip(0, len(table) - 1).astype(np.intp)].mean(axis=1)
        return density, probability

    def tests(self, values: dict[str, Floats], classes: Ints, probability: Floats) -> Tests:
        """What the model and the pits have against each cell."""
        draws, rule = self.simulation.draws, self.specification
        if "moisture" in draws:
            breaks = rule.moisture_breaks(draws["moisture"], draws.get("optimum_moisture", np.nan))
            yield Cause.MOISTURE, (breaks.mean(axis=1) > 0.5)[classes]
        yield Cause.LOW_DENSITY, probability < 0.5
        yield from self._unknown(values)
        yield Cause.UNCERTAIN, ~(probability >= CONFIDENCE)

    def _seen(self, values: dict[str, Floats]) -> dict[str, Floats]:
        """More rolling than any pit had, as where lanes overlap, counts as that much."""
        values = effective(values, self.specification)
        for name in _MORE_IS_NO_WORSE:
            if name in self.trained.inputs:
                values[name] = values[name].clip(max=np.nanmax(self.calibration.pits.column(name)))
        return values

    @property
    def knows_enough_rolling(self) -> bool:
        """Whether the pits or the specification say how much rolling is enough."""
        by_pits = np.isfinite(self.calibration.pits.column("passes")).any()
        return bool(by_pits or self.specification.min_vibrating)

    def most_passes(self) -> float:
        """Beyond so many passes the model knows nothing."""
        modelled = "passes" in self.trained.inputs
        return float(np.nanmax(self.calibration.pits.column("passes"))) if modelled else np.inf

    def _pairs(self, rows: Floats, draws: Floats, drawn: Mask) -> Singles:
        """Rows are all alike where only material is an input, and draws are on top of a pit."""
        rows = rows[:1] if drawn.all() else rows
        repeats = len(draws) if (draws == draws[0]).all() else 1
        pairs = self.trained.models.mix.predict_pairs(rows, draws[::repeats], drawn)
        return pairs.repeat(repeats, axis=1) if repeats > 1 else pairs

    def _blocks(self, classes: Ints) -> Iterator[tuple[int, Ints]]:
        order = np.argsort(classes, kind="stable")
        for cells in np.split(order, np.flatnonzero(np.diff(classes[order])) + 1):
            pits = min(max(len(self.calibration.pits), _BLOCK_PITS), MOST_PITS_A_TREE)
            blocks = len(cells) * self.simulation.count * pits // (_BLOCK_PAIRS * _BLOCK_PITS) + 1
            for block in np.array_split(cells, blocks):
                yield int(classes[block[0]]), block

    def _error(self) -> tuple[float, Floats]:
        """The scale of Student's distribution for the model's error, and its table."""
        score = self.calibration.scores["default"]
        freedom = max(int(self.calibration.pits.lift_numbers().max()), 10)
        scale = max(score.agreement.rmse, score.half_width / stdtrit(freedom, 0.975), 1e-4)
        scale *= allowance(len(score.held_out))
        steps = np.arange(-_TABLE_REACH * _TABLE_STEPS, _TABLE_REACH * _TABLE_STEPS + 1)
        return float(scale), stdtr(freedom, steps / _TABLE_STEPS)

    def _unknown(self, logged: dict[str, Floats]) -> Tests:
        values = self._seen(logged)
        limits, pits, inputs = self.specification, self.calibration.pits, self.trained.inputs
        everywhere = np.ones(len(values["passes"]), dtype=bool)
        if np.isfinite(pits.column("passes")).any():
            yield Cause.LESS_THAN_PITS, self._less_than_pits(effective(logged, limits))
        if not self.knows_enough_rolling:
            yield Cause.NO_ROLLING_RULE, everywhere
        if limits.limits_moisture and "moisture" not in self.simulation.draws:
            yield Cause.MATERIAL_MISSING, everywhere
        for name in set(inputs) - set(MEASURED_BY_CELL):
            measured = self.own.column(name)[np.isfinite(self.own.column(name))]
            if len(measured) and self._outside(name, np.median(measured, keepdims=True))[0]:
                yield Cause.MATERIAL_OUTSIDE, everywhere
        for place, name in enumerate(MEASURED_BY_CELL):
            if name in inputs:
                yield Cause.MISSING + place, np.isnan(values[name])
            if name in inputs and name == "static_passes":
                yield Cause.MISSING + place, logged["vibrating"] + logged[name] < logged["passes"]
            if np.isfinite(pits.column(name)).any():
                yield Cause.OUTSIDE + place, self._outside(name, values[name])
        yield Cause.OUTSIDE + MEASURED_BY_CELL.index("cmv"), self._softer_than_pits(values)

    def _softer_than_pits(self, values: dict[str, Floats]) -> Mask:
        """A measure that is usual after four passes marks a soft spot after ten. The model cannot
        know that, if no pit was dug in such a spot."""
        pits = self.calibration.pits
        pits = pits.take(np.isfinite(pits.column("cmv")) & (pits.column("passes") > 0))
        if len(pits) < _LEAST_MEASURES:
            return np.zeros(len(values["cmv"]), dtype=bool)
        passes, measured = pits.column("passes"), pits.column("cmv")
        pit_terms, cell_terms = (
            np.vander(np.log(count.clip(passes.min(), passes.max())), 2)
            for count in (passes, values["passes"])
        )
        line = np.linalg.lstsq(pit_terms, measured)[0]
        departures = measured - pit_terms @ line
        least = min(departures.min(), -3 * departures.std(ddof=2)) - _MARGIN * np.ptp(measured)
        return np.asarray(values["cmv"] - cell_terms @ line < least)

    def _less_than_pits(self, values: dict[str, Floats]) -> Mask:
        pits = self.calibration.pits.take(np.isfinite(self.calibration.pits.column("passes")))
        sound = pits.density >= self.specification.limit(pits.column("p5"))
        if "passes" not in self.trained.inputs and sound.any():
            # A model blind to passes cannot tell why a barely rolled pit failed.
            pits = pits.take(sound)
        least = pits.column("passes").min()
        if np.isfinite(pits.vibrating).any():
            too_static = values["vibrating"] < np.nanmin(pits.vibrating)
        else:
            too_static = np.zeros(len(values["passes"]), dtype=bool)
        if not np.nanmax(pits.vibrating, initial=0):
            static = np.nanmax(pits.column("static_passes"), initial=0)
            too_static |= values["passes"] - values["static_passes"] < min(
                least / 2, least - static
            )
        return np.asarray((values["passes"] < least) | too_static)

    def _outside(self, name: str, values: Floats) -> Mask:
        """Beyond the pits; for an input that the model leaves out, well beyond on the bad side."""
        known = self.calibration.pits.column(name)
        least, most = float(np.nanmin(known)), float(np.nanmax(known))
        if name in self.trained.inputs or name in WEATHER:
            margin = (most - least) * _MARGIN
            margin = margin if name in self.trained.inputs else max(5 * margin, 5)
            return np.asarray((values < least - margin) | (values > most + margin))
        low = 0.9 * least if name == "force" else -np.inf
        high = 1.1 * most if name in ("speed", "thickness") else np.inf
        return np.asarray((values < low) | (values > high))
