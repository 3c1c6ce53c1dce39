import multiprocessing
import os
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path

import psutil
import pytest

from dam_gui.project import Project
from dam_gui.support.errors import InputError
from dam_gui.support.files import journal_of
from dam_gui.support.locks import Lock
from dam_gui.workflows.fitting import fit_points
from tests.faults.damage import content, values

_HALF_WAY = """
import sys, time, pathlib
from dam_gui.support.locks import Lock
from dam_gui.project import Project
project = Project.open(pathlib.Path(sys.argv[1]))
lock = Lock(project.path)
with project.write() as db:
    db.execute("PRAGMA cache_size = 1")
    db.execute("DELETE FROM series_blocks")
    db.execute("INSERT INTO caches (value) VALUES (zeroblob(1000000))")
    db.execute("INSERT INTO caches (value) VALUES (x'00')")
    print(flush=True)
    time.sleep(60)
"""


@pytest.fixture
def half_written(small):
    """Killed when the file itself had been changed, so that only its journal can mend it."""
    before = small.path.read_bytes()
    command = [sys.executable, "-c", _HALF_WAY, small.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as victim:
        victim.stdout.readline()
        with pytest.raises(BlockingIOError):
            Lock(small.path)
        victim.kill()
    assert journal_of(small.path).exists() and small.path.read_bytes() != before
    return small


def test_a_killed_change_is_rolled_back_and_its_lock_blocks_nobody(half_written):
    assert values(half_written) == [1]
    Lock(half_written.path).close()
    assert list(half_written.path.parent.iterdir()) == [half_written.path]


@pytest.mark.parametrize("deleted", [False, True])
def test_an_old_journal_is_not_played_into_a_new_file(half_written, full_original, deleted):
    if deleted:
        half_written.path.unlink()
    full_original.save_copy(half_written.path)
    assert content(Project.open(half_written.path).path) == content(full_original.path)


def test_a_killed_worker_ends_the_training_with_a_message(full):
    def kill_one(_):
        multiprocessing.active_children()[0].kill()

    before = content(full.path)
    with pytest.raises(InputError, match="background process stopped"):
        fit_points(full, ["P1"], datetime(2010, 1, 1), progress=kill_one)
    assert content(full.path) == before and not multiprocessing.active_children()


def test_the_workers_of_a_killed_command_end_too(full):
    before = content(full.path)
    with psutil.Popen([sys.executable, "-m", "dam_gui.cli", "fit", full.path]) as victim:
        while victim.poll() is None and not any(c.num_threads() > 1 for c in victim.children()):
            time.sleep(0.05)
        workers = victim.children()
        victim.kill()
    deadline = time.monotonic() + 30
    while any(map(_runs, workers)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert workers and not any(map(_runs, workers)) and content(full.path) == before


def _runs(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the victims are forked")
def test_kills_at_random_moments_of_import_training_and_export_lose_nothing():
    command = [sys.executable, "-m", "tests.faults.kills", "8"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert run.returncode == 0 and run.stdout.startswith("8 kills, nothing lost"), run.stderr
