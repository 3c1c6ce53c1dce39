"""Bad lifts do not pass and good ones do, through the commands, on a dam at 35°."""

import io

import ezdxf
import numpy as np
import pandas as pd
import pytest

from dam_gui.compaction.density.settings import Settings
from dam_gui.project import history, merging
from dam_gui.workflows.compaction_model import choose, view_zone
from dam_gui.workflows.following import Following, follow_logs
from dam_gui.workflows.importing import import_frame
from tests.report.composing import composed
from tools.simulated_rolling import AXIS, boundary, driven, on_site
from tools.simulated_sites import START, pit_frame

GOOD, DAY = [8] * 4, pd.Timedelta(days=1)


@pytest.fixture
def site(project, cli):
    class Site:
        def run(self, command, *rest, code=0):
            found, out, self.said = cli(command, project.path, *rest)
            assert found == code, self.said
            return pd.read_csv(io.StringIO(out)) if out else None

        def log(self, frame, lift="C-24", edge=True):
            import_frame(project, "roller", frame, "log", lift)
            if edge:
                import_frame(project, "boundary", boundary(30, 4), "edge", lift)

        def pits(self, *rows, **columns):
            frame = pd.DataFrame(rows, columns=["pit", "along", "dry_density"])
            place = on_site(frame.pop("along"), np.full(len(rows), 2.0))
            usual = {"lift": "C-24", "date": START + DAY / 4}
            import_frame(project, "pits", frame.assign(**place | usual | columns), "pits")

        def accepted(self, frame=None):
            self.log(driven(GOOD) if frame is None else frame)
            self.pits(("1", 3, 2.22), ("2", 10, 2.23), ("3", 27, 2.22))
            self.run("specify", "--min-density", 2.18)

        def verdict(self, lift="C-24"):
            self.cells, self.told = self.run("assess", lift), self.said
            return self.run("lifts").set_index("lift")["verdict"][lift]

    made = Site()
    made.run("specify", "--min-passes", 8)
    return made


def test_rolling_alone_gives_a_verdict_that_says_what_it_left_out(site):
    site.log(driven(GOOD, hours=-24), "below")
    site.log(driven(GOOD, seed=1, z=101.4, speeds=(6,)), edge=False)
    site.verdict()
    assert all(w in site.told for w in ("no boundary", "no limit; up to 6.", "no limit; up to 1.4"))
    assert site.verdict("below") == "pass" and "thickness (unknown" in site.told
    assert site.cells[["density", "probability"]].isna().all(axis=None)
    site.run("sign", "below", "released", "--by", "Li", code=2)
    site.run("specify", "--max-thickness", 0.4)
    assert (site.verdict("below"), site.verdict()) == ("unknown", "fail")


def test_a_skipped_lane_under_5_per_cent_fails_at_its_true_size(site, project, tmp_path):
    site.log(driven([8] * 10 + [0] + [8] * 13, 62, step=1), edge=False)
    import_frame(project, "boundary", boundary(62, 24), "edge", "C-24")
    assert site.verdict() == "fail" and (site.cells["verdict"] == "pass").mean() > 0.95
    patch = site.run("patches", "C-24", "--to", tmp_path / "p.dxf").iloc[0]
    assert (patch["length"], patch["width"]) == pytest.approx((62, 1.75), abs=0.4)
    ring = ezdxf.readfile(tmp_path / "p.dxf").modelspace().query("LWPOLYLINE")[0].get_points("xy")
    assert AXIS.to_dam(ring)[:, 1].mean() == pytest.approx(19, abs=0.3)


@pytest.mark.parametrize(
    "second",
    [
        lambda log: log.drop(columns="machine"),
        lambda log: log[::3].round({"x": 1, "y": 1}).assign(machine=lambda f: f["machine"] + "'"),
        lambda log: log.assign(time=log["time"] + pd.Timedelta(hours=8)),
        lambda _: driven([5] * 4, seed=1, z=100.4, hours=5),
        lambda _: driven([5] * 4, seed=1, hours=720).drop(columns="z"),
    ],
    ids=["unnamed", "thinned", "in UTC", "next layer", "a month on"],
)
def test_five_passes_never_become_ten(site, second):
    site.log(log := driven([5] * 4))
    site.log(second(log))
    assert site.verdict() == "fail" and site.cells["passes"].median() == 5


