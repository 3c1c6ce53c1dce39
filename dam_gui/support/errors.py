"""The ways in which work ends early on purpose."""


class InputError(Exception):
    """Something the user can put right. The text is shown as it is, so it names the cause."""


class CancelledError(Exception):
    """Raised by a progress callback to stop the work that called it."""


class StorageError(InputError):
    """The project file could not be used. Never work round it as if the data were missing."""


class DamagedError(StorageError):
    """The project file is gone, or does not hold what was stored in it."""
