"""Trains many small LSTMs at once in torch.

One such net is too small to keep a core busy, so all the candidates of a swarm are stacked and
take each gradient step together. Only workers import this module.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from dam_gui.settlement.models.hho_vmd_lstm_svr.learners import Layer, Lstm
from dam_gui.settlement.models.hho_vmd_lstm_svr.progress_events import Losses
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.support.arrays import Floats

_CHECKS = 6
_PATIENCE = 2


@dataclass(frozen=True)
class Candidate:
    units: int
    rate: float


@dataclass(frozen=True)
class Trained:
    lstm: Lstm
    error: float
    losses: Losses


def train_lstms(
    windows: Floats,
    target: Floats,
    split: int,
    candidates: Sequence[Candidate],
    settings: Settings,
    seed: int,
    epochs: int | None = None,
    pulse: Callable[[], None] = lambda: None,
) -> list[Trained]:
    """Learns from the rows before `split`; those after it, if any, choose the epoch to keep."""
    x, y = torch.tensor(windows, dtype=torch.float32), torch.tensor(target, dtype=torch.float32)
    nets = _Stack(candidates, windows.shape[2], settings.layers, seed)
    last = epochs or settings.epochs
    rates = torch.tensor([[candidate.rate] for candidate in candidates])
    draws, adam = np.random.default_rng(seed), _Adam(nets.weights)
    best, best_epoch, kept = np.full(len(rates), np.inf), np.zeros(len(rates), int), nets.copy()
    log, recent = [], []
    for epoch in range(1, last + 1):
        rows = (
            draws.integers(split, size=settings.batch)
            if 0 < settings.batch < split
            else slice(split)
        )
        loss = (nets(x[rows]) - y[rows]).square().mean(dim=1)
        (gradient,) = torch.autograd.grad(loss.sum(), nets.weights)
        adam.step(
            gradient * nets.mask, rates * (settings.drop if 3 * epoch > 2 * settings.epochs else 1)
        )
        recent.append(loss.detach().numpy())
        if epoch % (interval := min(max(settings.epochs // _CHECKS, 1), 25)) and epoch < last:
            continue
        pulse()
        with torch.no_grad():
            held = (nets(x[split:]) - y[split:]).square().mean(dim=1).numpy()
        log.append([np.full(len(rates), epoch), np.mean(recent, axis=0), held])
        recent.clear()
        better = (held < best) | (split == len(y)) | (not settings.stop_early)
        best[better], best_epoch[better], kept[better] = held[better], epoch, nets.copy()[better]
        if epoch - best_epoch.max() >= _PATIENCE * interval:
            break
    curves = np.array(log, float)
    return [
        Trained(nets.export(kept[i], candidate, best_epoch[i]), best[i], Losses(*curves[:, :, i].T))
        for i, candidate in enumerate(candidates)
    ]


class _Stack:
    """All weights of all nets in one (nets, weights) tensor. Units beyond a net's own stay zero."""

    def __init__(
        self, candidates: Sequence[Candidate], factors: int, layers: int, seed: int
    ) -> None:
        self._factors, self._layers = factors, layers
        self._width = max(candidate.units for candidate in candidates)
        self._shapes = [shape for shape, _ in self._blocks(self._width)]
        self._sizes = [int(np.prod(shape)) for shape in self._shapes]
        weights = np.array([self._initial(candidate.units, seed) for candidate in candidates])
        self.weights = torch.tensor(weights, dtype=torch.float32, requires_grad=True)
        self.mask = torch.tensor(weights != 0)

    def __call__(self, windows: Tensor) -> Tensor:
        """(samples, steps, factors) -> (nets, samples)."""
        count, width = len(self.weights), self._width
        *layers, head, constant = torch.split(self.weights, self._sizes, dim=1)
        # Samples run along the last axis, so that each gate is one stretch of memory.
        sequence = list(windows.permute(1, 2, 0).unsqueeze(1).expand(-1, count, -1, -1))
        for inputs, recurrent, bias in zip(*[iter(layers)] * 3, strict=True):
            into, around = (w.view(count, -1, 4 * width).mT for w in (inputs, recurrent))
            shift = bias.unsqueeze(2)
            hidden = cell = torch.zeros(count, width, len(windows))
            for step, given in enumerate(sequence):
                gates = torch.baddbmm(torch.baddbmm(shift, into, given), around, hidden)
                enter, keep, new, show = gates.chunk(4, dim=1)
                cell = torch.addcmul(keep.sigmoid() * cell, enter.sigmoid(), new.tanh())
                hidden = sequence[step] = show.sigmoid() * cell.tanh()
        return torch.sum(head.unsqueeze(2) * sequence[-1], dim=1) + constant

    def copy(self) -> Floats:
        return self.weights.detach().numpy().astype(float)

    def export(self, weights: Floats, candidate: Candidate, epochs: int) -> Lstm:
        stored = np.split(weights, np.cumsum(self._sizes)[:-1])
        *layers, head, constant = (
            block.reshape(shape)[used]
            for block, (shape, used) in zip(stored, self._blocks(candidate.units), strict=True)
        )
        flat = [block.reshape(*block.shape[:-2], -1) for block in layers]
        made = tuple(Layer(*flat[i : i + 3]) for i in range(0, len(flat), 3))
        return Lstm(made, head, float(constant[0]), candidate.rate, int(epochs))

    def _blocks(self, units: int) -> list[tuple[tuple[int, ...], tuple[slice, ...]]]:
        """Each block's shape, and the corner of it that a net of `units` uses."""
        width, own, whole = self._width, slice(units), slice(None)
        square = (width, 4, width), (own, whole, own)
        bias = (4, width), (whole, own)
        first = (self._factors, 4, width), (whole, whole, own)
        deeper = [square, square, bias] * (self._layers - 1)
        return [first, square, bias, *deeper, ((width,), (own,)), ((1,), (whole,))]

    def _initial(self, units: int, seed: int) -> Floats:
        """torch's own scheme; a net starts the same whatever it is stacked with."""
        rng, blocks = np.random.default_rng(seed), []
        for shape, used in self._blocks(units):
            block = np.zeros(shape)
            block[used] = rng.uniform(-1, 1, block[used].shape) / np.sqrt(units)
            blocks.append(block.ravel())
        return np.concatenate(blocks)


class _Adam:
    """torch.optim.Adam has one rate a tensor; here each row has its own."""

    def __init__(self, weights: Tensor) -> None:
        self._weights, self._steps = weights.detach(), 0
        self._mean, self._square = torch.zeros_like(self._weights), torch.zeros_like(self._weights)

    def step(self, gradient: Tensor, rates: Tensor) -> None:
        self._steps += 1
        self._mean.lerp_(gradient, 0.1)
        self._square.lerp_(gradient.square(), 0.001)
        size = (self._square / (1 - 0.999**self._steps)).sqrt_().add_(1e-8)
        self._weights.addcdiv_(self._mean * rates, size, value=-1 / (1 - 0.9**self._steps))
