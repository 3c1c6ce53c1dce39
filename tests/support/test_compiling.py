import os
import shutil
import subprocess
import sys

import pytest

# A bundle's first and later starts, from either program, as far as numba can tell.
START = """
import sys
sys.frozen, sys.executable = True, sys.argv[1]
from dam_gui.support import compiling
compiling._build = lambda: sys.argv[2]
from loops import outer
print(outer(1), "cached" if outer.stats.cache_hits else "compiled")
"""
OUTER = "from helper import *\n@compiled\ndef outer(x):\n    return inner(x)\n"
INNER = (
    "from dam_gui.support.compiling import compiled\n@compiled\ndef inner(x):\n    return x + {}\n"
)


@pytest.mark.skipif(sys.platform != "linux", reason="moves the cache with XDG_CACHE_HOME")
def test_a_bundles_machine_code_is_shared_by_its_programs_until_an_upgrade(tmp_path):
    def start(program, build):
        variables = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", START, shutil.which(program), build]
        return subprocess.check_output(command, cwd=tmp_path, env=variables, text=True).strip()

    (tmp_path / "loops.py").write_text(OUTER)
    (tmp_path / "helper.py").write_text(INNER.format(1))
    assert [start("sh", "one"), start("ls", "one")] == ["2 compiled", "2 cached"]
    (tmp_path / "helper.py").write_text(INNER.format(5))
    assert start("sh", "two") == "6 compiled"
    assert not (tmp_path / "__pycache__").exists()


DAMAGE = {
    "zeros": lambda content: bytes(len(content)),
    "cut short": lambda content: content[: len(content) // 2],
    "zeros in the machine code": lambda content: content[:300] + bytes(900) + content[1200:],
}


def test_damaged_machine_code_is_compiled_again_and_then_cached(tmp_path):
    cases = [(suffix, damage) for suffix in ("nbi", "nbc") for damage in DAMAGE.values()]
    names = [f"loop{number}" for number in range(len(cases))]
    source = ["from dam_gui.support.compiling import compiled"]
    for name in names:
        source += ["@compiled", f"def {name}(x): return x + 1"]
        source += [f"print({name}(1), 'cached' if {name}.stats.cache_hits else 'compiled')"]
    (script := tmp_path / "loops.py").write_text("\n".join(source))

    def start():
        variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        printed = subprocess.check_output([sys.executable, script], env=variables, text=True)
        return set(printed.splitlines())

    start()
    for name, (suffix, damage) in zip(names, cases, strict=True):
        (file,) = tmp_path.rglob(f"*{name}*.{suffix}")
        file.write_bytes(damage(file.read_bytes()))
    assert [start(), start()] == [{"2 compiled"}, {"2 cached"}]


TRAINING = """
import numpy as np
from dam_gui.settlement.models.hho_vmd_lstm_svr.lstm_training import Candidate, train_lstm
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
windows = np.random.default_rng(0).normal(size=(200, 8, 3))
for units in (5, 19):
    task = windows, windows[:, -1, 0] ** 2, 150, Candidate(units, 0.02), Settings(epochs=9), 0
    print(train_lstm(*task).lstm.predict(windows).tolist())
"""


def test_the_run_that_compiles_trains_the_very_net_that_later_runs_do(tmp_path):
    variables, command = (
        os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
        [sys.executable, "-c", TRAINING],
    )
    assert len({subprocess.check_output(command, env=variables) for _ in range(2)}) == 1
