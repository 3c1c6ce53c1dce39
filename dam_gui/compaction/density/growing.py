"""The compiled loops that grow a `forest`, and that score it at every size of forest and leaf."""

import numpy as np
from numpy.typing import NDArray

from dam_gui.compaction.density.trees import LEAF, Indices, Places, random_below
from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.compiling import compiled


@compiled
def _draw(state: NDArray[np.uint64], offered: int, draws: int, weight: Floats) -> None:
    """Fills in how often a tree has each pit. With no `draws`, it has each offered pit once."""
    pool = np.arange(len(weight))
    for i in range(offered if offered < len(pool) else 0):
        pick = i + random_below(state, len(pool) - i)
        pool[i], pool[pick] = pool[pick], pool[i]
    weight[:] = 0
    for i in range(draws or offered):
        weight[pool[random_below(state, offered) if draws else i]] += 1


@compiled
def grow_trees(
    columns: Floats,
    y: Floats,
    order: Places,
    seeds: NDArray[np.uint64],
    offered: int,
    draws: int,
    mtry: int,
    leaf: int,
    random_cuts: bool,
    asked: Floats,
) -> tuple[Ints, Indices, Floats, Indices, Floats, Indices]:
    """The forest's arrays, each node's pits and their mean, and each asked row's leaf by tree.

    Where rows are `asked` (inputs, rows), only the branches that they take are grown. Each node
    has random numbers of its own, so a branch is the same whatever else is left ungrown.

    Each input's rows are sorted once and kept in order through every split. One function, because
    passing arrays to helpers at each node would double the time.
    """
    (inputs, count), questions = columns.shape, asked.shape[1]
    room = 2 * offered * len(seeds)
    feature, left, value = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room)
    roots, contents = np.zeros(len(seeds) + 1, np.int64), np.empty((room, 2))
    rows, spare = np.empty((inputs, offered + 1), np.uint32), np.empty(offered + 1, np.uint32)
    spans, states = np.empty((2 * offered, 4), np.uint32), np.empty(2 * offered, np.uint64)
    weight, goes_left = np.empty(count), np.empty(count, np.uint32)
    waiting, reached = np.arange(questions), np.empty((len(seeds), questions), np.int32)
    one, candidates = np.uint32(1), np.arange(inputs)
    for tree in range(len(seeds)):
        state = seeds[tree : tree + 1].copy()
        _draw(state, offered, draws, weight)
        weighted, held = weight * y, 0
        for k in range(inputs):
            held = 0
            for row in order[k]:
                rows[k, held] = row
                held += weight[row] > 0
        root = roots[tree]
        node, free = root, root + 1
        spans[0], states[0] = (0, held, 0, questions), state[0]
        while node < free:
            start, end = spans[node - root, 0], spans[node - root, 1]
            first, last = spans[node - root, 2], spans[node - root, 3]
            mass, total, mixed = 0.0, 0.0, False
            for i in range(start, end if first < last or not questions else start):
                row = rows[0, i]
                mass, total = mass + weight[row], total + weighted[row]
                mixed |= y[row] != y[rows[0, start]]
            mean, best, chosen, cut, tried = total / mass, -1.0, LEAF, start, 0
            threshold, state[0] = mean, states[node - root]
            choices = inputs if mixed and mass > leaf else 0
            for k in range(choices):
                candidates[k] = k
            for draw in range(choices):
                pick = draw + random_below(state, inputs - draw)
                k = candidates[pick]
                candidates[pick], candidates[draw] = candidates[draw], k
                least, most = columns[k, rows[k, start]], columns[k, rows[k, end - one]]
                if least == most:
                    continue
                along = random_below(state, 2**30) / 2**30 if random_cuts else 0.0
                at, below, excess = least + (most - least) * along, 0.0, 0.0
                for i in range(start, np.uint32(end - one)):
                    row = rows[k, i]
                    below += weight[row]
                    excess += weighted[row] - weight[row] * mean
                    low, high = columns[k, row], columns[k, rows[k, i + one]]
                    allowed = low <= at < high if random_cuts else low < high
                    gain = excess * excess / (below * (mass - below)) if allowed else -1.0
                    if gain > best:
                        best, chosen, cut = gain, k, np.uint32(i + one)
                        threshold = at if random_cuts else (low + high) / 2
                tried += 1
                if tried == mtry:
                    break
            feature[node], value[node], left[node] = chosen, threshold, free
            contents[node, 0], contents[node, 1] = mass, mean
            if chosen == LEAF:
                for i in range(first, last):
                    reached[tree, waiting[i]] = node
            else:
                for i in range(start, end):
                    goes_left[rows[chosen, i]] = i < cut
                # Two rows make two leaves, which read only the first input's order.
                for k in range(inputs if end - start > 2 else 1):
                    kept, moved = start, np.uint32(0)
                    for i in range(start, end):
                        row = rows[k, i]
                        rows[k, kept] = spare[moved] = row
                        kept = np.uint32(kept + goes_left[row])
                        moved = np.uint32(moved + one - goes_left[row])
                    for i in range(moved):
                        rows[k, kept + i] = spare[i]
                middle = first
                for i in range(first, last):
                    question = waiting[i]
                    waiting[i], waiting[middle] = waiting[middle], question
                    middle = np.uint32(middle + (asked[chosen, question] <= threshold))
                child, stirred = free - root, state[0] ^ state[0] >> np.uint64(29)
                spans[child, 0], spans[child, 1], spans[child + 1, 1] = start, cut, end
                spans[child, 2], spans[child, 3], spans[child + 1, 3] = first, middle, last
                spans[child + 1, 0], spans[child + 1, 2] = cut, middle
                states[child] = stirred * np.uint64(0xBF58476D1CE4E5B9)
                states[child + 1] = stirred * np.uint64(0x94D049BB133111EB)
                free += 2
            node += 1
        roots[tree + 1] = free
    used = roots[-1]
    return roots, feature[:used], value[:used], left[:used], contents[:used], reached


@compiled
def add_errors(
    roots: Ints,
    feature: Indices,
    left: Indices,
    contents: Floats,
    reached: Indices,
    y: Floats,
    earlier: int,
    sums: Floats,
    squares: Floats,
) -> None:
    """Adds fully grown trees to a forest of so many `earlier` ones, cut back to each leaf size.

    `sums` (rows, leaf sizes) holds the errors of its trees so far; each new tree's row of `squares`
    (trees, leaf sizes) gains the squared errors of the forest up to it.
    """
    sizes = sums.shape[1]
    answers = np.empty((np.diff(roots).max(), sizes))
    for tree in range(len(reached)):
        root = roots[tree]
        answers[0] = contents[root, 1]
        for node in range(root, roots[tree + 1]):
            if feature[node] != LEAF:
                parent, pits = np.uint32(node - root), contents[node, 0]
                for child in range(left[node], left[node] + 2):
                    place, mean = np.uint32(child - root), contents[child, 1]
                    for size in range(sizes if contents[child, 0] else 0):
                        answers[place, size] = mean if size + 1 < pits else answers[parent, size]
        share = 1 / (earlier + tree + 1)
        for row in range(len(y)):
            place, measured = np.uint32(reached[tree, row] - root), y[row]
            for size in range(sizes):
                sums[row, size] += answers[place, size] - measured
                squares[tree, size] += (share * sums[row, size]) ** 2
