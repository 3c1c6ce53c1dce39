"""What every part of the build shares: running tools, and skipping what is already done."""

import hashlib
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
PINS = PACKAGING / "pins"


def run(*command: str | Path, env: Mapping[str, str] | None = None) -> None:
    if code := subprocess.call(command, env=env, stdin=subprocess.DEVNULL):
        sys.exit(f"{command[0]} failed with exit code {code}.")


def require(*programs: str) -> None:
    if missing := [name for name in programs if not shutil.which(name)]:
        sys.exit(f"Install these first (see docs/install.md): {', '.join(missing)}.")


def digest(*parts: str | Path) -> str:
    """Of texts, and of the content of files."""
    total = hashlib.sha256()
    for part in parts:
        total.update(part.read_bytes() if isinstance(part, Path) else part.encode())
    return total.hexdigest()[:16]


@contextmanager
def timed(title: str) -> Iterator[None]:
    print(f"== {title}", flush=True)
    began = time.monotonic()
    yield
    print(f"== {title}: {time.monotonic() - began:.0f} s", flush=True)


def cached(folder: Path, make: Callable[[Path], object], *inputs: str | Path) -> Path:
    """Has `make` create `folder`, unless it was made from the same inputs before."""
    stamp = folder / f".made-{digest(*inputs)}"
    if not stamp.exists():
        remove(folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with timed(f"Making {folder.name}"):
            make(folder)
        stamp.touch()
    return folder


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def copy(source: Path, target: Path) -> None:
    """Replaces `target` rather than writing into it, as it may be a link into a cache."""
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    shutil.copy2(source, target)


def conda(folder: Path, pins: str, *options: str, platform: str = "win-64") -> None:
    """Unpacks conda-forge's packages for that platform, on any system."""
    require("micromamba")
    source = ("--override-channels", "--channel=conda-forge", f"--platform={platform}")
    create = ("micromamba", "create", "--yes", "--quiet", "--always-copy", "--prefix", folder)
    run(*create, *source, "--file", PINS / pins, *options)
