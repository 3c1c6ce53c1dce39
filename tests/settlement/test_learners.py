import json
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from sklearn.cross_decomposition import PLSRegression
from sklearn.svm import SVR

from dam_gui.settlement.models.hho_vmd_lstm_svr import tuning
from dam_gui.settlement.models.hho_vmd_lstm_svr.learners import blend_weight
from dam_gui.settlement.models.hho_vmd_lstm_svr.lstm_training import Candidate, Race, train_lstm
from dam_gui.settlement.models.hho_vmd_lstm_svr.mining import mine, pls
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.settlement.models.hho_vmd_lstm_svr.svr_training import SvrProblem
from dam_gui.support.progress import silent

RNG = np.random.default_rng(0)
WINDOWS = RNG.normal(size=(200, 8, 3))
TARGET = np.tanh(WINDOWS[:, -1, 0]) + WINDOWS[:, -2, 1] / 2
BY_TORCH = Path(__file__).with_name("torch_lstm.json")
"""Written by `python -m benchmarks.torch_lstm`."""
NETS = [(2, 1, 0), (9, 3, 64), (5, 2, 149), (64, 2, 64)]


def lstm_task(units, layers, batch):
    settings = Settings(layers=layers, epochs=6, batch=batch, stop_early=False)
    return WINDOWS, TARGET, 150, Candidate(units, 0.02), settings, 3


@pytest.mark.parametrize("net", NETS, ids=str)
def test_training_takes_the_steps_of_torchs_own_lstm_and_adam(net):
    ours, theirs = train_lstm(*lstm_task(*net)), json.loads(BY_TORCH.read_text())[str(net)]
    assert ours.losses.held_out == pytest.approx(theirs["held_out"], rel=1e-3)
    assert ours.lstm.predict(WINDOWS) == pytest.approx(theirs["predicted"], abs=1e-3)


def test_a_poor_net_is_dropped_early_and_a_good_one_runs_on_until_it_stalls():
    race, settings = Race(), Settings(epochs=1000)
    good, poor = (
        train_lstm(WINDOWS, TARGET + 0.3 * WINDOWS[::-1, 0, 2], 140, c, settings, 0, race)
        for c in (Candidate(6, 0.03), Candidate(6, 0.0001))
    )
    assert len(poor.losses.epochs) == 10 and 100 < len(good.losses.epochs) < 1000
    assert good.error == good.losses.held_out.min() < 0.3 * poor.error


def test_the_final_net_repeats_the_chosen_ones_epochs_and_rates():
    task = WINDOWS, TARGET, 140, Candidate(4, 0.1), Settings(epochs=300), 0
    chosen = train_lstm(*task)
    assert train_lstm(*task, like=chosen).lstm.head == pytest.approx(chosen.lstm.head)


@pytest.mark.parametrize(("c", "gamma"), [(0.01, 0.01), (0.2, 0.8), (3, 0.05), (100, 3)])
@pytest.mark.parametrize("x", [WINDOWS[:, -1], WINDOWS[:, -1, :1].round()], ids=["apart", "alike"])
def test_the_svr_is_scikit_learns(x, c, gamma):
    svr, error = SvrProblem(x, TARGET, 140).fit(c, gamma)
    theirs = SVR(C=c, gamma=gamma).fit(x[:140], TARGET[:140]).predict(x[140:])
    assert svr.predict(x[140:, None]) == pytest.approx(theirs, abs=0.01)
    assert error == pytest.approx(np.mean((theirs - TARGET[140:]) ** 2), rel=0.01)


def test_an_svr_of_a_flat_target_is_flat():
    svr, error = SvrProblem(WINDOWS[:, -1], np.zeros(200), 140).fit(1, 1)
    assert error == 0 and not svr.predict(WINDOWS).any()


def test_the_tuned_lstm_learns_what_lies_in_earlier_steps():
    examples = tuning.TrainingSet(WINDOWS, TARGET, Settings(), 0)
    first = tuning.first_lstm(examples, silent)
    tuned = tuning.tune_lstm(examples, first, silent)
    assert tuned.error == pytest.approx(examples.error(tuned.lstm), rel=1e-3)
    assert tuned.error <= first.error < 0.15 * TARGET.var()


def test_the_stored_svr_predicts_as_scikit_learn_does():
    examples = tuning.TrainingSet(WINDOWS, TARGET, Settings(), 0)
    svr = tuning.final_svr(examples, tuning.tune_svr(examples, tuning.first_svr(examples), silent))
    reference = SVR(C=svr.c, gamma=svr.gamma).fit(WINDOWS[:, -1], TARGET)
    assert (svr.c, svr.gamma) != (0.2, 0.8)
    assert svr.predict(WINDOWS * 1.1) == pytest.approx(
        reference.predict(WINDOWS[:, -1] * 1.1), abs=0.01
    )


def test_the_blend_minimises_equation_19():
    first, second = TARGET + RNG.normal(size=(2, 200)) * [[0.3], [0.6]]

    def cost(xi):
        return ((xi * first + (1 - xi) * second - TARGET) ** 2).sum() + 20 * (xi**2 + (1 - xi) ** 2)

    assert blend_weight(first, second, TARGET, 20) == pytest.approx(minimize_scalar(cost).x)


def test_pls_equals_scikit_learns():
    x = RNG.normal(size=(80, 6)) @ RNG.normal(size=(6, 6))
    x, y = x - x.mean(axis=0), x[:, 0] - 2 * x[:, 3] + RNG.normal(size=80)
    reference = PLSRegression(3, scale=False).fit(x, y)
    assert pls(x.T @ x, x.T @ y)[0] == pytest.approx(reference.coef_[0])


def test_mining_keeps_the_factors_that_matter_and_no_more():
    x = RNG.normal(size=(400, 10))
    mined = mine(x, 3 * x[:, 7] - 2 * x[:, 1] + x[:, 4] + 0.3 * RNG.normal(size=400))
    assert list(mined.chosen) == [7, 1, 4]