def test_a_strip_between_cell_centres_is_found_but_a_seam_of_noise_is_not(site):
    for lift, spacing, verdict in (("seam", 2.13, "pass"), ("strip", 2.5, "fail")):
        log = driven([8] * 2, 40, spacing=spacing, hours=24 * spacing)
        # Square to the grid, with the lanes' meeting between two rows of centres or on one.
        shift = (0, 0.25 * (lift == "seam") - spacing / 2)
        log[["x", "y"]] = AXIS.to_dam(log[["x", "y"]].to_numpy()) + shift
        site.log(log[log["x"].between(0, 40)], lift, edge=False)
        assert site.verdict(lift) == verdict, site.told


def test_position_is_no_input_and_advice_says_when_it_exceeds_the_specification(site, project):
    choose(project, "", Settings(most_trees=60, flights=4))
    pits = pit_frame(80)
    import_frame(project, "pits", pits.assign(桩号=1000 * pits["dry_density"]), "old")
    site.log(driven([4] * 4))
    for limit, beyond in ((2.1, False), (2.19, True)):
        site.run("specify", "--min-density", limit)
        site.verdict()
        advice = site.run("patches", "C-24")["advice"][0]
        assert advice.startswith("Add vib") and ("beyond the specification" in advice) == beyond
    assert "桩号" not in view_zone(project).review.pits.inputs


def test_speed_is_judged_pass_by_pass(site):
    site.run("specify", "--max-speed", 3)
    site.log(driven(GOOD, speeds=(1.8, 3.8)))
    assert site.verdict() == "fail" and site.cells["speed"].median() < 3
    site.log(driven([4] * 4, seed=1, hours=3, speeds=(3,)))
    assert site.verdict() == "pass"


def test_height_noise_is_not_thickness(site):
    site.run("specify", "--max-thickness", 0.4)
    for k, z in enumerate((100, 100.39, 100.87)):
        site.log(driven(GOOD, seed=k, z=z, height_noise=0.04, hours=24 * k), f"L{k}")
    assert (site.verdict("L1"), site.verdict("L2")) == ("pass", "fail")


def test_a_gap_is_a_gap(site):
    site.log(log := driven(GOOD, lost=0.015, seed=2))
    assert site.verdict() == "pass" and "Gaps in the log" in site.told
    along = AXIS.to_dam(log[["x", "y"]].to_numpy())[:, 0]
    site.log(log[(along < 10) | (along > 18)], "shadow")
    assert site.verdict("shadow") == "unknown" and "A gap in the log" in set(site.cells["cause"])


@pytest.mark.parametrize("typed", ["c-24", "C24", "Ｃ－０２４", None, "C-42"])
def test_a_failed_pit_finds_its_lift(site, typed):
    site.accepted()
    assert site.verdict() == "pass"
    site.pits(("F", 18, 2.0), lift=typed)
    site.run("sign", "C-24", "released", "--by", "Li", code=2)
    assert site.verdict() == ("unknown" if typed == "C-42" else "fail") and "Pit F" in site.told


def test_pits_alone_do_not_accept_a_lift_whose_log_has_another_name(site):
    site.log(driven([2] * 4), "track")
    site.pits(("1", 3, 2.22), ("2", 10, 2.23), ("3", 27, 2.22))
    site.run("specify", "--min-density", 2.18)
    assert site.verdict() == "unknown" and "logged lift track" in site.told
    site.run("regroup", "rename", "track", "--to", "C-24")
    assert site.verdict() == "fail"


def test_a_pit_entered_twice_counts_once(site):
    site.log(driven(GOOD))
    site.pits(("1", 3, 2.22), ("2", 10, 2.23))
    site.pits(("2", 10, 2.23), date=START + DAY)
    site.run("specify", "--min-density", 2.18)
    assert site.verdict() == "unknown" and "2 of the 3" in site.told


@pytest.mark.parametrize(
    ("along", "rolled", "verdict"), [(29, True, "fail"), (19, False, "fail"), (19, True, "pass")]
)
def test_a_retest_is_beside_the_pit_and_after_rolling(site, along, rolled, verdict):
    site.accepted()
    site.pits(("F", 18, 2.0))
    if rolled:
        site.log(driven([2] * 4, seed=1, hours=24))
    site.pits(("R", along, 2.24), retest_of="F", date=START + 2 * DAY)
    assert site.verdict() == verdict


