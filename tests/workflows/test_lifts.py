"""From stored pits and logs to verdicts, advice and the register."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from dam_gui.compaction.acceptance.remedial_work import Remedy
from dam_gui.compaction.acceptance.specification import LiftSetup, Reference, Specification
from dam_gui.compaction.acceptance.verdicts import Cause, Verdict
from dam_gui.compaction.density.settings import Settings
from dam_gui.compaction.pits.gradation import SieveConvention
from dam_gui.compaction.synthetic import TABLE_2
from dam_gui.presentation.labels import cause_text
from dam_gui.support.errors import CancelledError, InputError
from dam_gui.workflows.compaction_model import calibrate_zones, choose, view_zone
from dam_gui.workflows.fill import Fill
from dam_gui.workflows.following import Following, follow_logs
from dam_gui.workflows.importing import import_frame
from dam_gui.workflows.lift_register import latest_lifts, record, view_lift
from dam_gui.workflows.lifts import Overrides, assess_lift, set_boundary, set_up_lift
from tools.example_compaction import add_compaction_example
from tools.simulated_sites import START, material, pit_frame, site, track_frame, truth

QUICK = Settings(most_trees=100, flights=4)
LANES = [14, 0, 14, 2, 14, 6, 14]


@pytest.fixture
def make(tmp_path):
    def made(pits=None, target=2.17, **lifts):
        pits = pit_frame() if pits is None else pits
        project = site(tmp_path / "site.damproj", pits, **(lifts or {"A": track_frame(LANES)}))
        choose(project, "", QUICK)
        choose(project, "", Specification(target=target))
        return project

    return made


def lanes(result, values=None):
    """What the middle of each lane has: by default, its cause."""
    middles = np.array(
        [(15.1, 1.1 + y) for y in range(0, int(result.cells.centres()[:, 1].max()), 2)]
    )
    return list((result.causes if values is None else values)[result.cells.find(middles)])


def add_pits(project, *rows, **columns):
    frame = pd.DataFrame(rows, columns=["pit", "x", "y", "dry_density"])
    import_frame(
        project, "pits", frame.assign(**{"lift": "A", "moisture": 8.4, "p5": 42} | columns), "more"
    )


@pytest.mark.parametrize("limit", [2.15, 2.18, 2.19])
def test_passing_cells_truly_meet_the_limit(make, limit):
    result = assess_lift(make(target=limit, A=track_frame([0, 1, 2, *range(4, 17)])), "A")
    passes, rng = result.cells.values["passes"], np.random.default_rng(5)
    meets = truth(material(len(passes), rng), passes, rng) >= limit
    passing = result.verdicts == Verdict.PASS
    assert passing.sum() > 200 and meets[passing].mean() >= 0.95 and passes[passing].min() >= 6
    covered = passes >= 6
    assert result.probability[covered].mean() == pytest.approx(meets[covered].mean(), abs=0.05)


@pytest.mark.parametrize("inputs", [None, ("moisture", "p5")])
def test_barely_rolled_ground_never_passes_when_all_pits_were_well_rolled(make, inputs):
    project = make(pit_frame(passes=(12, 16)), target=2.0)
    choose(project, "", replace(QUICK, inputs=inputs))
    result = assess_lift(project, "A")
    less, fine = Cause.LESS_THAN_PITS, Cause.NONE
    assert lanes(result) == [fine, Cause.NOT_ROLLED, fine, less, fine, less, fine]


def test_static_passes_do_not_stand_in_for_the_pits_rolling(make):
    result = assess_lift(make(target=2.0, A=track_frame([10]).assign(vibration=0)), "A")
    assert lanes(result) == [Cause.LESS_THAN_PITS]


def test_without_any_word_on_rolling_nothing_passes(make):
    project = make(pit_frame().drop(columns="passes"), target=2.0)
    result = assess_lift(project, "A")
    assert set(result.causes) == {Cause.NOT_ROLLED, Cause.NO_ROLLING_RULE}
    assert {patch.remedy for patch in result.patches} == {Remedy.SPECIFY}
    result = assess_lift(project, "A", Overrides(min_passes=6))
    assert lanes(result, result.verdicts) == [3, 0, 3, 0, 3, 3, 3]


def test_the_advised_passes_cure_the_patches_and_one_fewer_would_not(make):
    project = make()
    result = assess_lift(project, "A")
    (skipped,) = (p for p in result.patches if p.cause == Cause.NOT_ROLLED)
    assert skipped.box[2:] == (2, 4) and skipped.area == pytest.approx(30 * 1.87, rel=0.08)
    advised = {int(patch.y // 2): patch.extra for patch in result.patches}
    assert advised[1] > advised[3] > advised[5] > 0
    for name, fewer, hours in (("less", 1, 24), ("enough", 0, 48)):
        extra = [advised[lane] - fewer if lane in advised else 0 for lane in range(len(LANES))]
        import_frame(
            project, "roller", track_frame(np.add(LANES, extra), hours=hours), "again", name
        )
        again = assess_lift(project, name)
        assert [lanes(again)[lane] == Cause.NONE for lane in advised] == [not fewer] * 3


def test_advice_is_monotone_where_the_pits_say_that_rolling_loosens(make):
    pits = pit_frame()
    pits["dry_density"] = (
        2.3 - 0.01 * pits["passes"] + np.random.default_rng(0).normal(0, 0.005, len(pits))
    )
    result = assess_lift(make(pits, target=2.2), "A")
    remedies = {int(patch.y // 2): (patch.remedy, patch.extra) for patch in result.patches}
    assert remedies[1] == (Remedy.ROLL, 6) and remedies[3] == (Remedy.ROLL, 4)
    assert remedies[0] == (Remedy.NOT_BY_ROLLING, 0)


def test_each_limit_of_the_specification_fails_its_cells(make):
    below, track = track_frame([8, 8, 8], hours=-24).assign(z=10.0), track_frame([12, 12, 12])
    track["z"] = np.where(track["y"] > 4, 10.5, 10.3)
    track["speed"] = np.where(track["y"] < 2, 4.0, 2.5)
    project = make(A=track, below=below)
    rule = Specification(target=2.0, max_speed=3, max_thickness=0.4)
    for change, expected in (
        ({}, [Cause.TOO_FAST, Cause.NONE, Cause.TOO_THICK]),
        ({"min_static": 2}, [Cause.FEW_STATIC] * 3),
        ({"max_moisture": 8.0}, [Cause.TOO_FAST, Cause.MOISTURE, Cause.TOO_THICK]),
    ):
        choose(project, "", replace(rule, **change))
        assert lanes(assess_lift(project, "A")) == expected
    choose(project, "", rule)
    assert cause_text(lanes(assess_lift(project, "below"))[1]) == "Thickness (m) is missing"
    set_up_lift(project, "below", LiftSetup(stated={"thickness": 0.3}))
    assert lanes(assess_lift(project, "below")) == [Cause.NONE] * 3


def test_a_coarse_elevation_gives_no_thickness(make):
    below, track = (
        track_frame([8], hours=-24).assign(z=10.0),
        track_frame([8, 8]).assign(z=10.3, accuracy=0.2),
    )
    assert np.isnan(assess_lift(make(A=track, below=below), "A").cells.values["thickness"]).all()


def test_rolling_and_material_unlike_the_pits_are_unknown(make):
    pits = pit_frame().assign(speed=np.resize([2.0, 2.5, 3.0], 106))
    project = make(pits, target=2.0, A=track_frame([12], speed=7), B=track_frame([12], hours=9))
    assert (
        cause_text(lanes(assess_lift(project, "A"))[0])
        == "Speed (km/h) is outside what the pits cover"
    )
    add_pits(project, ("W", 5, 1, 2.2), lift="B", moisture=14)
    choose(project, "", replace(QUICK, left_out=("W",)))
    assert lanes(assess_lift(project, "B")) == [Cause.MATERIAL_OUTSIDE]


def test_unrecorded_vibration_meets_no_pass_limit_until_it_is_stated(make):
    project = make(A=track_frame([14]).drop(columns="vibration"))
    assert lanes(assess_lift(project, "A", Overrides(min_passes=6))) == [Cause.VIBRATION_UNRECORDED]
    set_up_lift(project, "A", LiftSetup(unrecorded_vibrate=True))
    assert lanes(assess_lift(project, "A", Overrides(min_passes=6))) == [Cause.NONE]


def test_a_reference_that_rises_with_p5_is_simulated_with_it(make):
    project, chances = make(A=track_frame([14])), []
    for slope in (0.003, -0.003):
        references = tuple(Reference(p5, 2.21 + slope * (p5 - 42)) for p5 in (20, 60))
        choose(project, "", Specification("compaction", 100, references))
        chances.append(assess_lift(project, "A").probability.mean())
    assert chances[0] > chances[1] + 0.08


def test_pits_take_rolling_and_weather_from_their_place_and_time(make):
    first, again = track_frame([4, 6]).assign(z=10.25), track_frame([3], hours=48).assign(z=10.24)
    project = make(A=pd.concat([first, again]), below=track_frame([2, 2], hours=-24).assign(z=10.0))
    hours = pd.date_range(START, periods=72, freq="h")
    import_frame(
        project, "weather", pd.DataFrame({"time": hours, "humidity": np.arange(72.0)}), "w"
    )
    dates = [START.normalize(), START + pd.Timedelta(days=3), START.normalize(), START.normalize()]
    rows = [("before", 9, 1, 2.1), ("after", 9, 1, 2.2), ("given", 9, 3, 2.2), ("off", 9, 30, 2.2)]
    add_pits(project, *rows, date=dates, passes=[np.nan, np.nan, 11, np.nan])
    for _ in ("worked out", "remembered"):
        pits = view_zone(project).review.pits.of_lift("A")
        np.testing.assert_array_equal(pits.column("passes"), [4, 7, 11, np.nan])
        np.testing.assert_allclose(pits.column("thickness"), [0.25, 0.24, 0.25, np.nan])
        np.testing.assert_allclose(pits.column("humidity"), [0, 48, 0, np.nan], atol=0.2)
        np.testing.assert_allclose(pits.column("speed")[:3], 2.5, atol=0.05)


def test_sieve_curves_fill_in_by_pit_or_lift_and_by_the_sites_meaning_of_p5(make):
    project = make(pit_frame(15).drop(columns="p5"))
    curves = [
        (f"old {k}", size, share)
        for k in range(3)
        for size, share in ((0.1, 5), (5, 60 + k), (60, 100))
    ]
    import_frame(
        project, "sieves", pd.DataFrame(curves, columns=["sample", "size_mm", "passing_pct"]), "s"
    )
    assert list(Fill(project).pits("").column("p5")[::5]) == [40, 39, 38]
    choose(project, "", SieveConvention(p5_coarser=False))
    assert list(Fill(project).pits("").column("p5")[::5]) == [60, 61, 62]


def test_zones_are_never_pooled(make):
    core, rock = pit_frame(30).assign(zone="core"), pit_frame(30, seed=1).assign(zone="rock")
    rock = rock.assign(dry_density=rock["dry_density"] - 0.3, lift="r" + rock["lift"])
    project = make(pd.concat([core, rock, pit_frame(3).assign(zone="filter", lift="f")]))
    for zone in ("core", "rock"):
        choose(project, zone, QUICK)
    done = calibrate_zones(project)
    assert [len(c.pits) for c in done.by_zone.values()] == [30, 30] and "Too few" in done.refused[
        "filter"
    ]
    with pytest.raises(InputError, match="never pooled"):
        assess_lift(project, "A", Overrides(2.1))
    add_pits(project, ("own", 5, 1, 1.93), zone="rock")
    assert np.nanmax(assess_lift(project, "A", Overrides(2.1)).density) < 2.0


def test_only_pits_release_a_lift(make):
    project = make(target=2.15, A=track_frame([14, 14]))

    def refusal():
        with pytest.raises(InputError) as refused:
            record(project, "A", "released", "Engineer")
        return str(refused.value)

    assert "not been assessed" in refusal()
    result = assess_lift(project, "A")
    assert result.map_passes and result.verdict is Verdict.UNKNOWN and "Too few pits" in refusal()
    add_pits(project, ("1", 5, 1, 2.23), ("2", 15, 1, 2.09), ("3", 25, 3, 2.23))
    assert latest_lifts(project)[0].out_of_date and "Assess it again" in refusal()
    result = assess_lift(project, "A")
    assert lanes(result)[0] == Cause.FAILED_PIT and "Pit 2 failed" in refusal()
    record(project, "A", "re-rolled", "Foreman")
    add_pits(project, ("4", 20, 1, 2.22))
    assess_lift(project, "A")
    record(project, "A", "retested", "Laboratory", pit="2", retest="4")
    result = assess_lift(project, "A", person="Inspector")
    record(project, "A", "released", "Engineer", "By the pits", second="Chief")
    (status,) = latest_lifts(project)
    assert status.state == "Released" and not status.out_of_date
    assert [(e.action, e.person) for e in status.entries[-3:]] == [
        ("retested", "Laboratory"),
        ("assessed", "Inspector"),
        ("released", "Engineer"),
    ]


def test_a_lift_assessed_to_laxer_limits_than_its_zones_is_not_released(make):
    project = make(target=2.2, A=track_frame([14, 14]))
    add_pits(project, ("1", 5, 1, 2.15), ("2", 15, 1, 2.15), ("3", 25, 3, 2.15))
    assert assess_lift(project, "A", Overrides(min_density=2.0)).verdict is Verdict.PASS
    with pytest.raises(InputError, match="other limits"):
        record(project, "A", "released", "Engineer")


def test_a_lift_whose_pits_are_all_loose_is_lowered(make):
    project = make(target=2.19, A=track_frame([14] * 10))
    assert assess_lift(project, "A").map_passes
    add_pits(project, *[(f"L{k}", 4 + 7 * k, 1, 2.191) for k in range(4)])
    result = assess_lift(project, "A")
    assert result.shares[Verdict.PASS] <= 2 and "looser than the model" in str(result.remarks[0])


def test_the_next_pit_goes_where_the_map_is_least_sure(make):
    result = assess_lift(make(A=track_frame([16] * 5 + [7] * 3 + [16] * 5)), "A")
    assert 10 < result.next_pits[0, 1] < 16
    assert np.hypot(*(result.next_pits[0] - result.next_pits[1])) > 10


def test_swapped_pits_are_named(make):
    project = make(A=track_frame(LANES).assign(x=lambda track: track["x"] + 500_000))
    add_pits(project, ("S", 1, 500_010, 2.2))
    with pytest.raises(InputError, match=r"Pit S .* swapped"):
        assess_lift(project, "A")


def test_a_boundary_takes_in_unrolled_ground_and_the_result_is_stored_as_it_is(make):
    project = make(A=track_frame([14]))
    set_boundary(project, "A", np.array([(0, 0), (30, 0), (30, 8), (0, 8.0)]))
    result, stored = assess_lift(project, "A"), view_lift(project).assessment
    assert list(result.shares) == [75, 0, 0, 25] and stored.patches == result.patches
    np.testing.assert_array_equal(stored.probability, result.probability)
    np.testing.assert_array_equal(assess_lift(project, "A").probability, result.probability)


def test_cancelling_stores_nothing(make):
    project = make()
    before = project.path.read_bytes()

    def cancel(step):
        if step.fraction > 0.9:
            raise CancelledError

    with pytest.raises(CancelledError):
        assess_lift(project, "A", progress=cancel)
    assert project.path.read_bytes() == before


def test_the_map_follows_a_growing_log(make, tmp_path):
    project, path = make(old=track_frame([2], hours=-9)), tmp_path / "live.csv"
    text = track_frame([14, 14]).to_csv(index=False)
    following, areas = Following((path,), "live"), []
    for end in (10, len(text) // 2, len(text), len(text)):
        path.write_text(text[:end])
        following = follow_logs(project, following)
        result = view_lift(project).assessment
        areas.append(result and round(result.cells.area * result.shares[Verdict.PASS] / 100))
    assert areas == [None, 60, 120, 120] and not view_lift(project).status.entries


def test_the_example_has_the_papers_statistics_and_a_skipped_lane(project):
    add_compaction_example(project)
    summary = {s.name: s for s in view_zone(project).review.summary}
    for name, expected in TABLE_2.items():
        s = summary[name]
        assert s.count == 106 and (s.mean, s.deviation, s.least, s.most) == pytest.approx(
            expected, rel=0.01
        )
    assert [(s.verdict.text, s.state) for s in latest_lifts(project)] == [
        ("Fail", "Assessed"),
        ("Pass", "Assessed"),
        ("Pass", "Released"),
    ]
    assert view_lift(project).assessment.patches[0].cause == Cause.NOT_ROLLED
