"""Other processes to hand work to.

The standard library's pool hangs if a process is killed while it answers, and its processes outlive a parent that is
killed. With a pipe to each, either end sees the other go.
"""

import signal
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import Pipe, Process
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, TypeVar

from bot.errors import Mistake

T = TypeVar("T")


class Workers:
    def __init__(self, count: int) -> None:
        self._count, self._waiters = count, ThreadPoolExecutor(count)
        self._processes: dict[Connection, Process] = {}
        self._idle: SimpleQueue[Connection] = SimpleQueue()

    def submit(self, work: Callable[..., T], *given: object) -> Future[T]:
        while len(self._processes) < self._count:  # only now, since a small import needs none
            self._start()
        return self._waiters.submit(self._call, work, given)

    def close(self) -> None:
        for process in self._processes.values():
            process.kill()
            process.join()
        self._waiters.shutdown(cancel_futures=True)

    def _start(self) -> None:
        ours, theirs = Pipe()
        process = Process(target=_serve, args=(theirs, [ours, *self._processes]), daemon=True)
        process.start()
        theirs.close()
        self._processes[ours] = process
        self._idle.put(ours)

    def _call(self, work: Callable[..., Any], given: tuple[object, ...]) -> Any:
        pipe = self._idle.get()
        try:
            pipe.send((work, given))
            return pipe.recv()
        except (EOFError, OSError):
            raise Mistake("One of the import's processes ended early. Run it again, and it will carry on.") from None
        finally:
            self._idle.put(pipe)


def _serve(pipe: Connection, parents: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for inherited in parents:  # or the pipes would stay open after the parent had gone
        inherited.close()
    with suppress(EOFError, ConnectionError):
        while True:
            work, given = pipe.recv()
            pipe.send(work(*given))
