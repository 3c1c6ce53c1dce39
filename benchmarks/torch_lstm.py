"""The plain way to train an LSTM, which ours is tested and timed against.

`python -m benchmarks.torch_lstm` records torch's results for the tests, which so need no torch.
"""

import json

import numpy as np
import torch

from dam_gui.settlement.models.hho_vmd_lstm_svr.lstm_training import first_weights
from tests.settlement.test_learners import BY_TORCH, NETS, lstm_task


def train_by_torch(windows, target, split, candidate, settings, seed, epochs, dropped):
    """From our first weights, through our batches: each epoch's held-out error, and a predictor."""
    units, factors = candidate.units, windows.shape[2]
    net = torch.nn.LSTM(factors, units, settings.layers, batch_first=True)
    head = torch.nn.Linear(units, 1)
    left = torch.tensor(first_weights(factors, units, settings.layers, seed))
    for inputs, recurrent, bias, second_bias in net.all_weights:
        width = inputs.shape[1] + units + 1
        block, left = left[: 4 * units * width].view(-1, width), left[4 * units * width :]
        inputs.data, recurrent.data, bias.data = (
            part.contiguous()
            for part in (block[:, : -units - 1], block[:, -units - 1 : -1], block[:, -1])
        )
        second_bias.requires_grad_(False).zero_()
    head.weight.data, head.bias.data = left[None, :-1].clone(), left[-1:].clone()
    x, y = (torch.tensor(values, dtype=torch.float32) for values in (windows, target))

    def predict(rows):
        return head(net(x[rows])[0][:, -1])[:, 0]

    adam = torch.optim.Adam([w for w in (*net.parameters(), *head.parameters()) if w.requires_grad])
    draws, held = np.random.default_rng(seed), []
    for epoch in range(1, epochs + 1):
        adam.param_groups[0]["lr"] = candidate.rate * (settings.drop if epoch > dropped else 1)
        for rows in torch.tensor(draws.permutation(split)).split(settings.batch or split):
            adam.zero_grad()
            torch.nn.functional.mse_loss(predict(rows), y[rows]).backward()
            adam.step()
        with torch.no_grad():
            rest = slice(split, None)
            held.append(
                float((predict(rest) - y[rest]).square().mean()) if split < len(y) else np.nan
            )
    return held, predict


if __name__ == "__main__":
    results = {"torch": torch.__version__}
    for net in NETS:
        held, predict = train_by_torch(*lstm_task(*net), epochs=6, dropped=4)
        predicted = [round(value, 6) for value in predict(slice(None)).tolist()]
        results[str(net)] = {"held_out": held, "predicted": predicted}
    BY_TORCH.write_text(json.dumps(results) + "\n")
