"""The window's language: the program's own texts, and those of Qt's standard dialogs."""

import functools
from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QSettings, QTranslator
from PySide6.QtWidgets import QMenu, QWidget

from dam_gui.support.language import LANGUAGES, current_language, set_language, starting_language
from dam_gui.ui.style import set_font

_QT_CATALOGUES = {"zh": "qtbase_zh_CN"}


def speak_chosen_language() -> None:
    _speak(starting_language(str(QSettings().value("language", ""))))


def choose_language(language: str) -> None:
    """For the widgets made from now on, and for later starts."""
    QSettings().setValue("language", language)
    _speak(language)


def language_menu(parent: QWidget, picked: Callable[[str], object]) -> QMenu:
    # In both languages, so that it can be found from the wrong one.
    menu = QMenu("&Language 语言", parent)
    for code, name in LANGUAGES.items():
        action = menu.addAction(name)
        action.setCheckable(True)
        action.setData(code)
        action.triggered.connect(lambda _, code=code: picked(code))

    def tick() -> None:
        for action in menu.actions():
            action.setChecked(action.data() == current_language())

    menu.aboutToShow.connect(tick)
    return menu


def _speak(language: str) -> None:
    set_language(language)
    set_font(language)
    QCoreApplication.removeTranslator(_qt_texts())
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if language in _QT_CATALOGUES and _qt_texts().load(_QT_CATALOGUES[language], folder):
        QCoreApplication.installTranslator(_qt_texts())


@functools.cache
def _qt_texts() -> QTranslator:
    return QTranslator(QCoreApplication.instance())