def test_a_release_against_the_map_needs_words_and_two_names_and_is_frozen(site, project):
    site.accepted(driven([4] * 4))
    assert site.verdict() == "fail"
    release, why = ("sign", "C-24", "released", "--by", "Li Wei"), "监理同意按试坑验收"
    for comment, second in ((".", "Wang"), (why, ""), (why, "wei li")):
        site.run(*release, "--comment", comment, "--second", second, code=2)
    site.run(*release, "--comment", why, "--second", "Wang")
    signed, cover = site.cells, composed(project, "lift", lift="C-24").cover[:2]
    site.log(driven(GOOD, seed=1, hours=3))
    site.run("specify", "--min-density", 2.1)
    assert site.verdict() == "fail" and site.cells.equals(signed) and "changed since" in site.told
    assert composed(project, "lift", lift="C-24").cover[:2] == cover
    site.run("regroup", "remove", "C-24", code=2)
    site.run("sign", "C-24", "withdrawn", "--by", "Li", code=2)
    site.run("sign", "C-24", "withdrawn", "--by", "Li", "--comment", "It was rolled again")
    assert site.verdict() == "pass"


def test_the_model_speaks_only_where_it_can_and_freak_pits_elsewhere_do_not_sway_it(site, project):
    choose(project, "", Settings(most_trees=60, flights=4))
    import_frame(project, "pits", pit_frame(80, (8, 12)), "old")
    site.accepted(driven([12] * 4))
    site.run("specify", "--min-density", 2.16)
    assert site.verdict() == "pass" and site.cells["passes"].max() >= 24
    freaks = pit_frame(2, (11, 12), 9).assign(pit=["X", "Y"], lift=["old 1", "old 7"])
    import_frame(project, "pits", freaks.assign(dry_density=1.95), "more")
    assert site.verdict() == "pass" and "X, Y" in site.told
    site.log(driven([1] * 4, hours=200), "once")
    assert site.verdict("once") == "fail" and site.cells["density"].isna().all()
    assert not (site.cells["probability"] >= 0.5).any()
    site.run("specify", "--min-density", 2.215)
    site.verdict()
    at_pit = np.hypot(*(AXIS.to_dam(site.cells[["x", "y"]].to_numpy()) - (10, 2)).T).argmin()
    assert list(site.cells.loc[at_pit, ["verdict", "density"]]) == ["pass", 2.23]


def test_pits_alone_accept_a_lift_by_density_moisture_and_grading(site, project):
    site.pits(("1", 3, 2.22), ("2", 10, 2.23), ("3", 27, 2.22), moisture=[8, 9, 10])
    site.run("specify", "--min-density", 2.18)
    assert site.verdict() == "pass" and "no log" in site.told
    for wet, verdict in ((1, "fail"), (2, "pass")):
        site.run("specify", "--optimum-moisture", 8.5, "--wet-of-optimum", wet)
        assert site.verdict() == verdict
    site.run("specify", "--sieve", 5, 30, 50)
    assert site.verdict() == "unknown"
    # A curve outside the envelope outlives the import that replaces it, as a density does.
    for passing, verdict in ((40, "pass"), (42, "pass"), (60, "fail"), (45, "fail")):
        curve = {"sample": "2", "size_mm": [1, 5, 60], "passing_pct": [10, passing, 100]}
        import_frame(project, "sieves", pd.DataFrame(curve), "sieves")
        assert site.verdict() == verdict
    site.run("undo")
    site.run("undo")
    assert site.verdict() == "pass"
    site.run("sign", "C-24", "released", "--by", "Li")
    assert "Released by Li" in composed(project, "lift", lift="C-24").cover[1]


def test_a_dated_limit_spares_earlier_lifts_and_a_roller_has_its_own_drum(site):
    site.log(driven(GOOD))
    site.run("specify", "--min-passes", 10, "--from", "2024-07-01")
    assert site.verdict() == "pass"
    site.run("rollers", "--set", "R1", 1.5)
    assert site.run("lifts")["out_of_date"][0] == 1 and site.verdict() == "fail"


