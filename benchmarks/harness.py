"""What the benchmarks share: the real data's place, scratch projects, and measuring."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from dam_gui.project import Project
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.series import Series
from tools.simulated_sites import add_series

# Scratch projects must not fill the user's own folder of backups.
_BACKUPS = TemporaryDirectory()
os.environ.setdefault("DAM_BACKUPS", _BACKUPS.name)

SHARED = Path(__file__).parents[2] / "shared" / "data"


def has_shared() -> bool:
    if not SHARED.is_dir():
        print(f"Skipped: the real data is not at {SHARED}", file=sys.stderr)
    return SHARED.is_dir()


@contextmanager
def scratch_project(
    environment: Environment | None = None, points: Mapping[str, Series] | None = None
) -> Iterator[Project]:
    with TemporaryDirectory() as folder:
        project = Project.create(Path(folder) / "benchmark.damproj")
        if environment:
            add_series(project, "environment", environment.series)
        if points:
            add_series(project, "readings", points)
        yield project


def best_seconds(
    work: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = time.perf_counter
) -> float:
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def cpu_seconds(work: Callable[[], object], repeats: int) -> float:
    return best_seconds(work, repeats, time.process_time)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak of the resident memory of a command and all its workers together."""
    cores_busy: float

    @property
    def cpu_seconds(self) -> float:
        return self.seconds * self.cores_busy


def command_cost(*arguments: object, checkout: Path | None = None) -> Cost:
    """Runs dam-cli as a user would: this one, or that of another checkout."""
    command = [sys.executable, "-m", "dam_gui.cli", *map(str, arguments)]
    start, peak, cpu = time.perf_counter(), 0, {}
    process = psutil.Popen(
        command, cwd=checkout, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
            cpu.update({member.pid: sum(member.cpu_times()[:2]) for member in family})
        time.sleep(0.02)
    if process.returncode:
        raise RuntimeError(f"{command} exited with {process.returncode}")
    seconds = time.perf_counter() - start
    return Cost(seconds, peak / 1e6, sum(cpu.values()) / seconds)


def rmse(errors: Iterable[float]) -> float:
    return float(np.sqrt(np.mean(np.square(errors))))


def geometric_mean(values: Iterable[float]) -> float:
    return float(np.exp(np.mean(np.log(list(values)))))
