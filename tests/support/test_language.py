import re
from importlib.resources import files

import numpy as np
import pandas as pd
import polib
import pytest
from pypdf import PdfReader

from dam_gui.project import Project
from dam_gui.project.reports import Subject
from dam_gui.support import language
from dam_gui.support.errors import InputError
from dam_gui.support.language import captioned, listed, prose, speaking, tr
from dam_gui.support.messages import message
from dam_gui.workflows.importing import import_frame
from dam_gui.workflows.publishing import write_report
from tools.example_compaction import add_compaction_example

CHINESE = re.compile("[\u3000-\u9fff\uff00-\uffef]")


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    language.set_language("en")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Made in English: three assessed lifts, and a point that settles past 20 mm."""
    project = Project.create(tmp_path_factory.mktemp("site") / "site.damproj")
    add_compaction_example(project)
    dates = pd.date_range("2015-01-01", periods=24, freq="120D")
    values = 6.4 * np.log1p(np.arange(24)) + np.random.default_rng(0).normal(0, 0.02, 24)
    import_frame(project, "readings", pd.DataFrame({"date": dates, "P1": values}), "levels.csv")
    return project


def text_of(pdf):
    return "\n".join(page.extract_text() for page in PdfReader(pdf).pages)


def test_menus_keep_their_keys_and_filters_their_patterns():
    for entry in polib.pofile((files("dam_gui.resources") / "languages/zh.po").read_text("utf-8")):
        if not entry.translated():
            continue
        if key := re.search(r"&(\w)", entry.msgid):
            assert f"(&{key[1].upper()})" in entry.msgstr
        for kept in re.findall(r"\(\*[^)]*\)|;;|--[a-z-]+", entry.msgid):
            assert kept in entry.msgstr


def test_parts_are_joined_with_the_language_s_own_marks():
    def joined():
        return prose([captioned(tr("Points"), listed(["A", "B"])), tr("Nothing was written.")])

    assert joined() == "Points: A, B Nothing was written."
    with speaking("zh"):
        assert joined() == "测点：A、B未写入任何数据。"


def test_a_stored_sentence_translates_its_label_but_not_the_user_s_names():
    with speaking("zh"):
        named = message("lift.pit_failed", pit="Passes")
        labelled = message("density.input_unused", label=message("input.passes"))
        assert "Passes" in str(named) and "碾压遍数" in str(labelled)
    assert not CHINESE.search(f"{named} {labelled}")


@pytest.mark.parametrize("lift", ["C-23", None])
def test_an_english_program_writes_a_chinese_report(site, tmp_path, lift):
    steps = []
    write_report(
        site,
        Subject("lift", lift=lift) if lift else Subject("model"),
        tmp_path / "r.pdf",
        "zh",
        steps.append,
    )
    text = text_of(tmp_path / "r.pdf")
    assert all(term in text for term in ("干密度", "碾压遍数", "试坑", "监理" if lift else "校核"))
    words = set(re.findall(r"\b[A-Za-z][a-z]{3,}\b", text))
    assert words <= {"Workbench", "Ntree", "Mtry", "site", "synthetic"}
    assert steps and not any(CHINESE.search(step.message) for step in steps)


def test_a_chinese_program_writes_an_english_report(site, tmp_path):
    language.set_language("zh")
    write_report(site, Subject("lift", lift="C-23"), tmp_path / "r.pdf", "en")
    text = text_of(tmp_path / "r.pdf")
    assert "Never rolled" in text and not CHINESE.search(text)


def test_a_report_is_refused_in_the_program_s_language(project, tmp_path):
    with pytest.raises(InputError, match="no compaction model"):
        write_report(project, Subject("model"), tmp_path / "r.pdf", "zh")


def test_stdout_is_the_same_in_both_languages(site, cli, tmp_path, monkeypatch):
    path, inputs = site.path, tmp_path / "inputs.csv"
    inputs.write_text("moisture,p5,thickness,passes,temperature\n,42,0.25,99,15\n")
    assert cli("fit", path, "--until", "2021-06-01")[0] == 0
    assert cli("limits", path, "--value", 20)[0] == 0
    sentences = {
        ("check", path): "past the limit",
        ("alarms", path): "past the limit",
        ("forecast", path, "--to", "2024-01-01"): "P1",
        ("predict", path, inputs): "no moisture; passes is outside",
        ("assess", path, "C-23"): "Never rolled",
        ("lifts", path): "fail",
        ("history", path): "Import of",
    }
    remarks = ""
    for command, sentence in sentences.items():
        monkeypatch.setenv("DAM_LANGUAGE", "en")
        english = cli(*command)[1]
        monkeypatch.setenv("DAM_LANGUAGE", "zh")
        _, chinese, said = cli(*command)
        remarks += said
        assert sentence in english and chinese == english
    assert "仓面 C-23：不合格" in remarks
