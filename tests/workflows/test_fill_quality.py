"""The fill's statistics, against figures worked out by hand."""

import statistics
from datetime import date

import numpy as np
import pandas as pd
import pytest

from dam_gui.compaction.acceptance.specification import LiftSetup
from dam_gui.compaction.quality.span import Span
from dam_gui.presentation import quality_tables as tables
from dam_gui.report.document import Heading, Listing
from dam_gui.report.fill_report import fill_document
from dam_gui.support.clock import days_of
from dam_gui.support.errors import InputError
from dam_gui.support.severity import Severity
from dam_gui.workflows.fill_quality import fill_quality, latest_day
from dam_gui.workflows.importing import import_frame
from dam_gui.workflows.lift_register import record
from dam_gui.workflows.lifts import Overrides, assess_lift, set_boundary, set_up_lift
from dam_gui.workflows.specifying import specify
from tools.simulated_rolling import boundary, driven

ALL = Span()


def day(month, number):
    return float(days_of(date(2024, month, number)))


def dig(project, lift, when, zone="core", east=0, more=None, **densities):
    places = {"x": east + 10.0 * np.arange(len(densities)), "y": 5.0}
    known = {"lift": lift, "zone": zone, "date": pd.Timestamp(f"2024-{when}")} | (more or {})
    frame = pd.DataFrame({"pit": [*densities], "dry_density": [*densities.values()], **places})
    import_frame(project, "pits", frame.assign(**{k: v for k, v in known.items() if v}), "pits")


def only(project, span=ALL):
    (zone,) = fill_quality(project, span).zones
    return zone


def said(project, span=ALL):
    return " ".join(tables.reservations(fill_quality(project, span)))


@pytest.fixture
def site(project):
    """One lift of 40 m by 10 m by 0.5 m, with one failed pit in four."""
    dig(project, "A", "05-30", more={"z": 100}, a=2.20, b=2.10, c=2.24, d=2.22)
    specify(project, "core", {"target": 2.18})
    set_boundary(project, "A", np.array([(0, 0), (40, 0), (40, 10), (0, 10.0)]))
    set_up_lift(project, "A", LiftSetup(stated={"thickness": 0.5}))
    return project


def test_each_zone_has_its_own_figures(project):
    rng = np.random.default_rng(0)
    values = {
        "core": rng.normal(1.8, 0.03, 20).round(3),
        "rock": rng.normal(2.2, 0.05, 12).round(3),
    }
    for (zone, own), limit in zip(values.items(), (1.78, 2.17), strict=True):
        dig(project, "L1", "05-02", zone, **{f"{zone}{k}": v for k, v in enumerate(own)})
        specify(project, zone, {"target": limit})
    for zone, limit in zip(fill_quality(project, ALL).zones, (1.78, 2.17), strict=True):
        own = values[zone.zone].tolist()
        mean, step = statistics.mean(own), pd.Series(own).diff().abs().mean()
        assert (zone.mean, zone.deviation) == pytest.approx((mean, statistics.stdev(own)))
        assert zone.pass_rate == pytest.approx(100 * sum(v >= limit for v in own) / len(own))
        found = zone.control.lower, zone.control.upper, zone.control.upper_range
        assert found == pytest.approx((mean - 2.66 * step, mean + 2.66 * step, 3.267 * step), 1e-4)


@pytest.mark.parametrize(
    "retest",
    [
        {"e": 2.3, "east": 14, "more": {"retest_of": "b"}},
        {"e": 2.3, "east": 11},
        {"b": 2.3, "east": 10},
    ],
    ids=["named", "beside", "under the same number"],
)
def test_a_retest_raises_only_the_pass_rate_and_only_once_accepted(site, retest):
    dig(site, "A", "05-30" if "b" in retest else "06-02", **retest)
    may = Span(day(5, 1), day(5, 30))
    for rerolled, rate in ((False, 75), (True, 100)):
        if rerolled:
            record(site, "A", "re-rolled", "Li")
        assess_lift(site, "A")
        zone = only(site, may)
        assert (zone.pass_rate, zone.first_time_rate, zone.sampled) == (rate, 75, 4)
        assert zone.mean == pytest.approx(2.19) and zone.volume == pytest.approx(200)
    with pytest.raises(InputError, match="No lift or test pit"):
        fill_quality(site, Span(day(6, 1)))
    assert latest_day(site) == day(5, 30)


