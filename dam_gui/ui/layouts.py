"""Arranging widgets: in rows, columns, splitters and tabs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLayout,
    QSizePolicy,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

type _Item = QWidget | QLayout | None

STRETCH = None
"""In `row` and `column`, the gap that takes up the spare room."""


def row(*items: _Item, grow: _Item = None, tight: bool = False) -> QBoxLayout:
    """The item `grow` takes up the spare room. `tight` leaves no margin and no gaps."""
    return _filled(QHBoxLayout(), items, grow, tight)


def column(*items: _Item, grow: _Item = None, tight: bool = False) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, grow, tight)


def panel(layout: QLayout, margin: int = 0) -> QWidget:
    made = QWidget()
    layout.setContentsMargins(margin, margin, margin, margin)
    made.setLayout(layout)
    return made


def split(first: QWidget, second: QWidget, *shares: int, stacked: bool = False) -> QSplitter:
    """Side by side, or one above the other, with a handle between them."""
    way = Qt.Orientation.Vertical if stacked else Qt.Orientation.Horizontal
    made = QSplitter(way, childrenCollapsible=False)
    made.addWidget(first)
    made.addWidget(second)
    made.setSizes([1000 * share for share in shares])
    made.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
    return made


def tabbed(*tabs: tuple[str, QWidget]) -> QTabWidget:
    made = QTabWidget()
    for title, widget in tabs:
        made.addTab(widget, title)
    return made


def _filled(layout: QBoxLayout, items: tuple[_Item, ...], grow: _Item, tight: bool) -> QBoxLayout:
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is grow))
        else:
            layout.addWidget(item, int(item is grow))
    if tight:
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
    return layout
