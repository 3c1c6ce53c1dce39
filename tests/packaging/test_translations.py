import subprocess
import sys
from pathlib import Path

import polib
import pytest

TOOL = Path(__file__).parents[2] / "packaging" / "translations.py"
SOURCE = 'tr("Saved {file}.", file=f)\nA = mark("Data")\nlanguage.message("a.b", n=1)\ntr(A)\n'
WHOLE = {"Saved {file}.": "已保存 {file}。", "Data": "数据", "{n:.1f} mm": "{n:.1f} 毫米"}


def run_tool(root, entries, *options, source=SOURCE):
    (root / "dam_gui").mkdir()
    (root / "dam_gui" / "a.py").write_text(source)
    path = root / "resources" / "languages" / "zh.po"
    path.parent.mkdir(parents=True)
    path.with_name("messages.toml").write_text('a.b = "{n:.1f} mm"')
    catalogue = polib.POFile()
    catalogue.extend(polib.POEntry(msgid=text, msgstr=zh) for text, zh in entries.items())
    catalogue.save(str(path))
    command = [sys.executable, "-X", "utf8", TOOL, "--root", root, *options]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout, {e.msgid: e.msgstr for e in polib.pofile(str(path))}


def test_a_whole_catalogue_passes(tmp_path):
    assert run_tool(tmp_path, WHOLE, "--check")[0] == 0


@pytest.mark.parametrize(
    ("entries", "fault"),
    [
        ({text: zh for text, zh in WHOLE.items() if text != "Data"}, "missing"),
        (WHOLE | {"Data": ""}, "untranslated"),
        (WHOLE | {"Gone": "无"}, "obsolete"),
        (WHOLE | {"Saved {file}.": "已保存 {文件}。"}, "fields differ"),
        (WHOLE | {"Saved {file}.": "已保存 {file。"}, "fields differ"),
        (WHOLE | {"{n:.1f} mm": "{n} 毫米"}, "fields differ"),
    ],
)
def test_the_check_names_each_fault_and_changes_nothing(tmp_path, entries, fault):
    code, said, after = run_tool(tmp_path, entries, "--check")
    assert (code, after) == (1, entries)
    assert fault in said and "Faults: 1." in said


@pytest.mark.parametrize("call", ['tr(f"Lift {a}")', 'message("a.gone")', 'words("a.b", m=1)'])
def test_a_sentence_built_from_pieces_or_a_wrong_code_is_a_fault(tmp_path, call):
    code, said, _ = run_tool(tmp_path, WHOLE, "--check", source=SOURCE + call)
    assert code == 1 and "a.py:5" in said


def test_updating_adds_and_drops_texts_and_keeps_translations(tmp_path):
    _, _, after = run_tool(tmp_path, {"Data": "数据", "Gone": "无"})
    assert after == {"Data": "数据", "Saved {file}.": "", "{n:.1f} mm": ""}
