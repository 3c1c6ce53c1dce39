"""Who signs at this PC, for lifts and alarms alike."""

from PySide6.QtCore import QSettings

from dam_gui.workflows.lift_register import login_name


def signer() -> str:
    """Whoever signed last, or else the login name. Earlier releases kept alarms' as "person"."""
    return str(QSettings().value("signer") or QSettings().value("person") or login_name())


def sign_as(name: str) -> str:
    """Remembers the name, unless it is blank, and returns it trimmed."""
    if name := name.strip():
        QSettings().setValue("signer", name)
    return name
