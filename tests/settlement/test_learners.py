import numpy as np
import pytest
import torch
from scipy.optimize import minimize_scalar
from sklearn.cross_decomposition import PLSRegression
from sklearn.svm import SVR

from dam_gui.settlement.models.hho_vmd_lstm_svr import tuning
from dam_gui.settlement.models.hho_vmd_lstm_svr.learners import blend_weight
from dam_gui.settlement.models.hho_vmd_lstm_svr.lstm_training import Candidate, train_lstms
from dam_gui.settlement.models.hho_vmd_lstm_svr.mining import mine, pls
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.support.progress import silent

RNG = np.random.default_rng(0)
WINDOWS = RNG.normal(size=(200, 8, 3))
TARGET = np.tanh(WINDOWS[:, -1, 0]) + WINDOWS[:, -2, 1] / 2


def as_torch(lstm):
    net = torch.nn.LSTM(3, len(lstm.head), len(lstm.layers), batch_first=True).double()
    head = torch.nn.Linear(len(lstm.head), 1).double()
    for number, layer in enumerate(lstm.layers):
        getattr(net, f"weight_ih_l{number}").data = torch.tensor(layer.inputs.T.copy())
        getattr(net, f"weight_hh_l{number}").data = torch.tensor(layer.recurrent.T.copy())
        getattr(net, f"bias_ih_l{number}").data = torch.tensor(layer.bias)
        getattr(net, f"bias_hh_l{number}").requires_grad_(False).zero_()
    head.weight.data = torch.tensor(lstm.head[None])
    head.bias.data.fill_(lstm.constant)
    return [*net.parameters(), *head.parameters()], lambda x: head(net(torch.tensor(x))[0][:, -1])[
        :, 0
    ]


def test_stacked_training_takes_the_steps_of_torchs_own_lstm_and_adam():
    settings = Settings(layers=2, epochs=12, batch=0, drop=1)
    start, end = (
        train_lstms(WINDOWS, TARGET, 200, [Candidate(9, 0.1), Candidate(5, rate)], settings, 0)[
            1
        ].lstm
        for rate in (0.0, 0.02)
    )
    weights, predict = as_torch(start)
    adam = torch.optim.Adam([w for w in weights if w.requires_grad], 0.02)
    for _ in range(12):
        adam.zero_grad()
        ((predict(WINDOWS) - torch.tensor(TARGET)) ** 2).mean().backward()
        adam.step()
    assert end.predict(WINDOWS) == pytest.approx(predict(WINDOWS).detach().numpy(), abs=1e-4)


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
    assert svr.predict(WINDOWS * 1.1) == pytest.approx(reference.predict(WINDOWS[:, -1] * 1.1))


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
