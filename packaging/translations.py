"""Keeps the catalogues in step with the texts that the source passes to tr and mark,
and with messages.toml.

python packaging/translations.py            adds new texts, empty, and drops obsolete ones
python packaging/translations.py --check    changes nothing; fails on any fault
"""

import argparse
import ast
import string
import sys
import tomllib
from collections import defaultdict
from pathlib import Path

import polib

ROOT = Path(__file__).resolve().parents[1]
MESSAGES = "resources/languages/messages.toml"
MARKERS = {"tr", "mark"}
CODED = {"message", "words"}


def extract(package: Path) -> tuple[dict[str, list[str]], list[str]]:
    """Each text with the files that use it; and the calls whose text no catalogue can hold."""
    texts: dict[str, list[str]] = defaultdict(list)
    faults = []
    coded = tomllib.loads((package.parent / MESSAGES).read_text("utf-8"))
    messages = {
        f"{section}.{key}": coded[section][key] for section in coded for key in coded[section]
    }
    for text in messages.values():
        texts[text] = [MESSAGES]
    for file in sorted(package.rglob("*.py")):
        name = file.relative_to(package.parent).as_posix()
        tree = ast.parse(file.read_bytes())
        for call in _calls(tree, CODED):
            if isinstance(code := call.args[0], ast.Constant):
                wanted = {field[0] for field in _fields(messages.get(code.value, "")) or ()}
                # A limit's message gets its numbers later, and others take theirs from a dict.
                given = {keyword.arg for keyword in call.keywords} | {"size", "limit"}
                if code.value not in messages or not (None in given or wanted <= given):
                    faults.append(f"{name}:{call.lineno}: no such message, or a field is missing")
        for call in _calls(tree, MARKERS):
            match call.args[0]:
                case ast.Constant(value=str(text)) if text and name not in texts[text]:
                    texts[text].append(name)
                case ast.JoinedStr() | ast.BinOp() | ast.IfExp(body=ast.Constant(value=str())):
                    faults.append(f"{name}:{call.lineno}: the text is not one literal")
    return dict(texts), faults


def _calls(tree: ast.AST, names: set[str]) -> list[ast.Call]:
    calls = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Call)
        and node.args
        and getattr(node.func, "id", getattr(node.func, "attr", "")) in names
    ]
    return sorted(calls, key=lambda call: (call.lineno, call.col_offset))


def update(path: Path, texts: dict[str, list[str]]) -> None:
    catalogue = polib.pofile(str(path), wrapwidth=0)
    known = {entry.msgid: entry for entry in catalogue if not entry.obsolete}
    catalogue.clear()
    for text, files in texts.items():
        entry = known.get(text) or polib.POEntry(msgid=text)
        entry.occurrences = [(file, "") for file in files]
        catalogue.append(entry)
    catalogue.save(str(path), newline="\n")


def check(path: Path, texts: dict[str, list[str]]) -> list[str]:
    entries = {entry.msgid: entry for entry in polib.pofile(str(path))}
    faults = [f"missing: {text!r}" for text in texts if text not in entries]
    for text, entry in entries.items():
        if text not in texts:
            faults.append(f"obsolete: {text!r}")
        elif not entry.translated() or not entry.msgstr.strip():
            faults.append(f"untranslated: {text!r}")
        elif _fields(text) != _fields(entry.msgstr):
            faults.append(f"fields differ: {text!r} and {entry.msgstr!r}")
    return [f"{path.name}: {fault}" for fault in faults]


def _fields(text: str) -> set[tuple[str | None, ...]] | None:
    """Names with their formats; None where the braces do not pair."""
    try:
        return {field[1:] for field in string.Formatter().parse(text) if field[1] is not None}
    except ValueError:
        return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--root", type=Path, default=ROOT, help="the checkout")
    options = parser.parse_args()
    texts, faults = extract(options.root / "dam_gui")
    for path in sorted((options.root / "resources" / "languages").glob("*.po")):
        if options.check:
            faults += check(path, texts)
        else:
            update(path, texts)
    print(*faults, f"Texts: {len(texts)}. Faults: {len(faults)}.", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
