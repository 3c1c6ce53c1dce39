import subprocess
import sys


def test_the_command_line_starts_without_the_numeric_libraries():
    code = "import sys, dam_gui.cli; print({'numpy', 'pandas', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_importing_and_exporting_readings_load_no_model(tmp_path):
    (tmp_path / "r.csv").write_text("date,P\n2024-01-01,1\n2024-01-08,2\n")
    code = """
import sys
from dam_gui.cli import main
codes = main("import a.damproj readings r.csv".split()), main("export a.damproj readings".split())
print(codes, {"numba", "scipy"} & set(sys.modules))
"""
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert printed.splitlines()[-1] == "(0, 0) set()"
