from dataclasses import replace
from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from dam_gui.project import records, register
from dam_gui.project.register import Event, Instrument
from dam_gui.project.reviewed import Channel
from dam_gui.support.errors import InputError
from dam_gui.workflows import data_review, undoing
from dam_gui.workflows.holdings import holdings
from dam_gui.workflows.importing import import_file, import_frame

P1 = Channel("readings", "P1")
TRUE = 0.05 * np.arange(200) + np.random.default_rng(0).normal(0, 0.1, 200)
FAULTY = TRUE + 8 * (np.arange(200) == 50) + 5 * (np.arange(200) >= 120)


@pytest.fixture
def faulty(project):
    dates = pd.date_range("2020-01-01", periods=200, freq="7D")
    import_frame(project, "readings", pd.DataFrame({"date": dates, "P1": FAULTY}), "made")
    return project


def values(project):
    with project.read() as db:
        return records.load_point(db, "P1")["value"].to_numpy()


@pytest.mark.parametrize("sign", [1, -1])
def test_nothing_changes_until_accepted_and_undo_brings_it_back(faulty, sign):
    data_review.save_instruments(faulty, [Instrument("P1", sign=sign)])
    proposals = data_review.open_findings(faulty)[P1]
    assert [proposal.fault for proposal in proposals] == ["spike", "offset"]
    np.testing.assert_array_equal(values(faulty), sign * FAULTY)
    data_review.decide(faulty, P1, proposals, accepted=True)
    np.testing.assert_allclose(values(faulty), sign * np.delete(TRUE, 50), atol=0.4)
    np.testing.assert_array_equal(data_review.load_record(faulty, P1).raw, FAULTY)
    assert data_review.open_findings(faulty)[P1] == []
    undoing.undo(faulty)
    np.testing.assert_array_equal(values(faulty), sign * FAULTY)


def test_a_rejection_keeps_the_readings_and_is_not_asked_again(faulty):
    proposals = data_review.open_findings(faulty)[P1]
    data_review.decide(faulty, P1, proposals, accepted=True)
    data_review.decide(faulty, P1, proposals, accepted=False)
    np.testing.assert_array_equal(values(faulty), FAULTY)
    assert data_review.open_findings(faulty)[P1] == []


def test_a_slip_put_right_in_the_next_file_counts_again(faulty):
    spike = data_review.open_findings(faulty)[P1][0]
    data_review.decide(faulty, P1, [spike], accepted=True)
    better = pd.DataFrame({"date": [np.datetime64(spike.first, "us")], "P1": TRUE[50]})
    import_frame(faulty, "readings", better, "next month")
    assert values(faulty)[50] == TRUE[50]
    assert [p.fault for p in data_review.load_record(faulty, P1).proposals] == ["offset"]


def test_an_earlier_edit_of_the_register_is_undone_alone(faulty):
    entry = Instrument("P1", zero_date=datetime(2020, 1, 10))
    data_review.save_instruments(faulty, [entry])
    data_review.save_instruments(faulty, [replace(entry, fill_height=80)])
    np.testing.assert_allclose(values(faulty), FAULTY - FAULTY[2], atol=1e-6)
    undoing.undo(faulty, 2)
    assert holdings(faulty).instruments == [Instrument("P1", fill_height=80)]
    with pytest.raises(InputError, match="above zero"):
        data_review.save_instruments(faulty, [replace(entry, fill_height=-1)])


def test_events_concern_one_point_or_all(faulty):
    quake, swap = (
        Event(datetime(2021, 5, 1), "earthquake"),
        Event(datetime(2020, 5, 1), "replacement", "P2"),
    )
    for edit in (data_review.add_events, data_review.remove_events, data_review.add_events):
        edit(faulty, [quake, swap])
        with faulty.read() as db:
            found = register.events(db), register.events(db, "P1")
        assert found == (([swap, quake], [quake]) if edit is data_review.add_events else ([], []))


def test_the_four_offsets_of_a_real_joint_meter_are_proposed(project, shared):
    import_file(project, "readings", shared / "raw" / "joint-D9J35.csv")
    (proposals,) = data_review.open_findings(project).values()
    offsets = [proposal for proposal in proposals if proposal.fault == "offset"]
    months = [str(np.datetime64(offset.first, "us"))[:7] for offset in offsets]
    assert months == ["1987-12", "1988-09", "1995-01", "1997-01"]
    assert [abs(offset.size) for offset in offsets] == pytest.approx([3.2] * 4, abs=0.2)


@pytest.mark.parametrize("kinds", [["readings"], ["readings", "environment"]])
def test_a_sound_record_is_hardly_queried(project, shared, kinds):
    for kind in kinds:
        import_file(project, kind, shared / "settlement" / "icold" / f"{kind}.csv")
    queried = total = 0
    for channel, proposals in data_review.open_findings(project).items():
        if channel.kind == "readings":
            stamps = data_review.load_record(project, channel).stamps
            total += len(stamps)
            queried += sum(((stamps >= p.first) & (stamps <= p.last)).sum() for p in proposals)
    assert queried <= 0.01 * total
