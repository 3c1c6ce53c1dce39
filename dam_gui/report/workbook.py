"""A `Document`'s tables as one workbook."""

from dam_gui.presentation.table import Column, Table
from dam_gui.report.document import Bullets, Document, Heading
from dam_gui.report.layout import Frame
from dam_gui.report.spreadsheet import to_workbook
from dam_gui.support.language import captioned, tr
from dam_gui.support.progress import Progress


def to_sheets(document: Document, frame: Frame, progress: Progress) -> bytes:
    """The last sheet says which report it is, with the words of its cover."""
    lines = [frame.site.name, frame.number, frame.footer]
    for block in document.cover:
        if isinstance(block, dict):
            lines += [captioned(name, value) for name, value in block.items()]
        elif isinstance(block, Bullets):
            lines += block.items
        elif isinstance(block, str | Heading):
            lines.append(block if isinstance(block, str) else block.text)
    about = Table.of(Column(document.title, [line for line in lines if line]))
    return to_workbook({**document.sheets, tr("Report"): about})