def test_a_replaced_passing_result_cannot_raise_the_mean(site):
    dig(site, "A", "05-30", a=2.28)
    assert only(site).mean == pytest.approx(2.19)
    dig(site, "A", "05-30", east=20, c=2.20)
    assert only(site).mean == pytest.approx(2.18) and len(only(site).counted) == 4


def test_one_retest_between_two_failures_leaves_them_two(site):
    dig(site, "A", "05-30", east=14, e=2.1)
    dig(site, "A", "05-31", east=12, f=2.3)
    assert only(site).first_time_rate == 60


def test_an_unknown_volume_is_not_zero(site):
    dig(site, "B", "05-31", e=2.2, f=2.21, g=2.22)
    assert np.isnan(only(site).volume) and "Lifts (Not assessed): A, B." in said(site)
    for lift in "AB":
        assess_lift(site, lift)
    row = [c.text(0) for c in tables.volume_table(fill_quality(site, ALL)).columns]
    assert row == ["core", "2", "1", "1", "0", "0", "≥ 200", "1", "20.00", "50"]
    dig(site, "A", "05-31", east=35, h=2.2)
    assert np.isnan(only(site).volume) and "Lifts (Verdict out of date): A." in said(site)


def test_a_logged_lift_s_volume_lies_between_two_surfaces(project):
    specify(project, "", {"min_vibrating": 2})
    for k, lift in enumerate("AB"):
        import_frame(project, "roller", driven([2] * 4, z=100 + 0.4 * k, hours=24 * k), "", lift)
        import_frame(project, "boundary", boundary(30, 4), "", lift)
        assess_lift(project, lift)
    assert only(project).measured == {"B": pytest.approx(30 * 7.5 * 0.4, rel=0.03)}
    assert [lift.name for lift in only(project, Span(lowest=100.2)).lifts] == ["B"]
    assert tables.headline(fill_quality(project, ALL)).severity is not Severity.GOOD


def test_each_pit_is_held_to_its_own_lift_s_limits(site):
    dig(site, "B", "06-05", e=2.2, f=2.2, g=2.2)
    dig(site, "C", "06-07", h=2.2, i=2.2, j=2.2)
    assess_lift(site, "B")
    record(site, "B", "released", "Li")
    specify(site, "core", {"target": 2.21}, since=day(6, 1))
    assert [place.lowest.limit for place in only(site).counted] == [2.18] * 7 + [2.21] * 3
    assess_lift(site, "C", Overrides(min_density=2.0))
    assert only(site).pass_rate == 60 and "Lifts (Verdict out of date): C." in said(site)


def test_what_a_bound_cannot_place_is_counted(site):
    dig(site, "B", "05-31", e=2.0)
    dig(site, "", "05-31", east=500, f=2.0)
    assert len(only(site, Span(lowest=100, highest=100)).counted) == 4
    assert "not known: 2 pits; lifts B." in said(site, Span(lowest=100))
    assert only(site).pass_rate == 50


def test_fingerprints_name_what_was_corrected(site):
    assess_lift(site, "A")
    before = fill_quality(site, ALL).fingerprints()
    dig(site, "B", "06-05", e=2.2)
    assess_lift(site, "A")
    assert fill_quality(site, Span(until=day(5, 31))).fingerprints() == before
    dig(site, "A", "05-30", east=20, c=2.23)
    after = fill_quality(site, ALL).fingerprints()
    assert {name for name in before if before[name] != after[name]} == {"A", "c"}


def test_the_report_has_no_empty_table_or_section(site):
    def sections(span):
        document = fill_document("Dam", fill_quality(site, span))
        blocks = [*document.cover, *document.body]
        assert all(len(block.table) for block in blocks if isinstance(block, Listing))
        return [block.section for block in blocks if isinstance(block, Heading)]

    dig(site, "", "07-01", e=2.2)
    assert sections(ALL) == ["charts", "stack", "lifts", "pits"]
    assert sections(Span(day(7, 1))) == ["charts", "pits"]
