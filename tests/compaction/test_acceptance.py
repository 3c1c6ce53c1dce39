import numpy as np
import pandas as pd
import pytest

from dam_gui.compaction.acceptance.pit_acceptance import PitRecords, accept
from dam_gui.compaction.acceptance.specification import Reference, Specification
from dam_gui.support.errors import InputError
from tools.simulated_sites import as_pits


def blockers(densities, columns=None, retests=None, thickness=0.3, **rule):
    names = [f"P{i}" for i in range(len(densities))]
    pits = as_pits(pd.DataFrame({"pit": names, "dry_density": densities, **(columns or {})}))
    inside, specification = np.ones(len(pits), bool), Specification(target=2.0, **rule)
    return " ".join(
        map(
            str,
            accept(
                pits,
                inside,
                specification,
                1000,
                thickness,
                PitRecords(retests or {}, dict.fromkeys(names, 0)),
            ).blockers,
        )
    )


def test_nine_in_ten_must_pass_and_none_be_under_98_per_cent():
    assert blockers([2.0] * 9 + [1.97]) == ""
    assert blockers([2.0] * 8 + [1.97] * 2) == "8 of 10 pits pass, and 90 % must."
    assert blockers([2.0] * 19 + [1.95]) == "Pit P19 failed and has no retest."


def test_pits_are_required_by_count_area_and_volume():
    assert blockers([2.1] * 2) == "Too few pits: 2 of the 3 required."
    assert blockers([2.1] * 3, pit_area=300) == "Too few pits: 3 of the 4 required."
    assert blockers([2.1] * 3, pit_volume=50) == "Too few pits: 3 of the 6 required."
    assert "thickness is not known" in blockers([2.1] * 3, pit_volume=50, thickness=np.nan)


def test_a_retest_replaces_a_failed_pit_by_name_register_or_place():
    densities = [1.8, 2.1, 2.1, 2.1]
    assert blockers(densities, {"retest_of": ["", "", "", "P0"]}) == ""
    assert blockers(densities, retests={"P0": "P3"}) == ""
    place = {"x": [0, 20, 40, 1], "y": 0}
    assert blockers(densities, place | {"date": [1, 1, 1, 2]}) == ""
    assert "P0 failed" in blockers(densities, place | {"date": [2, 1, 1, 1]})
    assert "P3 failed" in blockers([1.8, 2.1, 2.1, 1.8], retests={"P0": "P3", "P3": "P0"})


def test_a_pit_outside_the_moisture_limits_fails():
    assert "P1 is outside the moisture" in blockers(
        [2.1] * 3, {"moisture": [8, 11, 8]}, max_moisture=10
    )


def test_limits_by_each_criterion():
    p5, references = (
        np.array([30, 40, 99, np.nan]),
        (Reference(30, 2.1, 1.7), Reference(50, 2.3, 1.9)),
    )
    degree = Specification("compaction", 98, references).limit(p5)
    np.testing.assert_allclose(degree, 0.98 * np.array([2.1, 2.2, 2.3, 2.3]))
    density = Specification("relative", 0.75, references).limit(p5)[1]
    assert 2.2 * (density - 1.8) / (density * (2.2 - 1.8)) == pytest.approx(0.75)
    assert Specification("porosity", 20, specific_gravity=2.7).limit(p5) == pytest.approx(2.16)


@pytest.mark.parametrize(
    "rule",
    [
        Specification(target=2180),
        Specification(target=np.nan),
        Specification("compaction", 0.98, (Reference(0, 2.2),)),
        Specification("compaction", 98),
        Specification("relative", 0.8, (Reference(0, 2.2),)),
        Specification(target=2, min_moisture=9, max_moisture=7),
    ],
)
def test_an_impossible_specification_is_refused(rule):
    with pytest.raises(InputError):
        rule.check()
