import time
from pathlib import Path

import pytest

from dam_gui.support.errors import InputError
from dam_gui.support.files import replacing


@pytest.fixture
def hold(monkeypatch):
    """Refuses a method of `Path` as Windows does on a held file, on a clock that only sleeps."""
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)

    def refuse(method, seconds):
        original = getattr(Path, method)

        def held(path, *arguments, **options):
            if path.suffix == ".dam-draft" and sum(slept) < seconds:
                raise PermissionError(13, "Used by another process")
            return original(path, *arguments, **options)

        monkeypatch.setattr(Path, method, held)

    return refuse


@pytest.mark.parametrize("method", ["open", "replace"])
def test_a_file_that_is_held_for_a_moment_is_still_written(tmp_path, hold, method):
    with replacing(target := tmp_path / "report.pdf") as draft:
        draft.write_text("new")
        hold(method, seconds=3)
    assert target.read_text() == "new" and list(tmp_path.iterdir()) == [target]


def test_a_file_that_stays_held_is_named_and_kept(tmp_path, hold):
    (target := tmp_path / "report.pdf").write_text("old")
    hold("replace", seconds=10)
    with pytest.raises(InputError, match="no other program has it open"), replacing(target):
        pass
    assert target.read_text() == "old" and list(tmp_path.iterdir()) == [target]
