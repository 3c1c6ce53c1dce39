"""Lists the modules that torch loads for a gradient. Runs in the Python that gets frozen.

PyInstaller's own reading of torch takes minutes and keeps all of it, with sympy and networkx.
The self-test trains with the real code, so it fails if that ever needs more than this does.
"""

import json
import sys
from pathlib import Path

import numpy as np

before = set(sys.modules)

import torch  # noqa: E402

torch.set_num_threads(1)
weights = torch.tensor(np.ones((1, 2, 2)), requires_grad=True)
(gradient,) = torch.autograd.grad(torch.baddbmm(weights, weights, weights).tanh().sum(), weights)
with torch.no_grad():
    torch.split(gradient, [1, 1], dim=1)[0].numpy()

libraries = Path(torch.__file__).parents[1]
files, imports = [], []
for name in sorted(set(sys.modules) - before):
    if spec := vars(sys.modules[name]).get("__spec__"):
        if name.partition(".")[0] not in ("torch", "torchgen"):
            imports.append(name)
        elif spec.has_location:
            files.append(Path(spec.origin).relative_to(libraries).as_posix())
Path(sys.argv[1]).write_text(json.dumps({"files": files, "imports": imports}))
