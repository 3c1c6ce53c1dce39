"""Upgrades by the real setup script, around a small stand-in for the program, under Wine."""

import shutil
import signal
import struct
import subprocess
import time
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(
    not (shutil.which("wine") and shutil.which("makensis")), reason="it needs Wine and NSIS"
)

UNINSTALLER = "uninstall-dam-workbench.exe"
PROJECTS = {"mine.damproj": b"mine", "_internal/lib/mine.damproj": b"mine too"}
ICON = struct.pack("<3H4B2H2I", 0, 1, 1, 1, 1, 0, 0, 1, 32, 48, 22)
ICON += struct.pack("<3I2H6I", 40, 1, 2, 1, 32, *[0] * 6) + bytes(8)
# Keeps a file open, as antivirus does, for as long as C:\held exists.
HOLDER = r"""
Target amd64-unicode
OutFile holder.exe
SilentInstall silent
Section
  FileOpen $0 "C:\dam\licences.txt" r
  FileOpen $1 "C:\held" w
  FileClose $1
  Sleep 100
  IfFileExists "C:\held" -1
SectionEnd
"""


def program(version):
    names = ["dam-cli.exe", "dam-gui.exe", "licences.txt", f"_internal/lib/only-in-{version}.py"]
    large = {"_internal/large.dll": version.encode() * 4_000_000}
    return dict.fromkeys(names, version.encode()) | large


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class PC:
    def __init__(self, work):
        with pytest.MonkeyPatch.context() as patch:
            patch.syspath_prepend(Path(__file__).parents[2] / "packaging")
            pack, wine = import_module("build").pack_windows, import_module("wine")
        self.work, self.wine = work, wine.Wine(work / "prefix")
        self.drive = self.wine.prefix / "drive_c"
        self.folder = self.drive / "dam"
        write(work, {"icon.ico": ICON, "holder.nsi": HOLDER.encode()})
        subprocess.run(["makensis", "-V1", work / "holder.nsi"], check=True)
        for version in ("1.0.0", "2.0.0"):
            write(work / version, program(version))
            pack(work / version, work, version, work, quick=True)
        self.start("winecfg", "-v", "win10").wait()

    def start(self, *command, **options):
        return subprocess.Popen(["wine", *command], env=self.wine.environment, **options)

    def setup(self, version, **options):
        file = self.work / f"dam-workbench-{version}-setup.exe"
        return self.start(file, "/S", r"/D=C:\dam", **options)

    def switch_off(self):
        subprocess.run(["wineserver", "--kill"], env=self.wine.environment)
        self.wine.wait()

    @contextmanager
    def holding_a_file(self):
        holder = self.start(self.work / "holder.exe")
        until((self.drive / "held").exists)
        try:
            yield
        finally:
            (self.drive / "held").unlink()
            holder.wait()

    def await_swap(self):
        until((self.folder / "~dam-old" / "dam-gui.exe").exists)

    def files(self):
        found = (file for file in self.folder.rglob("*") if file.is_file())
        return {file.relative_to(self.folder).as_posix(): file.read_bytes() for file in found}

    def has(self, version):
        files = self.files()
        return bool(files.pop(UNINSTALLER, None)) and files == program(version) | PROJECTS


@pytest.fixture(scope="module")
def bare_pc(tmp_path_factory):
    pc = PC(tmp_path_factory.mktemp("setup"))
    yield pc
    pc.switch_off()
    shutil.rmtree(pc.work)


@pytest.fixture
def pc(bare_pc):
    shutil.rmtree(bare_pc.folder, ignore_errors=True)
    assert bare_pc.setup("1.0.0").wait() == 0
    write(bare_pc.folder, PROJECTS)
    return bare_pc


def with_little_room():
    import resource

    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000_000, 10_000_000))


def test_an_upgrade_and_a_removal_leave_only_the_users_files(pc):
    assert pc.setup("2.0.0").wait() == 0 and pc.has("2.0.0")
    assert not list(pc.folder.glob("~*"))
    pc.start(pc.folder / UNINSTALLER, "/S").wait()
    until(lambda: not (pc.folder / UNINSTALLER).exists())
    assert pc.files() == PROJECTS


def test_a_disk_that_fills_leaves_the_old_program(pc):
    assert pc.setup("2.0.0", preexec_fn=with_little_room).wait() == 2 and pc.has("1.0.0")


def test_a_file_that_stays_held_undoes_the_swap(pc):
    with pc.holding_a_file():
        assert pc.setup("2.0.0").wait() == 2 and pc.has("1.0.0")


def test_a_file_that_is_held_for_a_moment_is_waited_for(pc):
    with pc.holding_a_file():
        setup = pc.setup("2.0.0")
        pc.await_swap()
        time.sleep(1)
    assert setup.wait() == 0 and pc.has("2.0.0")


def test_the_next_setup_undoes_a_swap_that_was_cut_off(pc):
    with pc.holding_a_file():
        setup = pc.setup("2.0.0")
        pc.await_swap()
        setup.kill()
        setup.wait()
    assert pc.setup("2.0.0", preexec_fn=with_little_room).wait() == 2 and pc.has("1.0.0")
    assert pc.setup("2.0.0").wait() == 0 and pc.has("2.0.0")
