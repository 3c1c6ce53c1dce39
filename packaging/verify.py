"""Installs and runs a built setup file or bundle, as a new PC would, and keeps what it shows.

xvfb-run -a -s "-screen 0 1366x768x24" python packaging/verify.py dist/FILE
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from steps import ROOT, digest, remove, require, run, timed
from wine import Wine

FOLDER = "大坝 工作台"
_PAGE_SECONDS, _MOST_SETUP_BYTES = 5, 200e6
_NO_SYSTEM_FONTS = "<fontconfig><cachedir>{}</cachedir></fontconfig>"
# Hides the fonts, the Python that built it and the build itself.
_ISOLATE = """
for folder in /usr/share/fonts /usr/lib/python3* "$PYTHON_HOME" "$BUILD"; do
    case $folder in /usr | /) continue ;; esac
    if [ -d "$folder" ]; then mount -t tmpfs none "$folder"; fi
done
PATH=/nowhere exec "$@"
"""


def expect(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"NOT TRUE: {claim}")
    print(f"ok: {claim}", flush=True)


class Installed:
    """A copy of the program, and the way to start it."""

    def __init__(self, trial: Path, folder: Path, cache: Path) -> None:
        self.trial, self.folder, self.cache = trial, folder, cache
        self.example = trial / "示例 工程.damproj"

    def cli(self, *arguments: str | Path, chinese: bool = False) -> int:
        raise NotImplementedError

    def gui(self, chinese: bool) -> subprocess.Popen[bytes]:
        raise NotImplementedError

    def machine_code(self) -> dict[Path, int]:
        return {file: file.stat().st_mtime_ns for file in self.cache.rglob("*.nb[ci]")}

    def exercise(self) -> None:
        with timed("The first self-test"):
            expect(self.cli("self-test", "--keep", self.trial / "en") == 0, "the self-test passes")
        expect(self.cli("example", self.example) == 0, "the example is made")
        expect(self.cli("fit", self.example, "--point", "ES2-2") == 0, "one of its points trains")
        compiled = self.machine_code()
        with timed("The second self-test"):
            code = self.cli("self-test", "--keep", self.trial / "zh", chinese=True)
        expect(code == 0, "the self-test passes on a Chinese system")
        expect(compiled and compiled == self.machine_code(), "numba compiled nothing again")
        for language in ("en", "zh"):
            with self.window(language == "zh") as window:
                self.tour(window, language)
        expect(compiled.items() <= self.machine_code().items(), "the window reused that code")
        expect(not list(self.trial.rglob("errors.log")), "no error was logged")

    @contextmanager
    def window(self, chinese: bool = False) -> Iterator[str]:
        process = self.gui(chinese)
        try:
            search = ["xdotool", "search", "--sync", "--onlyvisible", "--name", ". Dam Workbench$"]
            window = subprocess.check_output(search, text=True, timeout=60).split()[0]
            yield window
            _press(window, "ctrl+q" if isinstance(self, Bundle) else "alt+F4")
            expect(process.wait(60) == 0, "the window opened on the example, and closed cleanly")
        finally:
            process.kill()

    def tour(self, window: str, language: str) -> None:
        time.sleep(_PAGE_SECONDS)  # the first page loads the numeric libraries
        for keys in ("ctrl+1", "ctrl+2", "ctrl+3", "ctrl+4", "ctrl+5", "ctrl+6", "F1"):
            _press(window, keys)
            time.sleep(_PAGE_SECONDS)
            run("import", "-window", "root", self.trial / f"{language}-{keys}.png")
        _press(window, "Escape")


def _press(window: str, keys: str) -> None:
    run("xdotool", "windowfocus", "--sync", window, "sleep", "0.5", "key", keys)


class Bundle(Installed):
    def __init__(self, trial: Path, work: Path) -> None:
        super().__init__(trial, trial / FOLDER / "dam-workbench", trial / "home" / ".cache")
        self._variables = {
            "HOME": str(trial / "home"),
            "PATH": os.environ["PATH"],
            "PYTHON_HOME": sys.base_prefix,
            "BUILD": str(work / "linux"),
            **{name: os.environ.get(name, "") for name in ("DISPLAY", "XAUTHORITY")},
        }

    def _start(self, chinese: bool, *command: str | Path) -> subprocess.Popen[bytes]:
        unshare = ("unshare", "--map-root-user", "--net", "--mount", "sh", "-ec", _ISOLATE, "sh")
        language = {"LANG": "C.UTF-8", "LANGUAGE": "zh_CN" if chinese else "en"}
        return subprocess.Popen([*unshare, *command], env=self._variables | language, cwd="/")

    def cli(self, *arguments: str | Path, chinese: bool = False) -> int:
        return self._start(chinese, self.folder / "dam-cli", *arguments).wait()

    def gui(self, chinese: bool) -> subprocess.Popen[bytes]:
        return self._start(chinese, self.folder / "dam-gui", self.example)

    def verify(self, archive: Path) -> None:
        require("unshare", "desktop-file-validate")
        self.folder.parent.mkdir()
        run("tar", "--extract", "--file", archive, "--directory", self.folder.parent)
        run(self.folder / "desktop-entry.sh", env=self._variables)
        (entry,) = self.trial.glob("home/.local/share/applications/*.desktop")
        run("desktop-file-validate", entry)
        expect(str(self.folder / "dam-gui") in entry.read_text(), "the desktop entry is valid")
        self.exercise()


class Setup(Installed):
    def __init__(self, trial: Path, work: Path) -> None:
        # Wine would otherwise lend the program this system's fonts.
        (fonts := trial / "fonts.conf").write_text(_NO_SYSTEM_FONTS.format(trial))
        run("localedef", "-i", "zh_CN", "-f", "UTF-8", trial / "zh_CN.UTF-8")
        self.wine = Wine(trial / "prefix", {"FONTCONFIG_FILE": str(fonts), "LOCPATH": str(trial)})
        self.wine.create(work / "windows")
        self.drive = self.wine.prefix / "drive_c"
        # With Z: gone, no file of the build has a drive letter. D: holds the trial's own.
        (self.wine.prefix / "dosdevices" / "z:").unlink()
        (self.wine.prefix / "dosdevices" / "d:").symlink_to(trial)
        (self.user,) = (p for p in self.drive.glob("users/*") if p.name != "Public")
        cache = self.user / "AppData" / "Local" / "Dam Workbench" / "Cache"
        super().__init__(trial, self.drive / FOLDER / "Dam Workbench", cache)
        self._target = f"C:\\{FOLDER}\\Dam Workbench"
        self.earlier: Path | None = None
        os.chdir(self.drive)

    def _speak(self, chinese: bool) -> None:
        self.wine.wait()
        self.wine.variables["LC_ALL"] = "zh_CN.UTF-8" if chinese else "C.UTF-8"

    def _name(self, part: str | Path) -> str:
        return f"D:\\{part.relative_to(self.trial)}" if isinstance(part, Path) else part

    def cli(self, *arguments: str | Path, chinese: bool = False) -> int:
        self._speak(chinese)
        return self.wine.call(f"{self._target}\\dam-cli.exe", *map(self._name, arguments))

    def gui(self, chinese: bool) -> subprocess.Popen[bytes]:
        """As a double click does. With no fonts, the console of `start` divides by zero."""
        self._speak(chinese)
        start = ["wine", "start", "/wait", self._name(self.example)]
        return subprocess.Popen(start, env=self.wine.environment)

    def _install(self) -> int:
        # NSIS wants /D without quotes, which Wine would add around a single argument.
        return self.wine.call("D:\\setup.exe", "/S", *f"/D={self._target}".split())

    def _registered(self, hive: str) -> bool:
        self.wine.wait()
        return "DamWorkbench" in (self.wine.prefix / hive).read_text()

    def install_earlier(self, setup: Path) -> None:
        """Leaves that release installed, and a project that it has trained and assessed."""
        shutil.copy(setup, self.trial / "setup.exe")
        expect(self._install() == 0, "the earlier release installs")
        self.earlier = self.trial / "earlier" / "self-test.damproj"
        expect(self.cli("self-test", "--keep", self.earlier.parent) == 0, "and makes a project")
        self._stored = self._exports()

    def _exports(self) -> list[bytes]:
        command = ("wine", f"{self._target}\\dam-cli.exe", "export", self._name(self.earlier))
        streams = {"stdin": subprocess.DEVNULL, "capture_output": True, "check": True}
        return [
            subprocess.run([*command, kind], env=self.wine.environment, **streams).stdout
            for kind in ("readings", "environment", "pits", "roller")
        ]

    def _open_earlier(self) -> None:
        expect(self._exports() == self._stored, "the earlier release's project opens whole")
        for command in ("forecast", "check", "lifts"):
            expect(self.cli(command, self.earlier) == 0, f"`{command}` runs on it")
        written = self.cli("report", self.earlier, "settlement", self.trial / "earlier.docx")
        expect(written == 0, "and so does its report")

    def verify(self, setup: Path) -> None:
        shutil.copy(setup, self.trial / "setup.exe")
        with timed("Installing"):
            expect(self._install() == 0 and (self.folder / "dam-gui.exe").exists(), "it installs")
        expect(len(list(self.user.rglob("Dam Workbench*.lnk"))) == 2, "the Start menu has it")
        expect(self._registered("user.reg") and not self._registered("system.reg"), "for one user")
        self._merge_file_types()
        self.exercise()
        if self.earlier:
            self._open_earlier()
        self._upgrade_and_remove()
        expect(setup.stat().st_size < _MOST_SETUP_BYTES, "the setup file is under 200 MB")

    def _merge_file_types(self) -> None:
        """Windows adds the user's file types to the system's; Wine reads only the system's."""
        for key in (".damproj", "DamWorkbench.Project"):
            self.wine.run(
                "reg", "copy", f"HKCU\\Software\\Classes\\{key}", f"HKCR\\{key}", "/s", "/f"
            )

    def _upgrade_and_remove(self) -> None:
        with self.window():
            expect(self._install() == 2, "an upgrade is refused while the program runs")
        projects = [folder / "mine.damproj" for folder in (self.folder, self.folder / "_internal")]
        for project in projects:
            shutil.copy(self.example, project)
        (damaged := self.folder / "_internal" / "python314.dll").write_bytes(b"")
        expect(self._install() == 0 and damaged.stat().st_size, "it upgrades in place")
        expect(not self.machine_code(), "the old machine code is gone")
        expect(self.cli("lifts", self.example) == 0, "the upgraded program runs")
        self.wine.run(f"{self._target}\\uninstall-dam-workbench.exe", "/S")
        expect(not self._registered("user.reg"), "uninstalling clears the registry")
        expect(not list(self.user.rglob("Dam Workbench*.lnk")), "and the Start menu")
        left = {file for file in self.folder.rglob("*") if file.is_file()}
        expect(left == set(projects), "and removes every file but the projects")
        expect({digest(file) for file in left} == {digest(self.example)}, "which are unchanged")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "installers", help="build's")
    parser.add_argument("--over", type=Path, metavar="SETUP", help="an earlier release, to upgrade")
    options = parser.parse_args()
    require("xdotool", "import")
    file, work = options.file.resolve(), options.work.resolve()
    earlier = options.over and options.over.resolve()
    kind = Setup if file.suffix == ".exe" else Bundle
    remove(trial := work / f"trial-{kind.__name__.lower()}")
    trial.mkdir(parents=True)
    with timed("The whole trial"):
        installed = kind(trial, work)
        if earlier:
            installed.install_earlier(earlier)
        installed.verify(file)
    print(f"Look at the screenshots and PDFs in {trial}.")


if __name__ == "__main__":
    main()
