import subprocess
import sys


def test_the_command_line_starts_without_the_numeric_libraries():
    code = "import sys, dam_gui.cli; print({'numpy', 'pandas', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