def test_a_days_log_splits_by_layer_and_zone_and_can_be_regrouped(site, tmp_path):
    site.log(pd.concat([driven([4] * 4), driven(GOOD, seed=1, z=100.4, hours=1)]), "day")
    assert site.verdict("day") == "unknown"
    assert list(site.run("regroup", "split", "day", "--to", "A", "B")["elevation"]) == [100, 100.4]
    assert (site.verdict("A"), site.verdict("B")) == ("fail", "pass")
    assert site.cells["thickness"].median() == pytest.approx(0.4, abs=0.01)
    drawing = ezdxf.new()
    for zone, (a, b) in {"core": (-5, 2), "shell": (2, 12)}.items():
        corners = AXIS.to_site([(-9, a), (40, a), (40, b), (-9, b)]).tolist()
        drawing.modelspace().add_lwpolyline(corners, close=True, dxfattribs={"layer": zone})
    drawing.saveas(zones := tmp_path / "zones.dxf")
    parts = site.run("regroup", "split", "B", "--zones", zones)
    site.run("regroup", "split", "B", "--zones", zones, "--to", *parts["zone"])
    assert site.verdict("core") == "pass" and len(site.cells) / 4 == pytest.approx(87, rel=0.03)
    site.run("regroup", "merge", "core", "shell", "--to", "B2")
    site.run("regroup", "remove", "A")
    assert site.verdict("B2") == "pass" and site.cells["passes"].median() == 8
    site.run("undo")
    assert list(site.run("lifts")["lift"]) == ["B2", "A"]


def test_the_trial_proposes_the_most_fill_for_each_pass(site, project):
    passes, thickness = np.tile(np.repeat([4, 6, 8, 10], 3), 2), np.repeat([0.3, 0.6], 12)
    density = 2.3 - 0.3 * np.exp(-passes / 4) - 0.1 * thickness
    density += np.random.default_rng(0).normal(0, 0.002, 24)
    pits = {"lift": "T", "passes": passes, "thickness": thickness, "dry_density": density}
    import_frame(project, "pits", pd.DataFrame(pits).assign(settlement=2 * passes), "trial")
    table = site.run("trial", "T", "--min-density", 2.19, "--apply")
    limits = site.run("specify").set_index("limit")["value"]
    assert (limits["min-passes"], limits["max-thickness"]) == (8, 0.6)
    assert (table["settlement"] == 2 * table["passes"]).all()


def test_following_waits_for_a_file_and_reads_a_folder(site, project, tmp_path):
    (folder := tmp_path / "logs").mkdir()
    (_, first), (_, second) = driven(GOOD).groupby("machine")
    first.to_csv(folder / "a.csv", index=False)
    following = follow_logs(project, Following((folder, tmp_path / "b.csv"), "A"))
    assert "Waiting for b.csv" in " ".join(following.remarks)
    second.to_csv(tmp_path / "b.csv", index=False)
    assert "Waiting" not in " ".join(follow_logs(project, following).remarks)
    assert len(site.run("export", "roller")) == len(first) + len(second)


def test_a_failed_result_outlives_the_import_that_replaces_it(site, project):
    site.accepted()
    day = START.normalize()
    site.pits(("F", 18, 2.02), date=day)
    site.pits(("F", 19, 2.22), ("G", 22, 2.21), date=day)
    site.pits(("G", 22, 2.23), date=day)
    assert site.verdict() == "fail" and "F [2.02]" in site.told and "G [" not in site.told
    assert len(view_zone(project).review.pits) == 5
    site.run("sign", "C-24", "released", "--by", "Li", code=2)
    site.log(driven([2] * 4, seed=1, hours=3))
    assert site.verdict() == "pass"


def test_a_signed_correction_or_an_undo_leaves_no_failed_result(site, project):
    site.accepted()
    site.pits(("F", 18, 2.02))
    site.pits(("F", 18, 2.03))
    site.run("undo")
    fixed = pd.DataFrame({"pit": ["F"], "lift": "C-24", "date": START + DAY / 4})
    with project.write() as db:
        change = merging.compare(db, "pits", fixed.assign(dry_density=2.22))
        action = history.begin(db, "corrected", "pits", "F", 1, history.Signed("Li", "A slip"))
        merging.write(db, action, "pits", change)
    assert site.verdict() == "pass"


