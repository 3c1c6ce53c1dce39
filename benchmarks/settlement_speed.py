"""Speed and memory of the settlement job: `python -m benchmarks.settlement_speed`."""

import time
from contextlib import suppress
from functools import partial

import numpy as np
from vmdpy import VMD

from benchmarks.harness import best_seconds, command_cost, scratch_project
from benchmarks.sites import ENVIRONMENT, WEEKLY, clone_points
from dam_gui.settlement.models.hho_vmd_lstm_svr.vmd import decompose
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.simulate import Behaviour, simulate_point
from dam_gui.support.clock import day_text
from dam_gui.support.errors import CancelledError
from dam_gui.support.progress import Step
from dam_gui.workflows.fitting import fit_points


def vmd() -> None:
    daily = simulate_point(ENVIRONMENT, Behaviour(), seed=1, spacing=1).values
    for length in (300, 1000, 4000):
        signal = daily[np.linspace(0, len(daily) - 1, length).astype(int)]
        start = time.perf_counter()
        theirs, _, centres = VMD(signal, 664, 0, 9, 0, 1, 1e-7)
        reference = time.perf_counter() - start
        apart = np.abs(decompose(signal, 9, 664).modes - theirs[np.argsort(centres[-1])]).max()
        ours = best_seconds(partial(decompose, signal, 9, 664), 10)
        print(
            f"VMD, {length} samples: {reference / ours:.0f} times vmdpy's speed ({ours * 1e3:.1f} "
            f"ms), within {apart / signal.std():.0e} standard deviations"
        )


def hourly_point() -> Series:
    daily = simulate_point(ENVIRONMENT, Behaviour(), seed=4, spacing=1)[-3653:]
    hours = np.arange(daily.days[0], daily.days[-1], 1 / 24)
    wobble = 0.2 * np.sin(2 * np.pi * hours) + np.random.default_rng(0).normal(0, 0.1, len(hours))
    return Series(hours, np.interp(hours, daily.days, daily.values) + wobble)


def fitting() -> None:
    with scratch_project(ENVIRONMENT, {"P": WEEKLY}) as project:
        until = ("--until", day_text(WEEKLY.days[-2]))
        command_cost("fit", project.path, *until)  # numba compiles once after an install
        one = command_cost("fit", project.path, *until)
        print(f"One point: {one.seconds:.1f} s and {one.megabytes:.0f} MB")
        print(f"Cancelling: {max(cancel_seconds(project, after) for after in (0.3, 2, 4)):.2f} s")
        clone_points(project, "P", 199)
        check = command_cost("check", project.path)
        print(f"Checking 200 points: {check.seconds:.1f} s, {check.seconds / one.seconds:.2f} fits")
        many = command_cost("fit", project.path, *(f"--point=P-{i}" for i in range(8)))
        print(f"Eight points: {many.seconds:.1f} s, {many.cores_busy:.2f} cores busy")
    with scratch_project(ENVIRONMENT, {"P": hourly_point()}) as project:
        hourly = command_cost("fit", project.path).seconds
        print(f"Hourly for ten years: {hourly:.1f} s, {hourly / one.seconds:.2f} weekly fits")


def cancel_seconds(project, after: float) -> float:
    asked = time.perf_counter() + after

    def cancel_when_asked(step: Step) -> None:
        if time.perf_counter() > asked:
            raise CancelledError

    with suppress(CancelledError):
        fit_points(project, progress=cancel_when_asked)
    return time.perf_counter() - asked


if __name__ == "__main__":
    vmd()
    fitting()
