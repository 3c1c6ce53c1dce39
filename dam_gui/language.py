"""Every text that a user reads passes through here."""


def tr(text: str, /, **values: object) -> str:
    """`text` in the user's language, with its {named} fields filled in."""
    return text.format(**values) if values else text


def mark(text: str) -> str:
    """Marks a constant for translation; `tr` translates it where it is shown."""
    return text