@pytest.mark.parametrize("seconds", [-8 * 3600, 8 * 3600, 3 * 86400, -4321, -18])
@pytest.mark.parametrize(("every", "digits"), [(1, 1), (7, 3), (10, 1)])
def test_a_copy_on_another_clock_is_one_track_however_coarse(site, seconds, every, digits):
    site.log(log := driven([4] * 4))
    copy = log[log.groupby("machine").cumcount() % every == 0].round({"x": digits, "y": digits})
    site.log(copy.assign(time=copy["time"] + pd.Timedelta(seconds=seconds)))
    assert site.verdict() == "fail" and site.cells["passes"].median() == 4
    assert "counted once" in site.told and (site.cells["passes"] == 4).mean() > 0.75


def test_one_pits_label_does_not_choose_the_limits_of_the_lift(site):
    site.accepted()
    site.run("specify", "--zone", "Filter", "--min-density", 1.9)
    site.pits(("F", 18, 2.02), zone="Filter")
    site.run("assess", "C-24", code=2)
    assert "name zone Filter" in site.said
    site.run("assess", "C-24", "--zone", "")
    assert "Pit F failed" in site.said
    site.run("sign", "C-24", "released", "--by", "Li", code=2)


@pytest.mark.parametrize(("speed", "verdict"), [(9, "fail"), (2.5, "pass")])
def test_a_pass_that_does_not_count_is_no_re_rolling(site, speed, verdict):
    site.accepted()
    site.run("specify", "--max-speed", 3)
    site.pits(("F", 18, 2.0))
    site.log(driven([1] * 4, seed=1, hours=24, speeds=(speed,)))
    site.pits(("R", 19, 2.24), retest_of="F", date=START + 2 * DAY)
    assert site.verdict() == verdict


@pytest.mark.parametrize(
    ("passes", "blind", "hours", "verdict"),
    [
        ((4, 4), (1,), 48, "unknown"),
        ((4, 4), (0,), 48, "unknown"),
        ((4, 4), (0, 1), 48, "unknown"),
        ((8, 4), (1,), 48, "unknown"),
        ((8, 2), (0, 1), 48, "pass"),
        ((4, 8), (1,), 48, "pass"),
        ((4, 4), (1,), 2, "pass"),
        ((4, 4), (), 48, "pass"),
    ],
)
def test_passes_add_up_across_a_pause_only_at_a_known_level(site, passes, blind, hours, verdict):
    for k, count in enumerate(passes):
        log = driven([count] * 4, seed=k, hours=k * hours)
        site.log(log.drop(columns="z") if k in blind else log)
    assert site.verdict() == verdict
    assert ("not added up" in site.told) == (verdict == "unknown")


@pytest.mark.parametrize("lead", [0.5, 4.5, 8.5])
def test_a_drop_out_at_a_turn_with_the_vibration_off_fails_nothing(site, lead):
    log = driven(GOOD).reset_index(drop=True)
    along = AXIS.to_dam(log[["x", "y"]].to_numpy())[:, 0]
    log["vibration"] = 1.0 * ((along > -0.2) & (along < 30.2))
    seconds, own = (log["time"] - START).dt.total_seconds(), log["machine"] == "R0"
    turn = seconds[np.where(own & seconds.between(100, 180), along, 0).argmax()]
    site.log(log[~(own & seconds.between(turn - lead, turn - lead + 9))])
    assert site.verdict() == "pass" and "Gaps in the log" in site.told


def test_a_cell_export_repeated_in_utc_counts_once(site):
    x, y, number = (a.ravel() for a in np.meshgrid(np.arange(30), np.arange(12), np.arange(1, 5)))
    time = START + pd.to_timedelta(60 * number + x, "s")
    cells = {"time": time, "x": 0.34 * x, "y": 0.34 * y, "pass_number": number, "vibration": 1}
    export = pd.DataFrame(cells).astype({"pass_number": float, "vibration": float})
    site.log(export, edge=False)
    site.log(export.assign(time=time - pd.Timedelta(hours=8)), edge=False)
    assert site.verdict() == "fail" and site.cells["passes"].max() == 4


