import re

import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QTabBar, QTableView

from dam_gui.support.language import speaking
from dam_gui.ui.languages import choose_language
from dam_gui.ui.workspace import PAGES
from dam_gui.workflows.example import create_example

NAMES = {"Workbench", "Ntree", "Mtry", "Veta", "English", "synthetic"}


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    with speaking("zh"):
        return create_example(tmp_path_factory.mktemp("example") / "示例.damproj")


@pytest.fixture
def chinese(user):
    user.window.switch_language("zh")
    yield user
    user.settle()
    choose_language("en")


def english_in(text):
    return set(re.findall(r"\b[A-Za-z][a-z]{3,}\b", text)) - NAMES


def texts_of(page):
    for kind in (QLabel, QAbstractButton):
        for widget in page.findChildren(kind):
            yield from (widget.text(), widget.toolTip())
    for bar in page.findChildren(QTabBar):
        yield from map(bar.tabText, range(bar.count()))
    for box in page.findChildren(QComboBox):
        yield from map(box.itemText, range(box.count()))
    for view in page.findChildren(QTableView):
        if view.isVisible():
            model = view.model()
            for column in range(model.columnCount()):
                yield model.headerData(column, Qt.Orientation.Horizontal) or ""
                yield model.index(0, column).data() or ""


def texts_of_every_tab(user, page, entered=()):
    yield from texts_of(page)
    bars = [bar for bar in page.findChildren(QTabBar) if bar.isVisible() and bar not in entered]
    for bar in bars:
        for number in reversed(range(bar.count())):
            bar.setCurrentIndex(number)
            user.settle()
            yield from texts_of_every_tab(user, page, (*entered, *bars))


def test_every_page_and_tab_is_in_chinese(chinese, example):
    chinese.open(example, "overview")
    shown = "\n".join(
        text for key in PAGES for text in texts_of_every_tab(chinese, chinese.go_to(key))
    )
    assert not english_in(shown)
    for term in ("沉降", "桩号", "干密度", "碾压遍数", "试坑", "仓面", "漏碾", "ŷ"):
        assert term in shown


def test_a_chinese_window_writes_chinese_reports(chinese, example, tmp_path):
    page = chinese.open(example, "reports")
    chinese.will_choose(tmp_path / "仓面.pdf")
    chinese.click(chinese.choose_report(page, "lift").write_button)
    text = "\n".join(sheet.extract_text() for sheet in PdfReader(tmp_path / "仓面.pdf").pages)
    assert "评定结论" in text and "漏碾" in text and not english_in(text)
