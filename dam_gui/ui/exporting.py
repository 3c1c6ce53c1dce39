"""Writing a file that the user names. The first window imports this, so it stays light."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.ui.session import Workers
from dam_gui.ui.widgets import warn


def export(
    parent: QWidget,
    target: Path | None,
    write: Callable[[Path], object],
    workers: Workers | None = None,
) -> None:
    """Writes the `ask_target`, if one was given: in the background where there are `workers`."""
    if target and workers:
        saved = tr("Saved {file}.", file=target)
        workers.launch(lambda _: write(target), lambda _: workers.say(saved))
    elif target:
        try:
            write(target)
        except InputError as error:
            warn(parent, str(error))
