"""Every command, start-up included, on one site."""

from pathlib import Path

from benchmarks.harness import Cost, command_cost
from benchmarks.sites import Size


def time_commands(folder: Path, size: Size) -> dict[str, Cost]:
    site, fresh, pdf = folder / "site.damproj", folder / "fresh.damproj", folder / "report.pdf"
    fresh.unlink(missing_ok=True)
    some = [f"--point=P-{number}" for number in range(max(size.points // 50, 1))]
    commands = {
        "start (--version)": ["--version"],
        "import readings": ["import", fresh, "readings", folder / "readings.csv"],
        "import pits": ["import", fresh, "pits", folder / "pits.csv"],
        "import roller": ["import", fresh, "roller", folder / "roller.csv"],
        "export readings": ["export", site, "readings"],
        "screen": ["screen", site],
        "forecast": ["forecast", site],
        "check": ["check", site],
        "monthly review": ["review", site, pdf],
        "an earlier month": ["review", site, pdf, "--month", "2020-06"],
        "statistics": ["statistics", site],
        "yearly compilation": ["report", site, "yearly", pdf],
        "rates": ["rates", site],
        "construction report": ["report", site, "construction", pdf],
        "settlement report": ["report", site, "settlement", pdf],
        "fit, one point in fifty": ["fit", site, *some],
        "calibrate": ["calibrate", site],
        "predict": ["predict", site, folder / "pits.csv"],
        "assess": ["assess", site, "last"],
        "lifts": ["lifts", site],
        "patches": ["patches", site, "last"],
        "propose a split": ["regroup", site, "split", "last"],
        "fill quality report": ["report", site, "fill", pdf],
        "lift report": ["report", site, "compaction", pdf, "--lift", "last"],
        "model report": ["report", site, "compaction", pdf],
    }
    return {name: command_cost(*arguments) for name, arguments in commands.items()}