@pytest.mark.parametrize(
    ("seconds", "seed", "verdict"),
    [(0, 0, "fail"), (-8 * 3600, 0, "fail"), (-8 * 3600 + 18, 0, "fail"), (-7000, 1, "pass")],
)
def test_an_export_of_a_tracks_own_work_adds_nothing_on_any_clock(site, seconds, seed, verdict):
    site.log(driven([5] * 4, speeds=(2.5, 2.2)))
    fixes = driven([5] * 4, seed=seed, speeds=(2.5, 2.2))
    along, offset = AXIS.to_dam(fixes[["x", "y"]].to_numpy()).T
    drum = [fixes.assign(**on_site(along, offset + side)) for side in np.linspace(-1, 1, 15)]
    cells = pd.concat(drum).sort_values("time").drop(columns="machine")
    cells[["x", "y"]] = (cells[["x", "y"]] // 0.34 + 0.5) * 0.34
    cells = cells[~(cells.groupby(["x", "y"])["time"].diff() < pd.Timedelta(seconds=4))]
    cells["pass_number"] = cells.groupby(["x", "y"]).cumcount() + 1.0
    site.log(cells.assign(time=cells["time"] + pd.Timedelta(seconds=seconds)), edge=False)
    assert site.verdict() == verdict, site.told
    assert site.cells["passes"].median() == (10 if seed else 5)


def test_an_assigned_pit_counts_for_that_lift_alone(site):
    site.accepted()
    site.log(driven(GOOD, seed=1, z=100.4, hours=2), "C-25")
    site.pits(("F", 18, 2.02), lift=None, date=START.normalize())
    assert site.verdict() != "pass"
    site.run("setup", "C-25", "--pit", "F")
    assert (site.verdict(), site.verdict("C-25")) == ("pass", "fail")
    site.run("undo")
    assert site.verdict() != "pass"


def test_the_zone_with_no_name_can_be_chosen(site):
    site.accepted()
    site.run("specify", "--zone", "core", "--min-passes", 12)
    for zone, verdict in (("core", "fail"), ("", "pass")):
        site.run("setup", "C-24", "--zone", zone)
        assert site.verdict() == verdict


def test_the_trial_reads_the_surfaces_settlement_from_the_log(site):
    log = driven([10] * 2, spacing=4)
    forward = pd.Series(AXIS.to_dam(log[["x", "y"]].to_numpy())[:, 0] > 15)
    crossings = forward.groupby(log["machine"].to_numpy()).transform(
        lambda side: (side != side.shift(fill_value=False)).cumsum()
    )
    along = AXIS.to_dam(log[["x", "y"]].to_numpy())[:, 0]
    # The pass that a fix belongs to: those already over the middle, and this one if yet to cross.
    heading = np.sign(pd.Series(along).groupby(log["machine"].to_numpy()).diff(5).bfill())
    number = crossings + ((along - 15) * heading < 0)
    site.log(log.assign(z=log["z"] - 0.004 * number.to_numpy()), "T", edge=False)
    rows = [(str(k), 3 + 4 * k, 2.15 + 0.01 * k) for k in range(6)]
    site.pits(*rows, lift="T", passes=[4, 4, 6, 6, 8, 8], thickness=0.4)
    table = site.run("trial", "T", "--min-density", 2.15)
    assert list(table["settlement"]) == pytest.approx([12, 20, 28], abs=4)


def test_a_split_does_not_cut_a_lift_at_its_skipped_lanes(site):
    site.log(driven([8, 8, 0, 0, 0, 0, 8, 8]), edge=False)
    assert len(site.run("regroup", "split", "C-24")) == 1


def test_pits_and_releases_stay_with_their_ground_when_lifts_are_renumbered(site):
    site.log(driven(GOOD, seed=1, z=99.6, hours=-24), "C-23")
    site.accepted()
    site.run("regroup", "rename", "C-24", "--to", "C-25")
    site.run("regroup", "rename", "C-23", "--to", "C-24")
    assert (site.verdict("C-24"), site.verdict("C-25")) == ("unknown", "pass")
    site.run("sign", "C-25", "released", "--by", "Li")
    site.run("undo")
    site.run("undo", code=2)
    assert "C-25 is released" in site.said


def test_a_name_does_not_bring_another_lifts_setup(site):
    site.log(driven(GOOD, seed=1, z=99.6, hours=-24), "C-23")
    site.log(driven(GOOD))
    site.run("setup", "C-24", "--vibrating")
    site.run("regroup", "rename", "C-24", "--to", "C-25")
    site.run("regroup", "rename", "C-23", "--to", "C-24", code=2)
    site.run("regroup", "rename", "C-25", "--to", "C-24")


def test_one_limit_changes_alone_in_every_dated_stretch(site):
    site.log(driven([4] * 4))
    site.log(driven([4] * 4, seed=1, z=100.4, hours=24 * 30), "later")
    site.run("specify", "--from", (START + 9 * DAY).date(), "--min-passes", 4)
    site.run("specify", "--max-speed", 3)
    assert (site.verdict(), site.verdict("later")) == ("fail", "pass")
    site.run("specify", "--max-speed", 2)
    assert site.verdict("later") == "fail"


def test_a_pit_is_assigned_only_where_it_can_lie_and_both_lifts_say_so(site):
    site.accepted()
    site.pits(("F", 18, 2.02))
    far = driven(GOOD, seed=1, hours=-3)
    site.log(far.assign(x=far["x"] + 300), "far", edge=False)
    site.log(driven(GOOD, seed=2, z=100.4, hours=120), "above")
    site.log(driven(GOOD, seed=3, z=99.6, hours=-24), "below")
    for lift in ("far", "above"):
        site.run("setup", lift, "--pit", "F", code=2)
    site.run("setup", "below", "--pit", "F")
    for lift, verdict in (("below", "fail"), ("C-24", "pass")):
        assert site.verdict(lift) == verdict and "assigned to lift below by hand" in site.told
    site.run("sign", "C-24", "released", "--by", "Li")
    site.run("setup", "below", "--pit", "1", code=2)


def test_a_failed_pit_outlives_the_removal_of_its_lift(site):
    site.accepted()
    site.pits(("F", 18, 2.02))
    site.run("regroup", "remove", "C-24")
    site.log(driven(GOOD), "new")
    site.pits(("4", 5, 2.22), ("5", 12, 2.23), ("6", 25, 2.22), lift="new")
    assert site.verdict("new") != "pass" and "Pit F" in site.told


def test_a_soft_spot_is_not_passed_and_a_map_of_an_older_model_releases_nothing(site, project):
    choose(project, "", Settings(most_trees=60, flights=4, inputs=("passes",)))
    rng = np.random.default_rng(0)
    passes = rng.integers(4, 13, 40)
    old = {
        "lift": np.arange(40) // 4,
        "passes": passes,
        "cmv": 20 + 3 * passes + rng.normal(size=40),
    }
    old = pd.DataFrame(old | {"dry_density": 2.25 - 0.3 / passes + rng.normal(0, 0.005, 40)})
    import_frame(project, "pits", old.astype({"lift": str, "passes": float}), "old")
    log = driven([10] * 4)
    along = AXIS.to_dam(log[["x", "y"]].to_numpy())[:, 0]
    site.accepted(log.assign(cmv=50 + rng.normal(size=len(log))))
    assert site.verdict() == "pass"
    site.pits(("9", 5, 2.22), lift="other", date=START - 90 * DAY)
    site.run("sign", "C-24", "released", "--by", "Li", code=2)
    assert "Assess it again" in site.said and site.verdict() == "pass"
    site.run("sign", "C-24", "released", "--by", "Li")
    soft = np.where((along > 13) & (along < 21), 42, 50) + rng.normal(size=len(log))
    site.log(log.assign(cmv=soft, x=log["x"] + 100), "soft", edge=False)
    site.verdict("soft")
    patch = site.run("patches", "soft").query("cause.str.contains('CMV')").iloc[0]
    assert patch["verdict"] == "unknown" and patch["area"] == pytest.approx(8 * 7.8, rel=0.2)


def test_a_released_sheet_and_its_register_tell_of_a_pit_that_failed_since(site, project, tmp_path):
    site.accepted()
    site.verdict()
    site.run("sign", "C-24", "released", "--by", "Li")
    site.run(
        "report", "compaction", tmp_path / "a.pdf", "--lift", "c24", "--number", 1, "--issue", "Li"
    )
    signed = composed(project, "lift", lift="C-24").cover
    assert site.run("reports")["changed"].isna().all()
    site.pits(("F", 18, 2.02))
    verdict, release, since, *_ = composed(project, "lift", lift="C-24").cover
    assert [verdict, release] == signed[:2] and since.text == "Outside the limits now: F."
    assert list(site.run("reports")["changed"]) == ["C-24"]


def test_pits_that_teach_no_model_leave_the_verdict_to_rolling_and_pits(site):
    site.log(driven(GOOD))
    site.pits(*((str(k), 2 + 2 * k, 2.22 + k / 1000) for k in range(13)), moisture=[8] * 12 + [9])
    site.run("specify", "--min-density", 2.18)
    site.verdict()
    assert site.cells["passes"].median() == 8
