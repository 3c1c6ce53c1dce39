import io
import os
import subprocess
import sys

import pandas as pd
import pytest
from pypdf import PdfReader

from dam_gui.workflows import self_test

# Python imports this at the start of every process, the workers included.
WATCH = """
import os, sys

def note(text):
    with open(os.environ["WATCH_LOG"], "a") as log:
        print(text, file=log)

def watch(event, arguments):
    if event.startswith(("socket.", "urllib.", "http.", "webbrowser.")):
        local_pipe = event == "socket.__new__" and arguments[1] == 1
        if not local_pipe and event != "socket.gethostname":
            note(event)

note("watching")
sys.addaudithook(watch)
"""
WINDOW = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from dam_gui.ui import app, window, workspace

def tour(shown):
    if shown.workspace and not shown.workspace.session.jobs and not shown.workers.jobs:
        if left := [key for key in workspace.PAGES if key not in shown.workspace.pages]:
            shown.workspace.go_to(left[0])
        elif not shown.help_menu.dialog:
            shown.help_menu.show_manual("install.md")
            shown.help_menu.show_about()
        else:
            print(*sorted(shown.workspace.pages), "PySide6.QtNetwork" in sys.modules)
            return shown.close()
    QTimer.singleShot(30, lambda: tour(shown))

def show(shown):
    print(sorted({"pandas", "scipy", "sklearn", "numba"} & set(sys.modules)))
    shown.setVisible(True)
    tour(shown)

window.Window.show = show
sys.exit(app.main())
"""


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    """Runs Python, and returns what it printed and what its processes did with the network."""
    home = tmp_path_factory.mktemp("watched")
    (home / "sitecustomize.py").write_text(WATCH)
    variables = {"PYTHONPATH": str(home), "WATCH_LOG": str(home / "log")}
    variables |= {f"XDG_{kind}_HOME": str(home) for kind in ("CONFIG", "DATA", "STATE")}

    def run(*arguments):
        (home / "log").write_text("")
        printed = subprocess.check_output(
            [sys.executable, *arguments], env=os.environ | variables, encoding="utf-8", timeout=600
        )
        return printed, (home / "log").read_text().split()

    return run


@pytest.fixture(scope="module")
def done(watched, tmp_path_factory):
    folder = tmp_path_factory.mktemp("自检 files")
    return folder, *watched("-m", "dam_gui.cli", "self-test", "--keep", folder)


def test_every_check_passes_and_both_reports_print_chinese(done):
    folder, printed, _ = done
    assert list(pd.read_csv(io.StringIO(printed))["result"]) == ["passed"] * 6
    for report, name in (("settlement.pdf", "坝顶-1"), ("compaction.pdf", "仓面-1")):
        assert name in "".join(page.extract_text() for page in PdfReader(folder / report).pages)


def test_the_watch_would_see_a_socket(watched):
    assert "socket.__new__" in watched("-c", "import socket; socket.socket().close()")[1]


def test_no_process_of_either_job_touches_the_network(done):
    events = done[2]
    assert set(events) == {"watching"} and len(events) >= 5


def test_the_window_starts_light_and_no_page_touches_the_network(done, watched):
    printed, events = watched("-c", WINDOW, done[0] / "self-test.damproj")
    assert printed.splitlines() == [
        "[]",
        "compaction construction data overview reports settlement False",
    ]
    assert set(events) == {"watching"}


def test_lost_rows_fail_the_self_test(cli, monkeypatch, capsys):
    stored = self_test.stored_frame
    monkeypatch.setattr(self_test, "stored_frame", lambda *given: stored(*given)[1:])
    with pytest.raises(SystemExit, match="failed"):
        cli("self-test")
    assert list(pd.read_csv(io.StringIO(capsys.readouterr().out))["result"]) == ["failed"]


def test_a_folder_that_holds_files_is_left_alone(cli, tmp_path):
    (tmp_path / "pits.csv").write_text("mine")
    assert cli("self-test", "--keep", tmp_path)[0] == 2
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
