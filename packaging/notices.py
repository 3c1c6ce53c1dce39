"""The licences of everything in a bundle: libraries, Python, fonts and the system's own."""

import json
import subprocess
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from steps import PACKAGING, ROOT
from toolchain import Toolchain

sys.path.insert(0, str(ROOT))
from dam_gui.support.licences import joined, notice_of

_NOT_SHIPPED = {"altgraph", "pefile", "pywin32-ctypes", "setuptools"}
_NOT_SHIPPED |= {"ca-certificates", "pip", "tk", "ucrt", "vc", "wheel", "ld_impl_linux-64"}
_ICONS = (
    "Material Design Icons 6.9: Apache-2.0",
    "By the Pictogrammers group, as shipped with QtAwesome. The licence's text is in this file.",
)


def all_notices(tools: Toolchain, runtime: Path, fonts: Path) -> str:
    libraries = metadata.distributions(path=[str(tools.libraries)])
    notices = [notice_of(each) for each in libraries if each.name.lower() not in _NOT_SHIPPED]
    notices += [_ICONS, *_of_conda(fonts), *_of_conda(tools.work / "python")]
    notices += _left_out_of_wheels(tools.work.name)
    if tools.work.name == "linux":
        notices += _of_system(json.loads((runtime / "frozen.json").read_text())["binaries"])
    return joined(notices)


def _left_out_of_wheels(system: str) -> Iterator[tuple[str, str]]:
    """Each file's first line is its heading, and names the pinned wheel that it describes."""
    folder = PACKAGING / "licences"
    for file in [*folder.glob("*.txt"), *folder.glob(f"{system}/*.txt")]:
        heading, _, text = file.read_text("utf-8").partition("\n")
        yield heading, text


def _of_conda(prefix: Path) -> Iterator[tuple[str, str]]:
    for record in prefix.glob("conda-meta/*.json"):
        about = json.loads(record.read_text("utf-8"))
        if about["name"] not in _NOT_SHIPPED and about.get("noarch") != "python":
            folder = Path(about["extracted_package_dir"], "info", "licenses")
            texts = [file.read_text("utf-8", "replace") for file in _plain_texts(folder)]
            yield f"{about['name']} {about['version']}: {about['license']}", "\n\n".join(texts)


def _plain_texts(folder: Path) -> list[Path]:
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    return [file for file in files if file.suffix.lower() not in (".rtf", ".docx")]


def _of_system(binaries: list[str]) -> Iterator[tuple[str, str]]:
    """Debian's libraries that PyInstaller copied."""
    names = [f"*/{Path(path).name}" for path in binaries if path.startswith(("/lib", "/usr/lib"))]
    found = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True)
    for package in {line.partition(":")[0] for line in found.stdout.splitlines()}:
        if (notice := Path("/usr/share/doc", package, "copyright")).exists():
            yield f"{package} (Debian)", notice.read_text("utf-8", "replace")
