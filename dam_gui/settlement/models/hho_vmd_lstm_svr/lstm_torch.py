"""`lstm_gradient.squared_error` by torch, for wide nets. Only this module imports torch."""

import torch

from dam_gui.settlement.models.hho_vmd_lstm_svr.lstm_gradient import layer_shapes
from dam_gui.support.arrays import Singles

torch.set_num_threads(1)


def squared_error(
    weights: Singles, units: int, layers: int, windows: Singles, target: Singles, gradient: Singles
) -> float:
    flat = torch.tensor(weights, requires_grad=bool(len(gradient)))
    shapes = layer_shapes(windows.shape[2], units, layers)
    *blocks, head, constant = torch.split(flat, [*(a * b for a, b in shapes), units, 1])
    parameters = []
    for block, shape in zip(blocks, shapes, strict=True):
        inputs, recurrent, bias = torch.split(
            block.view(shape), [shape[1] - units - 1, units, 1], 1
        )
        parameters += [w.contiguous() for w in (inputs, recurrent, bias[:, 0], 0 * bias[:, 0])]
    start = [torch.zeros(layers, len(windows), units)] * 2
    states = torch.lstm(
        torch.tensor(windows), start, parameters, True, layers, 0, True, False, True
    )
    error = (states[0][:, -1] @ head + constant - torch.tensor(target)).square().mean()
    if len(gradient):
        gradient[:] = torch.autograd.grad(error, flat)[0].numpy()
    return error.item()
