"""Standard output and error that never interrupt the work, whatever becomes of their reader."""

import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class Outlet(io.TextIOWrapper):
    loss: OSError | None = None
    """Why a file was cut short. A reader that left, such as `head`, is no loss."""

    def write(self, text: str) -> int:
        with self._discarding_on_error():
            super().write(text)
        return len(text)

    def flush(self) -> None:
        with self._discarding_on_error():
            super().flush()

    @contextmanager
    def _discarding_on_error(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # The error's number does not tell: Windows calls a broken pipe EINVAL.
            if error.errno == errno.ENOSPC or stat.S_ISREG(os.fstat(self.fileno()).st_mode):
                self.loss = error
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())


def guard_streams() -> None:
    # Or the next file that is opened would take a closed stream's number, and its output.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(spare, True)
    os.close(spare)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None or stream.closed:  # a windowed program on Windows has neither
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
        elif stream is getattr(sys, f"__{name}__"):
            outlet = Outlet(stream.buffer, "utf-8", "backslashreplace", line_buffering=True)
            setattr(sys, name, outlet)
