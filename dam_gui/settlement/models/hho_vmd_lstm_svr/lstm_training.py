"""Trains one small LSTM by Adam. An epoch is a pass through every training window."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dam_gui.settlement.models.hho_vmd_lstm_svr.learners import Layer, Lstm
from dam_gui.settlement.models.hho_vmd_lstm_svr.lstm_gradient import layer_shapes, squared_error
from dam_gui.settlement.models.hho_vmd_lstm_svr.progress_events import Losses
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.support.arrays import Floats, Singles
from dam_gui.support.compiling import compiled

# A net is first judged after this many gradient steps, and may stall for this many.
_FIRST_HEAT, _PATIENCE = 30, 200
_PROGRESS = 0.99


@dataclass(frozen=True)
class Candidate:
    units: int
    rate: float


@dataclass(frozen=True)
class Trained:
    lstm: Lstm
    """As it was at its best epoch."""
    error: float
    losses: Losses
    dropped: int
    """The last epoch at the full learning rate."""


class Race:
    """Successive halving: at each heat, a net goes on only if in the best third to have come so
    far. Each heat is three times as long as the one before."""

    def __init__(self) -> None:
        self._heats: dict[int, list[float]] = defaultdict(list)

    def goes_on(self, heat: int, error: float) -> bool:
        (errors := self._heats[heat]).append(error)
        return sum(other < error for other in errors) <= len(errors) // 3


def train_lstm(
    windows: Floats,
    target: Floats,
    split: int,
    candidate: Candidate,
    settings: Settings,
    seed: int,
    race: Race | None = None,
    like: Trained | None = None,
    pulse: Callable[[], None] = lambda: None,
) -> Trained:
    """Learns from the rows before `split`. Those after it say when to lower the rate, at the first
    stall, and when to stop, at the second. With none, it goes by the epochs of `like`."""
    x, y = np.ascontiguousarray(windows, np.float32), target.astype(np.float32)
    net = _Net(candidate.units, x.shape[2], settings.layers, seed)
    batch, draws = settings.batch or split, np.random.default_rng(seed)
    first_heat, patience = (-(-steps // -(-split // batch)) for steps in (_FIRST_HEAT, _PATIENCE))
    last, dropped = settings.epochs, 2 * settings.epochs // 3
    if like:
        last, dropped = like.lstm.epochs, like.dropped
    watched = settings.stop_early and not like
    best, kept, kept_epoch, mark, marked, heat = (
        np.inf,
        net.weights.copy(),
        0,
        np.inf,
        0,
        first_heat,
    )
    log = []
    for epoch in range(1, last + 1):
        rate = candidate.rate * (settings.drop if epoch > dropped else 1)
        order = draws.permutation(split)
        loss = net.learn(x[order], y[order], batch, rate)
        held = net.error(x[split:], y[split:]) if split < len(y) else np.nan
        log.append((epoch, loss, held))
        if held < best or not watched:
            best, kept, kept_epoch = held, net.weights.copy(), epoch
        if held < _PROGRESS * mark:
            mark, marked = held, epoch
        if epoch % patience == 0:
            pulse()
        if race and epoch == heat and not race.goes_on(heat := 3 * heat, best):
            break
        if watched and epoch - marked >= patience:
            if epoch > dropped:
                break
            dropped = marked = epoch
    lstm = net.export(kept, candidate.rate, kept_epoch)
    return Trained(lstm, best, Losses(*np.array(log).T), dropped)


def first_weights(factors: int, units: int, layers: int, seed: int) -> Singles:
    """torch's own scheme."""
    count = sum(rows * columns for rows, columns in layer_shapes(factors, units, layers))
    drawn = np.random.default_rng(seed).uniform(-1, 1, count + units + 1)
    return np.asarray(drawn / np.sqrt(units), np.float32)


class _Net:
    def __init__(self, units: int, factors: int, layers: int, seed: int) -> None:
        self.weights = first_weights(factors, units, layers, seed)
        self._units, self._layers, self._shapes = (
            units,
            layers,
            layer_shapes(factors, units, layers),
        )
        self._gradient, self._moments = 0 * self.weights, np.zeros((2, len(self.weights)))
        self._steps = 0

    def learn(self, windows: Singles, target: Singles, batch: int, rate: float) -> float:
        """One epoch, and its mean loss."""
        loss = 0.0
        for start in range(0, len(target), batch):
            x, y = windows[start : start + batch], target[start : start + batch]
            loss += len(y) * squared_error(
                self.weights, self._units, self._layers, x, y, self._gradient
            )
            self._steps += 1
            _adam(self.weights, self._gradient, self._moments, self._steps, rate)
        return loss / len(target)

    def error(self, windows: Singles, target: Singles) -> float:
        return squared_error(
            self.weights, self._units, self._layers, windows, target, self._gradient[:0]
        )

    def export(self, weights: Singles, rate: float, epochs: int) -> Lstm:
        *blocks, head = np.split(weights.astype(float), np.cumsum(np.prod(self._shapes, axis=1)))
        matrices = (
            b.reshape(shape).T.copy() for b, shape in zip(blocks, self._shapes, strict=True)
        )
        first = -self._units - 1
        layers = tuple(Layer(m[:first], m[first:-1], m[-1]) for m in matrices)
        return Lstm(layers, head[:-1], float(head[-1]), rate, epochs)


@compiled
def _adam(weights: Singles, gradient: Singles, moments: Floats, step: int, rate: float) -> None:
    mean, square, pace, unbias = moments[0], moments[1], rate / (1 - 0.9**step), 1 - 0.999**step
    for i in range(len(weights)):
        mean[i] += 0.1 * (gradient[i] - mean[i])
        square[i] += 0.001 * (np.float64(gradient[i]) ** 2 - square[i])
        weights[i] -= pace * mean[i] / (np.sqrt(square[i] / unbias) + 1e-8)
