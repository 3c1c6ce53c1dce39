"""Lists the modules that torch loads for a gradient. Runs in the Python that gets frozen.

PyInstaller's own reading of torch takes minutes and keeps all of it, with sympy and networkx.
The self-test trains with the real code, so it fails if that ever needs more than this does.
"""

import json
import sys
from pathlib import Path

import numpy as np

before, executed = set(sys.modules), set()
# Several of torch's modules put another object in their place, so sys.modules cannot name them.
sys.addaudithook(lambda event, code: event == "exec" and executed.add(code[0].co_filename))

import torch  # noqa: E402

torch.set_num_threads(1)
weights = torch.tensor(np.ones((1, 2, 2)), requires_grad=True)
(gradient,) = torch.autograd.grad(torch.baddbmm(weights, weights, weights).tanh().sum(), weights)
with torch.no_grad():
    torch.split(gradient, [1, 1], dim=1)[0].numpy()

libraries, own = Path(torch.__file__).parents[1], ("torch", "torchgen")
files = [
    path.relative_to(libraries).as_posix()
    for path in map(Path, {torch._C.__file__, *executed})
    if any(path.is_relative_to(libraries / name) for name in own)
]
imports = [
    name
    for name in set(sys.modules) - before
    if name.partition(".")[0] not in own and vars(sys.modules[name]).get("__spec__")
]
Path(sys.argv[1]).write_text(json.dumps({"files": sorted(files), "imports": sorted(imports)}))
