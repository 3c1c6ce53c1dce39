"""The compiled loops that predict with a `forest`, which describes the arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dam_gui.support.arrays import Floats, Ints, Mask, Singles
from dam_gui.support.compiling import compiled

type Indices = np.ndarray[tuple[Any, ...], np.dtype[np.int32]]
type Places = NDArray[np.uint32]
"""Unsigned, because numba then spends no time on negative indices."""
LEAF = -1


@compiled
def random_below(state: NDArray[np.uint64], limit: int) -> int:
    """A random whole number under `limit`, from Knuth's 64-bit congruential generator."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return int(np.int64(state[0] >> np.uint64(33)) * limit >> 31)


@compiled
def walk(roots: Ints, feature: Indices, value: Floats, left: Indices, x: Floats) -> Floats:
    out = np.empty((len(roots) - 1, len(x)))
    for tree in range(len(out)):
        for row in range(len(x)):
            node = roots[tree]
            while feature[node] != LEAF:
                node = left[node] + (x[row, feature[node]] > value[node])
            out[tree, row] = value[node]
    return out


@compiled
def _share_out(
    feature: Indices,
    value: Floats,
    left: Indices,
    draws: Floats,
    drawn: Mask,
    spans: Places,
    pool: Places,
) -> None:
    """Fills in, for each node of one tree, the span of `pool` that lists the draws reaching it."""
    one, free = np.uint32(1), np.uint32(len(draws))
    spans[0, 0], spans[0, 1] = 0, free
    for node in range(len(feature)):
        k, child, start, end = feature[node], left[node], spans[node, 0], spans[node, 1]
        if k == LEAF:
            continue
        spans[child, 0] = spans[child + 1, 0] = start
        spans[child, 1] = spans[child + 1, 1] = end
        if drawn[k]:
            front, back = free, np.uint32(free + end - start)
            spans[child, 0], spans[child + 1, 1], free = front, back, back
            for i in range(start, end):
                draw = pool[i]
                pool[front] = pool[back - one] = draw
                right = np.uint32(draws[draw, k] > value[node])
                front, back = np.uint32(front + one - right), np.uint32(back - right)
            spans[child, 1] = spans[child + 1, 0] = front


@compiled
def _sign(
    feature: Indices,
    value: Floats,
    ranks: Places,
    ranked: Floats,
    drawn: Mask,
    codes: NDArray[np.uint64],
    signatures: NDArray[np.uint64],
) -> None:
    """Fills in a 62-bit hash for each row of the sides that it takes at one tree's splits."""
    state = np.ones(1, np.uint64)
    codes[:], signatures[:] = 0, 0
    for node in range(len(feature)):
        k = feature[node]
        if k != LEAF and not drawn[k] and ranked[k, 0] <= value[node] < ranked[k, -1]:
            code = np.uint64(random_below(state, 2**31) << 31 | random_below(state, 2**31))
            codes[k, np.searchsorted(ranked[k], value[node], side="right")] ^= code
    for k in range(len(drawn)):
        if not drawn[k] and ranked[k, 0] < ranked[k, -1]:
            running = np.uint64(0)
            for rank in range(len(signatures)):
                running ^= codes[k, rank]
                codes[k, rank] = running
            for row in range(len(signatures)):
                signatures[row] ^= codes[k, ranks[k, row]]


@compiled
def walk_pairs(
    roots: Ints,
    feature: Indices,
    value: Floats,
    left: Indices,
    rows: Floats,
    ranks: Places,
    ranked: Floats,
    draws: Floats,
    drawn: Mask,
) -> Singles:
    """A tree's answers for all draws are remembered by the row's signature."""
    slots, most_nodes = 1024, np.diff(roots).max()
    out = np.zeros((len(rows), len(draws)), np.float32)
    seen, answers = np.empty(slots, np.uint64), np.empty((slots, len(draws)), np.float32)
    stack, spans = np.empty(most_nodes + 1, np.int64), np.empty((most_nodes, 2), np.uint32)
    pool = np.empty((most_nodes + 1) * len(draws), np.uint32)
    pool[: len(draws)] = np.arange(len(draws))
    codes, signatures = np.empty(ranks.shape, np.uint64), np.empty(len(rows), np.uint64)
    for tree in range(len(roots) - 1):
        root, end = roots[tree], roots[tree + 1]
        splits, values, child = feature[root:end], value[root:end], left[root:end] - np.int32(root)
        _share_out(splits, values, child, draws, drawn, spans, pool)
        _sign(splits, values, ranks, ranked, drawn, codes, signatures)
        seen[:] = np.uint64(2**63)
        for row in range(len(rows)):
            slot = signatures[row] % np.uint64(slots)
            if seen[slot] != signatures[row]:
                seen[slot], stack[0], depth = signatures[row], 0, 1
                while depth:
                    depth -= 1
                    node = stack[depth]
                    k = splits[node]
                    if k == LEAF:
                        for i in range(spans[node, 0], spans[node, 1]):
                            answers[slot, pool[i]] = values[node]
                    elif drawn[k]:
                        for side in range(child[node], child[node] + 2):
                            stack[depth] = side
                            depth += spans[side, 1] > spans[side, 0]
                    else:
                        stack[depth] = child[node] + (rows[row, k] > values[node])
                        depth += 1
            for draw in range(len(draws)):
                out[row, draw] += answers[slot, draw]
    return out / np.float32(len(roots) - 1)
