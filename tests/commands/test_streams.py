"""The programs' output: to a file, to a pipe, and to nobody."""

import codecs
import os
import subprocess
import sys

import pandas as pd
import pytest

from dam_gui.project import backups
from dam_gui.workflows.importing import import_frame

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's descriptors")

# Each is run first thing in the program's process.
BROKEN_PIPE = "r, w = os.pipe(); os.close(r); os.dup2(w, 1); os.dup2(w, 2)"
WINDOWS_PIPE = """
class Pipe(io.FileIO):
    def write(self, data):
        if stat.S_ISFIFO(os.fstat(self.fileno()).st_mode):
            raise OSError(errno.EINVAL, "Invalid argument")
        return super().write(data)
sys.stdout = sys.__stdout__ = io.TextIOWrapper(io.BufferedWriter(Pipe(1, "w")))
sys.stderr = sys.__stderr__ = io.TextIOWrapper(Pipe(2, "w"), write_through=True)
"""
CLOSED_BY_THE_SHELL = "os.closerange(0, 3); sys.stdin = sys.stdout = sys.stderr = None"
NOBODY_READS = {
    "windowed": "sys.stdout = sys.stderr = None",
    "closed": "sys.stdout.close(); sys.stderr.close()",
    "closed by the shell": CLOSED_BY_THE_SHELL,
    "broken pipe": BROKEN_PIPE,
    "broken pipe on Windows": WINDOWS_PIPE,
}
CLI = "from dam_gui.cli import main; sys.exit(main())"
GUI = """
from PySide6.QtWidgets import QApplication
from dam_gui.ui.app import main
def speak(_):
    sys.stdout.write("a library's chatter\\n" * 999)
    return not sys.stderr.write("a library's warning\\n")
QApplication.exec = speak
sys.exit(main())
"""
WORKER = """
import os, sys
from dam_gui.workflows.pool import in_process
def work(task, progress):
    for stream in (sys.stdout, sys.stderr):
        stream.write("a library's chatter\\n" * 999)
    os.write(2, b"a warning from C")
    return task
"""


def start(before, program, *arguments, **options):
    script = f"import errno, io, os, stat, sys\n{before}\n{program}"
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([sys.executable, "-c", script, *arguments], timeout=120, **options)


def readings(point):
    return pd.DataFrame({"date": pd.date_range("2024", periods=3), point: [1.0, 2.0, 3.0]})


@pytest.mark.parametrize("before", NOBODY_READS.values(), ids=NOBODY_READS)
def test_work_that_nobody_watches_is_stored_and_backed_up(before, project, tmp_path, cli):
    readings("P1").to_csv(file := tmp_path / "readings.csv", index=False)
    assert start(before, CLI, "import", project.path, "readings", file).returncode == 0
    assert len(backups.list_backups(project.path)) == 1
    assert "P1,2024-01-03,3" in cli("export", project.path, "readings")[1]
    assert start(before, CLI, "export", project.path, "readings").returncode == 0


def test_a_refusal_that_nobody_reads_still_exits_with_2(tmp_path):
    assert start(BROKEN_PIPE, CLI, "history", tmp_path / "missing.damproj").returncode == 2


def test_the_window_outlives_the_reader_of_its_output(tmp_path):
    variables = os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "XDG_STATE_HOME": str(tmp_path)}
    assert start(BROKEN_PIPE, GUI, env=variables).returncode == 0


@pytest.mark.parametrize("before", [BROKEN_PIPE, CLOSED_BY_THE_SHELL], ids=["broken", "closed"])
def test_a_worker_needs_no_reader(before, tmp_path):
    (tmp_path / "chatty.py").write_text(WORKER)
    parent = """
from dam_gui.support.streams import guard_streams
guard_streams()
from chatty import in_process, work
sys.exit(in_process(work, 7, lambda step: None))
"""
    assert start(before, parent, cwd=tmp_path).returncode == 7


@pytest.mark.parametrize(("point", "mark"), [("测点1", codecs.BOM_UTF8), ("P1", b"")])
def test_only_the_start_of_a_file_that_needs_it_is_marked_for_excel(point, mark, project, tmp_path):
    import_frame(project, "readings", readings(point), "readings")
    export = ("", CLI, "export", project.path, "readings")
    piped = start(*export).stdout
    assert piped.startswith(b"point,") and point.encode() in piped
    for mode in ("wb", "ab"):
        with (tmp_path / "out.csv").open(mode) as file:
            start(*export, stdout=file)
    assert (tmp_path / "out.csv").read_bytes() == mark + piped + piped
