"""What the numeric packages have to say: a code and values, put into words when it is shown.

The English is in `resources/languages/messages.toml`.
"""

import functools
import tomllib
from dataclasses import dataclass, field
from importlib.resources import files

from dam_gui.support.language import tr


@dataclass(frozen=True)
class Message:
    """`str` gives it in the user's language. A value may be a message itself."""

    code: str
    values: dict[str, str | int | float | Message] = field(default_factory=dict)

    def __str__(self) -> str:
        section, _, key = self.code.partition(".")
        try:
            return tr(catalogue()[section][key]).format(**self.values)
        except LookupError, ValueError, TypeError, OverflowError:
            # It may come from a project file, and is then better shown bare than not at all.
            return f"{self.code} {self.values}"


def message(code: str, /, **values: str | int | float | Message) -> Message:
    return Message(code, values)


def words(code: str, /, **values: object) -> str:
    """A message that is shown at once, as an error's text is."""
    section, _, key = code.partition(".")
    return tr(catalogue()[section][key], **values)


@functools.cache
def catalogue() -> dict[str, dict[str, str]]:
    """The English, by section and key."""
    source = files("dam_gui.resources") / "languages" / "messages.toml"
    return tomllib.loads(source.read_text("utf-8"))
