import pytest

from dam_gui.project import Project
from dam_gui.support import diagnostics


@pytest.fixture(autouse=True)
def logs(tmp_path, monkeypatch):
    monkeypatch.setattr(diagnostics, "log_folder", lambda: tmp_path / "log")
    return tmp_path / "log"


def test_a_fault_on_the_command_line_is_logged_and_its_diagnostics_hold_no_data(
    cli, project, monkeypatch, logs, tmp_path
):
    def broken_open(*_, **__):
        raise KeyError("CS-3 read 123.456")

    monkeypatch.setattr(Project, "open", broken_open)
    code, _, said = cli("lifts", project.path)
    assert code == 1 and "Traceback" not in said and str(logs / "errors.log") in said
    assert "123.456" in (logs / "errors.log").read_text()

    assert cli("diagnostics", tmp_path / "send.txt")[0] == 0
    sent = (tmp_path / "send.txt").read_text()
    assert "KeyError" in sent and "broken_open" in sent and "Python 3." in sent
    assert not any(private in sent for private in ("123.456", "CS-3", str(tmp_path)))


def test_a_workers_traceback_keeps_its_places_only(tmp_path):
    inner = '  File "C:\\Users\\张三\\dam_gui\\vmd.py", line 7, in solve\nValueError: 99.5'
    diagnostics.log_error(RuntimeError(f"A background process failed:\n{inner}"))
    diagnostics.save_diagnostics(tmp_path / "send.txt")
    sent = (tmp_path / "send.txt").read_text()
    assert "RuntimeError, ValueError\n  dam_gui/vmd.py:7 solve" in sent
    assert "张三" not in sent and "99.5" not in sent


def test_the_diagnostic_file_cannot_take_a_projects_place(cli, project):
    before = project.path.read_bytes()
    assert cli("diagnostics", project.path)[0] == 2
    assert project.path.read_bytes() == before


def test_the_log_stays_small(logs):
    for number in range(40):
        diagnostics.log_error(ValueError(f"number {number} " + "x" * 100_000))
    assert sum(file.stat().st_size for file in logs.iterdir()) < 1_600_000
    assert "number 39" in (logs / "errors.log").read_text()


def test_a_log_that_cannot_be_written_does_not_hide_the_fault(cli, project, monkeypatch, logs):
    logs.write_text("a file where the folder should be")
    monkeypatch.setattr(Project, "open", lambda *_, **__: 1 / 0)
    code, _, said = cli("lifts", project.path)
    assert code == 1 and "ZeroDivisionError" in said
