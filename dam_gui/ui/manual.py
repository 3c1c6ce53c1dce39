"""The manual, shown from its Markdown files. It opens nothing outside their folder."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QImageReader,
    QKeySequence,
    QShortcut,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QLineEdit, QListWidget, QTextBrowser, QWidget

import dam_gui
from dam_gui.support.language import current_language, tr
from dam_gui.ui.layouts import column, row
from dam_gui.ui.widgets import label, tool

_PACKAGE = Path(dam_gui.__file__).resolve().parent
# A wheel or a bundle has the checkout's docs as dam_gui/manual.
FOLDER = _PACKAGE / "manual" if (_PACKAGE / "manual").is_dir() else _PACKAGE.parent / "docs"
_TEXT_WIDTH = 800


class Manual(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle(tr("Dam Workbench manual"))
        self.resize(_TEXT_WIDTH + 310, 660)
        self.contents, self.text = QListWidget(), _MarkdownView()
        self.contents.setFixedWidth(220)
        self.contents.setWordWrap(True)
        titles = _titles()
        self._names = list(titles)
        self.contents.addItems(list(titles.values()))
        for picking in (self.contents.clicked, self.contents.activated):
            picking.connect(lambda index: self.open_page(self._names[index.row()]))
        self.search = QLineEdit(placeholderText=tr("Find on this page"))
        self.search.returnPressed.connect(self._find)
        back = tool(tr("Back"), self.text.backward, "arrow-left")
        self.note = label(wrap=False)
        self.text.sourceChanged.connect(self._mark_page)
        self.text.anchorClicked.connect(self.follow)
        self.setLayout(row(self.contents, column(row(back, self.search, self.note), self.text)))
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        QShortcut(QKeySequence.StandardKey.Cancel, self, self.close)

    def open_page(self, name: str) -> None:
        """In the window's language, where the page has been translated."""
        self.showNormal() if self.isMinimized() else self.show()
        self.raise_()
        self.activateWindow()
        self.follow(QUrl.fromLocalFile(_page(name)))

    def follow(self, link: QUrl) -> None:
        file = self.text.file_of(link)
        if file is None or file.suffix != ".md":
            self.note.setText(tr("Not part of this manual: {link}", link=link.toString()[:60]))
            return
        self.note.clear()
        self.text.setSource(QUrl.fromLocalFile(file))
        self.text.scroll_to_heading(link.fragment())

    def _mark_page(self, source: QUrl) -> None:
        if source.fileName() in self._names:
            self.contents.setCurrentRow(self._names.index(source.fileName()))

    def _find(self) -> None:
        if not self.text.find(self.search.text()):
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self.text.find(self.search.text())


class _MarkdownView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.15)
        self.setFont(font)
        self.document().setDocumentMargin(16)
        self.sourceChanged.connect(self._space_out)

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Never None, on which Qt would go and look for the file itself."""
        file = self.file_of(QUrl(name))
        if kind != QTextDocument.ResourceType.ImageResource:
            return file.read_text("utf-8") if file else ""
        image = QImageReader(str(file)).read() if file else QImage()
        ratio = self.devicePixelRatioF()
        if image.width() > _TEXT_WIDTH * ratio:
            smooth = Qt.TransformationMode.SmoothTransformation
            image = image.scaledToWidth(round(_TEXT_WIDTH * ratio), smooth)
        image.setDevicePixelRatio(max(image.width() / _TEXT_WIDTH, 1))
        return image

    def file_of(self, link: QUrl) -> Path | None:
        """The manual's file that a link on this page names, if it names one."""
        target = self.source().resolved(link)
        file = Path(target.toLocalFile())
        inside = target.isLocalFile() and file.is_relative_to(FOLDER) and ".." not in file.parts
        return file if inside and file.is_file() else None

    def scroll_to_heading(self, anchor: str) -> None:
        """Qt gives Markdown's headings no anchors."""
        for block in self._blocks():
            if anchor and anchor_of(block.text()) == anchor and block.blockFormat().headingLevel():
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top))
                return

    def _space_out(self) -> None:
        """Style sheets do not reach Markdown, which Qt sets very tight."""
        edit = QTextCursor(self.document())
        edit.beginEditBlock()
        for block in self._blocks():
            form = block.blockFormat()
            if form.headingLevel():
                form.setTopMargin(18)
                form.setBottomMargin(6)
            elif form.hasProperty(QTextFormat.Property.BlockCodeFence):
                form.setBackground(self.palette().alternateBase())
                form.setNonBreakableLines(False)
            QTextCursor(block).setBlockFormat(form)
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                grid = table.format()
                grid.setCellPadding(5)
                grid.setBorder(0.5)
                grid.setBorderCollapse(False)
                grid.setCellSpacing(0)
                grid.setBorderStyle(grid.BorderStyle.BorderStyle_Solid)
                grid.setBorderBrush(self.palette().mid())
                grid.setTopMargin(8)
                grid.setBottomMargin(8)
                table.setFormat(grid)
        edit.endEditBlock()

    def _blocks(self) -> Iterator[QTextBlock]:
        return map(self.document().findBlockByNumber, range(self.document().blockCount()))


def anchor_of(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _page(name: str) -> Path:
    translated = FOLDER / current_language() / name
    return translated if translated.is_file() else FOLDER / name


def _titles() -> dict[str, str]:
    """Each page's first heading, in the order in which the index names the pages.

    A page that is not translated goes by what the translated index calls it.
    """
    texts = {file.name: _page(file.name).read_text("utf-8") for file in sorted(FOLDER.glob("*.md"))}
    titles = {name: text.partition("\n")[0].lstrip("# ") for name, text in texts.items()}
    links = re.findall(r"\[([^]]+)\]\((\.\./)?([\w-]+\.md)", texts.get("index.md", ""))
    titles |= {name: words for words, up, name in links if up and _page(name).parent == FOLDER}
    order = ["index.md", *(name for _, _, name in links), *texts]
    return {name: titles[name] for name in order if name in texts}
