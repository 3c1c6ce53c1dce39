"""What the commands print of a sample project: the same in every later version."""

import hashlib
import io
from contextlib import redirect_stdout
from pathlib import Path

from dam_gui.cli import main

FOLDER = Path(__file__).parent
SAMPLES = sorted(path.stem for path in FOLDER.glob("*.damproj"))
"""Each is named for its format, whose own program wrote it and its JSON file."""
KINDS = ("readings", "environment", "pits", "sieves", "roller", "weather", "boundary")
COMMANDS = [
    *(f"export {kind}" for kind in (*KINDS, "instruments", "events")),
    "export readings --raw",
    "history",
    "limits",
    "alarms",
    "lifts",
    "screen",
    "forecast --model all",
    "forecast --scenario down --point P1",
    "check",
    "predict INPUTS --model all",
    "assess A",
]
STORED = COMMANDS[: COMMANDS.index("screen")]
"""Those that compute nothing, and so print the same to the byte on every PC."""
_INPUTS = "p5,moisture,passes,humidity,temperature,thickness\n42,8.5,10,55,15,0.3\n39,8.9,7,,,\n"
_ROWS_KEPT = 12


def printed(project: Path) -> dict[str, dict]:
    """For each command: how many rows, their hash, and an even sample under their header."""
    inputs = project.with_name("inputs.csv")
    inputs.write_text(_INPUTS)
    found = {}
    for command in COMMANDS:
        name, *rest = (str(inputs) if word == "INPUTS" else word for word in command.split())
        with redirect_stdout(io.StringIO()) as out:
            assert main([name, str(project), *rest]) == 0
        header, *rows = out.getvalue().splitlines()
        found[command] = {
            "rows": len(rows),
            "sha256": hashlib.sha256(out.getvalue().encode()).hexdigest(),
            "sample": [header, *rows[:: len(rows) // _ROWS_KEPT + 1]],
        }
    return found
