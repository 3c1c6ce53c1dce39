"""An LSTM's squared error and its gradient, by backpropagation through time.

A net's weights are one vector: for each layer a (4 units, inputs + units + 1) matrix whose last
column is the bias, with the gates in torch's order; then the head, and its constant.
"""

import numpy as np

from dam_gui.support.arrays import Singles
from dam_gui.support.compiling import compiled

_ONE, _HALF, _NONE = np.float32(1), np.float32(0.5), np.float32(0)


def layer_shapes(factors: int, units: int, layers: int) -> list[tuple[int, int]]:
    return [(4 * units, inputs + units + 1) for inputs in (factors, *[units] * (layers - 1))]


@compiled
def squared_error(
    weights: Singles, units: int, layers: int, windows: Singles, target: Singles, gradient: Singles
) -> float:
    """The mean over `windows`, (samples, steps, factors). Fills `gradient`, unless it is empty."""
    count, steps, factors = windows.shape
    size, tallest = units * count, max(factors, units) + units + 1
    # Samples run along the last axis, so that each gate is one stretch of memory.
    given = np.empty((layers, steps + 1, tallest, count), np.float32)
    gates = np.empty((layers, steps, 4 * units, count), np.float32)
    cells = np.empty((layers, steps + 1, size), np.float32)
    squashed = np.empty((layers, steps, size), np.float32)
    for step in range(steps):
        for factor in range(factors):
            for sample in range(count):
                given[0, step, factor, sample] = windows[sample, step, factor]
    at = inputs = 0
    for layer in range(layers):
        below, inputs = inputs, units if layer else factors
        width = inputs + units + 1
        matrix = weights[at : at + 4 * units * width].reshape(4 * units, width)
        at += matrix.size
        given[layer, 0, inputs:width], cells[layer, 0] = 0, 0
        for step in range(steps):
            now = given[layer, step, :width]
            now[-1] = 1
            if layer:
                _copy(given[layer - 1, step + 1, below : below + units].ravel(), now.ravel())
            np.dot(matrix, now, gates[layer, step])
            hidden = given[layer, step + 1, inputs : inputs + units].ravel()
            before, after = cells[layer, step], cells[layer, step + 1]
            _forward(gates[layer, step].ravel(), before, after, squashed[layer, step], hidden)
    last, head = given[layers - 1, steps, inputs : inputs + units], weights[at:-1]
    misses = np.dot(head, last)
    error = 0.0
    for sample in range(count):
        misses[sample] += weights[-1] - target[sample]
        error += misses[sample] ** 2 / count
        misses[sample] *= 2 / count
    if not len(gradient):
        return error
    gradient[:at], gradient[-1] = 0, misses.sum()
    np.dot(last, misses, gradient[at:-1])
    above = np.zeros((steps, size), np.float32)
    for unit in range(units):
        for sample in range(count):
            above[-1, unit * count + sample] = head[unit] * misses[sample]
    for layer in range(layers - 1, -1, -1):
        inputs = units if layer else factors
        width = inputs + units + 1
        end, at = at, at - 4 * units * width
        matrix, total = weights[at:end].reshape(4 * units, width), gradient[at:end]
        back, carried = np.zeros((width, count), np.float32), np.zeros(size, np.float32)
        share, hidden = np.empty_like(matrix), back[inputs : inputs + units].ravel()
        for step in range(steps - 1, -1, -1):
            own = gates[layer, step]
            _add(above[step], hidden)
            _backward(own.ravel(), cells[layer, step], squashed[layer, step], hidden, carried)
            _add(np.dot(own, given[layer, step, :width].T, share).ravel(), total)
            np.dot(matrix.T, own, back)
            if layer:
                _copy(back[:units].ravel(), above[step])
    return error


@compiled
def _forward(
    gates: Singles, before: Singles, cell: Singles, squashed: Singles, hidden: Singles
) -> None:
    size = len(cell)
    enter, keep, new, show = gates[:size], gates[size:], gates[2 * size :], gates[3 * size :]
    _squash(gates[: 2 * size], _HALF, _HALF)
    _squash(new[:size], _ONE, _NONE)
    _squash(show, _HALF, _HALF)
    for i in range(size):
        cell[i] = squashed[i] = keep[i] * before[i] + enter[i] * new[i]
    _squash(squashed, _ONE, _NONE)
    for i in range(size):
        hidden[i] = show[i] * squashed[i]


@compiled
def _backward(
    gates: Singles, before: Singles, squashed: Singles, hidden: Singles, cell: Singles
) -> None:
    """Turns the gates into their gradients, and `cell`'s gradient into the step before's."""
    size = len(cell)
    enter, keep, new, show = gates[:size], gates[size:], gates[2 * size :], gates[3 * size :]
    for i in range(size):
        cell[i] += hidden[i] * show[i] * (_ONE - squashed[i] * squashed[i])
        show[i] *= hidden[i] * squashed[i] * (_ONE - show[i])
    for i in range(size):
        entered, news = cell[i] * enter[i], new[i]
        enter[i], new[i] = entered * news * (_ONE - enter[i]), entered * (_ONE - news * news)
    for i in range(size):
        cell[i] *= keep[i]
        keep[i] = cell[i] * before[i] * (_ONE - keep[i])


@compiled
def _squash(values: Singles, scale: np.float32, shift: np.float32) -> None:
    """shift + scale · tanh(scale · x): at halves, the sigmoid. The C library's tanh does not
    vectorise; this Padé approximant, of order 9 over 8, is within 1e-5."""
    f = np.float32
    for i in range(len(values)):
        x = min(max(scale * values[i], f(-6.29)), f(6.29))
        s = x * x
        top = x * (f(34459425) + s * (f(4729725) + s * (f(135135) + s * (f(990) + s))))
        bottom = f(34459425) + s * (f(16216200) + s * (f(945945) + s * (f(13860) + s * f(45))))
        values[i] = shift + scale * top / bottom


@compiled
def _copy(source: Singles, target: Singles) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@compiled
def _add(source: Singles, target: Singles) -> None:
    for i in range(len(source)):
        target[i] += source[i]
