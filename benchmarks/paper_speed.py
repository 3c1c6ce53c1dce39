"""The `paper` preset's time, and that of the libraries on its very candidates:
`python -m benchmarks.paper_speed`.

Every VMD, LSTM and SVR that the final training of one point tries is noted with its CPU time. An
even sample of each is done again by vmdpy, torch.nn.LSTM with torch's Adam, and scikit-learn: on
the same rows, and for a net from the same weights, through the same batches and epochs.
"""

import argparse
import time
from collections import defaultdict
from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
import torch
from sklearn.svm import SVR
from threadpoolctl import threadpool_limits
from vmdpy import VMD

from benchmarks.harness import command_cost, scratch_project
from benchmarks.sites import ENVIRONMENT, WEEKLY
from benchmarks.torch_lstm import train_by_torch
from dam_gui.settlement.models.hho_vmd_lstm_svr import mode_search, tuning
from dam_gui.settlement.models.hho_vmd_lstm_svr.pipeline import train_hybrid
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import PRESETS, Settings
from dam_gui.settlement.models.hho_vmd_lstm_svr.svr_training import SvrProblem
from dam_gui.settlement.models.hho_vmd_lstm_svr.vmd import Decomposition, separation_error
from dam_gui.settlement.models.preparation import prepare
from dam_gui.settlement.records.record import Record
from dam_gui.support.clock import YEAR
from dam_gui.support.progress import silent

# vmdpy drops the last sample of an odd number.
EVEN = WEEKLY[len(WEEKLY) % 2 :]


def by_vmdpy(ours, signal, k, alpha, tolerance):
    modes, _, centres = VMD(signal, alpha, 0, k, 0, 1, tolerance)
    order = np.argsort(centres[-1])
    theirs = Decomposition(modes[order], centres[-1, order], signal - modes.sum(axis=0), alpha)
    return [separation_error(found, YEAR / EVEN.spacing) for found in (ours, theirs)]


def by_torch(ours, windows, target, split, candidate, settings, seed, *_):
    epochs = len(ours.losses.epochs)
    held, _ = train_by_torch(
        windows, target, split, candidate, settings, seed, epochs, ours.dropped
    )
    return ours.error, min(held)


def by_scikit_learn(ours, problem, c, gamma):
    x, y, split = problem.x, problem.target, problem.split
    svr = SVR(C=c, gamma=gamma).fit(x[:split], y[:split])
    return ours[1], np.mean((svr.predict(x[split:]) - y[split:]) ** 2) if split < len(y) else np.nan


# Where each is called, its library, and one in how many candidates the library repeats.
PARTS = {
    "VMD": (mode_search, "decompose", by_vmdpy, 10),
    "LSTM": (tuning, "train_lstm", by_torch, 5),
    "SVR": (SvrProblem, "fit", by_scikit_learn, 5),
}


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def replay() -> None:
    data, calls = prepare(Record(EVEN, ENVIRONMENT)), defaultdict(list)
    train_hybrid(data, Settings(hawks=3, iterations=1, epochs=6, whole_record=True), 0, silent)

    def noting(name, work):
        def noted(*arguments):
            calls[name].append((arguments, *timed(work, *arguments)))
            return calls[name][-1][1]

        return noted

    with ExitStack() as patches:
        for name, (home, function, *_) in PARTS.items():
            patches.enter_context(
                patch.object(home, function, noting(name, getattr(home, function)))
            )
        _, whole = timed(train_hybrid, data, PRESETS["paper"], 0, silent)
    by_libraries = whole
    for name, (*_, library, every) in PARTS.items():
        sample, ours = calls[name][::every], sum(seconds for *_, seconds in calls[name])
        library(sample[0][1], *sample[0][0])  # its own first use is not counted either
        scores, seconds = zip(*(timed(library, found, *a) for a, found, _ in sample), strict=True)
        ratio = sum(seconds) / sum(seconds for *_, seconds in sample)
        by_libraries += ours * (ratio - 1)
        apart = np.abs(np.divide(*np.transpose(scores)) - 1)
        print(
            f"{name}: {len(calls[name])} fits in {ours:.1f} s; on {len(sample)} of them, "
            f"{ratio:.1f} times the library's speed, with scores apart by a median of "
            f"{np.nanmedian(apart):.0e}, and {np.nanmax(apart):.0e} at most",
            flush=True,
        )
    print(
        f"The whole training: {whole:.1f} s of CPU. With the libraries, by those ratios: "
        f"{by_libraries:.0f} s, or {by_libraries / whole:.1f} times as long"
    )


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    torch.set_num_threads(1)
    with threadpool_limits(1):
        replay()
    with scratch_project(ENVIRONMENT, {"P": WEEKLY}) as project:
        cost = command_cost("fit", project.path, "--preset", "paper")
    print(f"`fit`, with its backtest: {cost.seconds:.0f} s, {cost.cpu_seconds:.0f} s of CPU")


if __name__ == "__main__":
    main()
