import numpy as np
import pandas as pd
import pytest

from dam_gui.project import history, records
from dam_gui.support.errors import CancelledError
from dam_gui.support.geometry import Axis, Dam
from dam_gui.tables.reader import read_inputs
from dam_gui.workflows.dam import set_dam
from dam_gui.workflows.importing import follow, import_file, import_frame

LOG = "time,x,y\n" + "".join(
    f"2021-03-14 08:{n // 60:02}:{n % 60:02},{1000 + n}.25,{2000 + n}.75\n" for n in range(900)
)


def stored(project, kind):
    with project.read() as db:
        return records.load(db, kind)


def test_a_growing_log_is_taken_line_by_whole_line(project, tmp_path):
    path, position = tmp_path / "log.csv", 0
    for size in (0, 5, 9, 30, 45, 46, 700, 20_000, 20_000, len(LOG) - 3, len(LOG)):
        path.write_text(LOG[:size], newline="")
        position = follow(project, path, "L1", position).position
        rows = max(0, LOG[:size].count("\n") - 1)
        assert list(stored(project, "roller")["y"]) == [2000.75 + n for n in range(rows)]
    assert follow(project, path, "L1").imported.new == 0
    with project.read() as db:
        assert [action.count for action in history.actions(db)] == [900]


def test_a_damaged_line_does_not_stop_a_followed_log(project, tmp_path):
    path = tmp_path / "log.csv"
    path.write_text(LOG)
    position = follow(project, path, "L1").position
    path.write_text(LOG + "2021-03-14 09:00:00,#!,1\n2021-03-14 09:00:01,5,6\n")
    imported = follow(project, path, "L1", position).imported
    assert imported.new == 1 and imported.left_out


def test_a_half_written_last_line_is_left_out(project, tmp_path):
    (tmp_path / "log.csv").write_text(LOG[:-12])
    imported = import_file(project, "roller", tmp_path / "log.csv")
    assert (imported.new, [item.reason for item in imported.left_out]) == (899, ["unfinished"])


def test_cancelling_at_any_step_stores_nothing(project, tmp_path):
    (tmp_path / "log.csv").write_text(LOG)
    for allowed in range(3):
        steps = iter(range(allowed))

        def progress(step, steps=steps):
            if next(steps, None) is None:
                raise CancelledError

        with pytest.raises(CancelledError):
            import_file(project, "roller", tmp_path / "log.csv", progress=progress)
        assert stored(project, "roller").empty


def test_loads_from_several_files_join_by_date(project):
    days = pd.date_range("2021-01-01", periods=3)
    import_frame(project, "environment", pd.DataFrame({"date": days[:2], "level": [1, 2]}), "a")
    import_frame(project, "environment", pd.DataFrame({"date": days[1:], "rain": [3, 4]}), "b")
    found = stored(project, "environment")
    np.testing.assert_array_equal(found[["level", "rain"]], [[1, np.nan], [2, 3], [np.nan, 4]])


def test_a_boundary_is_replaced_whole(project):
    for size in (5, 3):
        corners = pd.DataFrame({"x": np.arange(size), "y": np.arange(size) ** 2})
        import_frame(project, "boundary", corners, "drawn", "L1")
    assert list(stored(project, "boundary")["y"]) == [0, 1, 4]


def test_inputs_need_no_density(tmp_path):
    (tmp_path / "in.csv").write_text("Moisture;Heavy Rammer\n4,5;1\n;0\n")
    np.testing.assert_array_equal(
        read_inputs(tmp_path / "in.csv")[["moisture", "heavy_rammer"]], [[4.5, 1], [np.nan, 0]]
    )


def test_dam_coordinates_follow_the_axis_or_stay_as_they_are(project, tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "pit,桩号,轴距,高程,dry_density\nK1,坝0+110.5,坝上0+012,EL852,2.1\nK2,20,D/S 3,853,2.2\n",
        "utf-8",
    )
    import_file(project, "pits", path)
    assert stored(project, "pits")[["x", "y", "z"]].to_numpy().tolist() == [
        [110.5, -12, 852],
        [20, 3, 853],
    ]
    # The axis runs north, so downstream, on its right, is east.
    set_dam(project, Dam(Axis((1000, 2000), (1000, 2500))))
    path.write_text("time,chainage,offset,CCV,freq (vpm),amp\n2021-03-14 08:00,0+100,5,40,1800,2\n")
    import_file(project, "roller", path)
    (row,) = stored(project, "roller")[["x", "y", "cmv", "frequency", "amplitude"]].to_numpy()
    assert list(row) == [1005, 2100, 40, 30, 2]
