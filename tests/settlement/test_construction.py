"""The trade's own figures, against answers worked by hand."""

from dataclasses import replace

import numpy as np
import pytest

from dam_gui.settlement.construction.cells import Cell, monthly_rates, sections_by_chainage
from dam_gui.settlement.construction.contours import settlement_field
from dam_gui.settlement.construction.final import hand_methods
from dam_gui.settlement.construction.modulus import moduli
from dam_gui.settlement.construction.slab import Criteria, Finding, Rest, check_slab
from dam_gui.settlement.records.gauge_house import with_gauge_house
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.record import Record, Siting
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.records.stages import EnteredStages, Stage, find_stages
from dam_gui.support.severity import Severity

DAYS = np.arange(1000.0, 1301, 10)
WOBBLE = 0.2 * (-1) ** np.arange(len(DAYS))
RESTED = Rest(1100, 1300)


def line(*corners):
    days, values = np.transpose(corners)
    every = np.arange(days[0], days[-1] + 1, 10)
    return Series(every, np.interp(every, days, values))


def cell(values, days=DAYS, offset=0.0, fill=None, **more):
    loads = Environment({"fill": fill} if fill else {})
    record = Record(Series(days, values), loads, siting=Siting(offset, 150 - abs(offset) / 1.5))
    usual = Cell("A", record, loads, "", 60, 60, np.nan, None, None)
    return replace(usual, **more)


def creeping(rate):
    return rate * (DAYS - 1000) / 30 + WOBBLE


def test_stages_are_found_from_the_loads():
    fill = line((1000, 0), (1200, 40), (1300, 40), (1500, 100), (2400, 100))
    level = line((1000, 5), (1800, 5), (2000, 95), (2400, 95))
    found = [(s.kind, s.first, s.last) for s in find_stages(fill, level)]
    assert [kind for kind, *_ in found] == [
        "filling",
        "pause",
        "filling",
        "rest",
        "impoundment",
        "operation",
    ]
    assert [first for _, first, _ in found] == pytest.approx(
        [1000, 1200, 1300, 1500, 1800, 2000], abs=10
    )
    assert find_stages(fill.until(1700), Series.of(), crest=130)[-1] == Stage("pause", 1500)


def test_fill_placed_after_the_stages_were_entered_ends_their_rest():
    entered = EnteredStages((Stage("rest", 1190),), 1250)
    found = find_stages(line((1000, 0), (1200, 40), (1300, 40), (1400, 70)), Series.of())
    assert entered.over(found, 1400) == [Stage("rest", 1190, 1300), Stage("filling", 1300)]


def test_a_newly_filled_reservoir_is_never_drained_by_a_typical_year():
    level = Environment({"level": line((1000, 5), (1800, 5), (2000, 95), (2030, 95))})
    assert level.loads(2030, 3000).values["level"][-970:] == pytest.approx(95)


def test_monthly_rates_are_not_measured_across_a_gap_or_a_new_datum():
    read = Series(DAYS, (DAYS - 1000) ** 2 / 1000)
    assert monthly_rates(read, np.empty(0)) == pytest.approx([13.5, 15.3, 17.1])
    assert list(np.isnan(monthly_rates(read, np.array([1255.0])))) == [False, True, False]
    assert np.isnan(monthly_rates(read[(DAYS < 1230) | (DAYS > 1280)], np.empty(0))).all()


