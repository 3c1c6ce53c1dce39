"""The calibrate, predict and assess commands."""

from dam_gui.commands.console import Commands


def register(commands: Commands) -> None:
    """Adds the compaction commands."""
