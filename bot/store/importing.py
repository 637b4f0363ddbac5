"""Storing and playing an archive, with other processes to open the mail and to read ahead."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from datetime import datetime
from itertools import chain, islice

from bot.mail.letter import Letter
from bot.settings import Settings
from bot.store.intake import letters_in
from bot.store.journal import Delivery
from bot.store.scout import Scout
from bot.store.store import Progress, Store
from bot.store.workers import Workers

BATCH = 2_000_000  # bytes to a task
_TOGETHER = 16  # batches to a transaction, since each commit writes most of two indexes again
_AHEAD = 3  # batches with the other processes at a time


def store_archive(
    store: Store, raws: Iterable[bytes], now: datetime, forum: str | None, progress: Progress
) -> tuple[int, int]:
    """Gives the number of messages, and of those that are new."""
    store.db.hurry()
    store.open_deliveries()  # what an interrupted import left
    seen, new, batches = 0, 0, _batches(raws)
    with closing(Workers(2)) as workers:
        opening = _Opening(store, workers)
        for first in batches:
            with store.db.writing():
                for batch in chain([first], islice(batches, _TOGETHER - 1)):
                    new += store.journal.add_deliveries(batch, now, live=False, forum=forum)
                    if seen:  # an archive of one batch is not worth a process
                        opening.begin()
                    opening.finish(leaving=_AHEAD)
                    seen += len(batch)
                    progress(len(batch))
        with store.db.writing():
            opening.finish(leaving=0)
    store.open_deliveries()
    return seen, new


def play_archive(store: Store, progress: Progress) -> None:
    with closing(Workers(1)) as workers:
        spare_core = (os.cpu_count() or 1) > 1  # without one, the forecasts that fail would only add to the work
        store.catch_up(progress, scout=Scout(store.journal, store.timeline, workers) if spare_core else None)


class _Opening:
    """The deliveries that the other processes have in hand."""

    def __init__(self, store: Store, workers: Workers) -> None:
        self._store, self._workers, self._handed = store, workers, store.intake.last_opened()
        self._tasks: deque[tuple[list[Delivery], Future[list[list[Letter]]]]] = deque()

    def begin(self) -> None:
        if deliveries := list(self._store.journal.deliveries(after=self._handed)):
            self._tasks.append((deliveries, self._workers.submit(_open_all, deliveries, self._store.settings)))
            self._handed = deliveries[-1].id

    def finish(self, leaving: int) -> None:
        while len(self._tasks) > leaving:
            deliveries, letters = self._tasks.popleft()
            self._store.intake.take(zip(deliveries, letters.result(), strict=True))


def _batches(raws: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for raw in raws:
        batch.append(raw)
        if (size := size + len(raw)) > BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _open_all(deliveries: list[Delivery], settings: Settings) -> list[list[Letter]]:
    return [letters_in(delivery, settings) for delivery in deliveries]