@pytest.mark.parametrize(
    ("given", "rest", "finding"),
    [
        (cell(creeping(4)), RESTED, Finding.MET),
        (cell(creeping(6)), RESTED, Finding.TOO_FAST),
        (cell(creeping(-6)), RESTED, Finding.TOO_FAST),
        (cell(creeping(9).clip(max=83)), RESTED, Finding.UNCONFIRMED),
        (cell(creeping(1)), Rest(1220, 1300), Finding.TOO_SOON),
        (cell(creeping(1)), Rest(1100, 1150), Finding.TOO_SOON),
        (cell(creeping(1)), None, Finding.NO_FILL),
        (cell(creeping(1)[:-5], DAYS[:-5]), RESTED, Finding.UNREAD),
        (cell(creeping(1)[-4:], DAYS[-4:]), RESTED, Finding.NO_RATE),
        (cell(creeping(1) + 80 * (DAYS == 1300)), RESTED, Finding.JUMPED),
        (cell(creeping(1), in_alarm=True), RESTED, Finding.IN_ALARM),
        (
            cell(np.where(DAYS < 1230, creeping(15) + 4 * WOBBLE, 110 + WOBBLE / 4)),
            RESTED,
            Finding.STUCK,
        ),
        (cell(creeping(8)[:-3], np.r_[DAYS[:-4], 1300]), RESTED, Finding.NO_RATE),
        (cell(creeping(20).clip(max=90)), RESTED, Finding.STUCK),
        (cell(creeping(1), house=line((1000, 0), (1200, 9))), RESTED, Finding.HOUSE_UNREAD),
    ],
)
def test_one_cell_that_falls_short_holds_up_the_slab(given, rest, finding):
    found = check_slab([given, cell(creeping(2), name="B")], rest, Criteria(), 1300)
    assert found.checks[0].finding is finding
    assert (found.severity is Severity.GOOD) == (finding is Finding.MET)


def test_with_every_cell_left_out_nothing_is_met():
    assert (
        check_slab([cell(creeping(1))], RESTED, Criteria(left_out=("A",)), 1300).severity
        is Severity.WATCH
    )


def test_each_hand_method_finds_the_end_of_its_own_law_and_none_that_of_a_line():
    time = np.arange(0, 321.0, 10)
    assert hand_methods(Series(time, 500 + 80 * time / (90 + time)))[0] == pytest.approx(580)
    assert hand_methods(Series(time, 500 - 80 * np.expm1(-time / 120)))[1:] == pytest.approx(
        (580, 580)
    )
    assert np.isnan(
        [hand_methods(Series(time, values)) for values in (time, time**2, 0 * time)]
    ).all()


def test_the_modulus_takes_the_cover_under_the_slope_and_leaves_out_the_foundation():
    fill = line((1000, 60), (1300, 150))
    ground = cell(line((1000, 0), (1300, 100)).values, fill=fill, beneath=0, elevation=0)
    sloped = cell(line((1000, 0), (1300, 730)).values, offset=60.0, fill=fill)
    assert moduli([sloped, ground], 21, 1300)[0].megapascals == pytest.approx(21 * 50 * 60 / 630)


def test_contours_follow_the_cells_and_stop_at_them():
    places = (-50, 20), (50, 20), (0, 100)
    cells = [cell(0 * DAYS + x + 2 * z, offset=x, elevation=z) for x, z in places]
    grid = settlement_field(cells, None, 1200).grid
    assert grid[len(grid) // 2, grid.shape[1] // 2] == pytest.approx(120, abs=1)
    assert np.isnan(grid[-1, 0])


def test_a_gauge_house_adds_its_settlement_and_no_later_survey_changes_a_reading():
    own, house = Series(DAYS, 0 * DAYS), Series(np.arange(940.0, 1400, 30), 3.0 * np.arange(16))
    assert with_gauge_house(own, house).values == pytest.approx((DAYS - 1000) / 10)
    assert with_gauge_house(own, house.until(1200)).until(1200).values == pytest.approx(
        np.arange(21)
    )


def test_chainages_that_lie_together_are_one_section():
    assert sections_by_chainage(np.array([245, 1020, 244.5, np.nan, 246])) == [
        "0+245",
        "1+020",
        "0+245",
        "",
        "0+245",
    ]


def test_a_new_highest_level_after_years_does_not_make_a_dam_young_again():
    level = line((1000, 5), (1300, 90), (4000, 90), (4100, 94), (4200, 90))
    assert not Record(level, Environment({"level": level})).staged().young
