"""The licences of the libraries that the program stands on."""

import re
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from importlib.resources import files

BUNDLED = "licences.txt"
"""In `resources`, where an installer's build lists all that it ships."""
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def third_party_licences() -> str:
    bundled = files("dam_gui.resources") / BUNDLED
    if bundled.is_file():
        return bundled.read_text("utf-8")
    found = []
    for requirement in metadata.requires("dam-gui") or ():
        if "extra ==" not in requirement:
            with suppress(metadata.PackageNotFoundError):
                found.append(metadata.distribution(re.split(r"[^\w.-]", requirement)[0]))
    return joined(map(notice_of, found))


def notice_of(library: metadata.Distribution) -> tuple[str, str]:
    """A line that names the library and its licence, and the licence's texts."""
    about = library.metadata.json
    listed = [c.rpartition(":: ")[2] for c in about.get("classifier", ()) if "License ::" in c]
    stated = str(about.get("license", ""))
    licence = about.get("license_expression") or ", ".join(listed) or stated.partition("\n")[0]
    texts = [
        file.read_binary().decode(errors="replace")
        for file in library.files or ()
        if file.parts[0].endswith(".dist-info") and _LICENCE_FILE.search(str(file))
    ]
    heading = f"{library.name} {library.version}: {licence}".removesuffix(": ")
    return heading, "\n\n".join(texts) or stated


def joined(notices: Iterable[tuple[str, str]]) -> str:
    """A list of the headings, then each with its text."""
    ordered = sorted(notices, key=lambda notice: notice[0].casefold())
    sections = [f"{'=' * 78}\n{heading}\n{'=' * 78}\n{text}" for heading, text in ordered]
    return "\n\n".join(["\n".join(heading for heading, _ in ordered), *sections])
