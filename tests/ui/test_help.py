import re

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument

from dam_gui import __version__
from dam_gui.ui import manual
from dam_gui.ui.languages import choose_language
from dam_gui.ui.widgets import Banner
from dam_gui.ui.workspace import PAGES
from dam_gui.workflows import self_test

FILLER = "Some text.\n\n" * 80
CHAPTERS = sorted(
    file.relative_to(manual.FOLDER).as_posix() for file in manual.FOLDER.rglob("*.md")
)


@pytest.fixture
def pages(tmp_path, monkeypatch):
    (folder := tmp_path / "手册 docs").mkdir()
    monkeypatch.setattr(manual, "FOLDER", folder)
    (folder / "index.md").write_text("# Start\n\n[Reports](reports.md)\n\n![A](wide.png)\n")
    text = f"# Reports 报告\n\n{FILLER}## Signing, at last\n\n{FILLER}"
    (folder / "reports.md").write_text(text, "utf-8")
    (tmp_path / "private.md").write_text("# Private")
    QImage(1600, 400, QImage.Format.Format_RGB32).save(str(folder / "wide.png"))
    return folder


@pytest.fixture
def chinese(user):
    user.window.switch_language("zh")
    user.settle()
    yield
    choose_language("en")


def click_link(user, shown, words):
    assert shown.text.find(words)
    cursor = shown.text.textCursor()
    cursor.setPosition(cursor.selectionStart() + 1, QTextCursor.MoveMode.MoveAnchor)
    shown.text.setTextCursor(cursor)
    place = shown.text.cursorRect(cursor).center()
    user.qtbot.mouseClick(shown.text.viewport(), Qt.MouseButton.LeftButton, pos=place)


def press_f1(user):
    user.window.activateWindow()
    user.qtbot.waitUntil(user.window.isActiveWindow)
    user.qtbot.keyClick(user.window, Qt.Key.Key_F1)
    return user.window.help_menu.manual


def test_f1_opens_the_current_pages_chapter(user, project, pages):
    assert press_f1(user).text.toPlainText().startswith("Start")
    user.open(project, "reports")
    shown = press_f1(user)
    assert shown.text.toPlainText().startswith("Reports 报告")
    assert shown.contents.currentItem().text() == "Reports 报告"


def test_pictures_fit_and_links_reach_their_heading(user, pages):
    shown = press_f1(user)
    picture = shown.text.loadResource(QTextDocument.ResourceType.ImageResource, QUrl("wide.png"))
    assert 600 < picture.width() <= shown.text.viewport().width()
    shown.text.anchorClicked.emit(QUrl("reports.md#signing-at-last"))
    bar = shown.text.verticalScrollBar()
    assert 0.4 < bar.value() / bar.maximum() < 0.7


@pytest.mark.parametrize("link", ["mailto:index.md", "../private.md", "none.md", "wide.png"])
def test_a_link_out_of_the_manual_is_not_followed(user, pages, link):
    shown = press_f1(user)
    shown.text.anchorClicked.emit(QUrl(link))
    assert shown.text.toPlainText().startswith("Start") and link in shown.note.text()


def test_f1_in_chinese_opens_the_chinese_chapter(user, project, chinese):
    user.open(project, "reports")
    shown = press_f1(user)
    assert shown.text.toPlainText().startswith("报告\n")
    assert shown.contents.currentItem().text() == "报告"
    titles = [shown.contents.item(row).text() for row in range(shown.contents.count())]
    assert titles[:2] == ["用户手册", "导入数据"] and not any(map(str.isascii, titles))
    shown.contents.activated.emit(shown.contents.model().index(titles.index("安装（英文）"), 0))
    assert shown.text.toPlainText().startswith("Installing")


def test_links_lead_from_chinese_to_english_and_back(user, chinese):
    shown = press_f1(user)
    click_link(user, shown, "英文手册")
    assert shown.text.toPlainText().startswith("Dam Workbench")
    click_link(user, shown, "中文用户手册")
    click_link(user, shown, "导入数据")
    assert shown.text.toPlainText().startswith("导入数据")
    shown.follow(QUrl("../importing.md#speed"))
    assert shown.text.toPlainText().startswith("Importing")
    assert shown.text.verticalScrollBar().value() > 0
    shown.text.backward()
    assert shown.text.toPlainText().startswith("导入数据")
    picture = shown.text.document().resource(
        QTextDocument.ResourceType.ImageResource, QUrl("../images/wizard.png")
    )
    assert picture.width() > 600


@pytest.mark.parametrize("link", ["../../private.md", "%2E%2E/%2E%2E/private.md", "reports.md"])
def test_a_translation_leads_no_further_than_the_manual(user, pages, chinese, link):
    (pages / "zh").mkdir()
    (pages / "zh" / "index.md").write_text("# 开始\n", "utf-8")
    shown = press_f1(user)
    shown.text.anchorClicked.emit(QUrl(link))
    assert shown.text.toPlainText() == "开始" and shown.note.text()
    assert shown.text.loadResource(QTextDocument.ResourceType.MarkdownResource, QUrl(link)) == ""


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_link_anchor_and_picture_resolves(application, qtbot, chapter):
    qtbot.addWidget(shown := manual.Manual())
    source = manual.FOLDER / chapter
    shown.follow(QUrl.fromLocalFile(source))
    assert "**" not in shown.text.toPlainText(), "bold type next to punctuation is not parsed"
    for picture, link in re.findall(r"(!?)\[[^]]*\]\(([^)]+)\)", source.read_text("utf-8")):
        file = shown.text.file_of(QUrl(link))
        assert file, link
        if picture:
            assert not QImage(str(file)).isNull(), link
        elif anchor := QUrl(link).fragment():
            headings = re.findall(r"^#+ (.+)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in map(manual.anchor_of, headings), link


def test_every_page_has_its_chapter():
    chapters = {"index.md", *(entry.manual for entry in PAGES.values())}
    assert {*chapters, *(f"zh/{name}" for name in chapters)} <= set(CHAPTERS)


def test_about_gives_the_licences(user):
    user.window.help_menu.show_about()
    user.settle()
    about = user.window.help_menu.dialog
    assert any(__version__ in getattr(child, "text", str)() for child in about.children())
    assert all(word in about.licences.toPlainText() for word in ("LGPL", "NumPy Developers"))


def test_the_self_test_shows_each_check_up_to_a_failure(user, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    checks = {"One": self_test._import, "Two": lambda *_: self_test._expect(0, "wrong"), "No": None}
    monkeypatch.setattr(self_test, "_CHECKS", checks)
    user.window.help_menu.show_self_test()
    user.settle()
    dialog = user.window.help_menu.dialog
    one, two = (line.text() for line in dialog.findChildren(Banner) if line is not dialog.verdict)
    assert "rows were stored" in one and "Two – wrong" in two and "failed" in dialog.verdict.text()
