"""Speed and memory of the settlement job: `python -m benchmarks.settlement_speed`."""

import argparse
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from vmdpy import VMD

from benchmarks.harness import Cost, best_seconds, command_cost, scratch_project
from benchmarks.sites import ENVIRONMENT, WEEKLY, clone_points
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import PRESETS
from dam_gui.settlement.models.hho_vmd_lstm_svr.vmd import decompose
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.simulate import Behaviour, simulate_point
from dam_gui.support.clock import day_text
from dam_gui.support.errors import CancelledError
from dam_gui.support.progress import Step
from dam_gui.workflows.fitting import fit_points
from tools.simulated_sites import varied_behaviour, wide_frame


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
        print(f"One point: {one.cpu_seconds:.1f} s of CPU and {one.megabytes:.0f} MB")
        print(f"Cancelling: {max(cancel_seconds(project, after) for after in (0.3, 2, 4)):.2f} s")
        clone_points(project, "P", 199)
        check = command_cost("check", project.path)
        print(f"Checking 200 points: {check.cpu_seconds:.1f} s of CPU")
    with scratch_project(ENVIRONMENT, {"P": hourly_point()}) as project:
        hourly = command_cost("fit", project.path)
        print(f"Hourly for ten years: {hourly.cpu_seconds:.1f} s of CPU")


def dam_cost(count: int, *options: str, checkout: Path | None = None) -> Cost:
    """Of fitting so many unlike points, in a project that the checkout's own program makes."""
    run = partial(command_cost, checkout=checkout)
    points = {f"P{i}": simulate_point(ENVIRONMENT, varied_behaviour(i), i) for i in range(count)}
    with TemporaryDirectory() as folder:
        project, file = Path(folder, "dam.damproj"), Path(folder, "table.csv")
        for kind, series in (("environment", ENVIRONMENT.series), ("readings", points)):
            wide_frame(series).to_csv(file, index=False)
            run("import", project, kind, file)
        run("fit", project, "--point", "P0", *options)  # numba compiles once after an install
        return run("fit", project, *options)


def whole_dams(released: Path | None) -> None:
    def show(title: str, cost: Cost) -> Cost:
        times = f"{cost.seconds:.1f} s, {cost.cpu_seconds:.1f} s of CPU"
        print(f"{title}: {times}, {cost.megabytes:.0f} MB", flush=True)
        return cost

    now = show("Eight points", dam_cost(8))
    if released:
        then = show(f"Eight points by {released}", dam_cost(8, checkout=released))
        ratios = then.seconds / now.seconds, then.cpu_seconds / now.cpu_seconds
        print("Now {:.1f} times as fast, and {:.1f} times by CPU".format(*ratios))
    show("Eight points with --compare", dam_cost(8, "--compare"))
    show("200 points", dam_cost(200))


def cancel_seconds(project, after: float) -> float:
    asked = time.perf_counter() + after

    def cancel_when_asked(step: Step) -> None:
        if time.perf_counter() > asked:
            raise CancelledError

    with suppress(CancelledError):
        fit_points(project, settings=PRESETS["paper"], progress=cancel_when_asked)
    return time.perf_counter() - asked


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--released", type=Path, help="a checkout to compare eight points with")
    whole_dams(parser.parse_args().released)
    fitting()
    vmd()
