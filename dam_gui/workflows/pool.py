"""Work in spawned processes, one a core. Cancelling kills them, so it takes no time."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any

from dam_gui.support.errors import InputError
from dam_gui.support.language import current_language, set_language, tr
from dam_gui.support.progress import Progress, Step
from dam_gui.support.streams import guard_streams

_HEARTBEAT_SECONDS = 0.1
# Each worker holds its own numeric libraries, and an office PC has little memory to spare.
_MOST_WORKERS = 3


@dataclass(frozen=True)
class TaskDetail:
    """The `detail` of a progress step, and which task it came from."""

    index: int
    detail: object


@dataclass(frozen=True)
class _Finished[R]:
    outcome: R | InputError


def in_processes[T, R](
    work: Callable[[T, Progress], R], tasks: Sequence[T], progress: Progress
) -> Generator[tuple[int, R | InputError]]:
    """Yields (index, result) as each task ends; a refused task yields its `InputError`.

    `work` is a module-level function. Close the generator if you leave it early.
    """
    waiting = deque(enumerate(tasks))
    fractions, message = [0.0] * len(tasks), ""
    workers: list[_Worker] = []
    try:
        for _ in range(min(len(tasks), os.cpu_count() or 1, _MOST_WORKERS)):
            workers.append(_Worker(work))
        while waiting or any(worker.busy for worker in workers):
            for worker in workers:
                if waiting and not worker.busy:
                    worker.begin(*waiting.popleft())
            ready = wait([worker.pipe for worker in workers if worker.busy], _HEARTBEAT_SECONDS)
            if not ready:
                progress(Step(sum(fractions) / len(tasks), message))
            for worker in [worker for worker in workers if worker.pipe in ready]:
                event = worker.receive()
                if isinstance(event, Step):
                    fractions[worker.index] = max(fractions[worker.index], event.fraction)
                    message = event.message or message
                    detail = (
                        None if event.detail is None else TaskDetail(worker.index, event.detail)
                    )
                    progress(Step(sum(fractions) / len(tasks), message, detail))
                else:
                    fractions[worker.index] = 1.0
                    yield worker.index, event.outcome
    finally:
        for worker in workers:
            worker.end()


def in_process[T, R](work: Callable[[T, Progress], R], task: T, progress: Progress) -> R:
    """One task in a process of its own; its progress details arrive as they were sent."""

    def unwrap(step: Step) -> None:
        detail = step.detail.detail if isinstance(step.detail, TaskDetail) else None
        progress(Step(step.fraction, step.message, detail))

    with closing(in_processes(work, [task], unwrap)) as outcomes:
        _, outcome = next(outcomes)
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


class _Worker:
    def __init__(self, work: Callable[[Any, Progress], Any]) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end,), daemon=True)
        try:
            self._process.start()
        except OSError as error:
            raise _stopped() from error
        finally:
            far_end.close()
        self._work = work
        self.index, self.busy = 0, False

    def begin(self, index: int, task: object) -> None:
        self.index, self.busy = index, True

        def send() -> None:
            with suppress(OSError):  # a dead worker is reported by `receive`
                self.pipe.send((current, self._work, task))

        # A large task blocks until the new process reads it, which must not delay a cancel.
        current = current_language()
        threading.Thread(target=send, daemon=True).start()

    def receive(self) -> Step | _Finished[Any]:
        try:
            event: Step | _Finished[Any] | str = self.pipe.recv()
        except (EOFError, OSError) as error:
            raise _stopped() from error
        if isinstance(event, str):
            raise RuntimeError(f"A background process failed:\n{event}")
        self.busy = isinstance(event, Step)
        return event

    def end(self) -> None:
        self._process.kill()
        self._process.join()


def _stopped() -> InputError:
    return InputError(
        tr(
            "A background process stopped unexpectedly, perhaps for lack of memory. "
            "What had finished is stored."
        )
    )


def _serve(pipe: Any) -> None:
    guard_streams()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    # One thread a process: the pool fills the cores, and sums come out the same on any PC.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    with suppress(EOFError, BrokenPipeError, ConnectionResetError):
        while True:
            language, work, task = pipe.recv()
            set_language(language)
            pipe.send(_attempt(work, task, pipe.send))


def _attempt[T, R](
    work: Callable[[T, Progress], R], task: T, progress: Progress
) -> _Finished[R] | str:
    from threadpoolctl import threadpool_limits

    try:
        with threadpool_limits(1):
            return _Finished(work(task, progress))
    except InputError as error:
        return _Finished(error)
    except MemoryError:
        return _Finished(_stopped())
    except Exception:
        return traceback.format_exc()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
