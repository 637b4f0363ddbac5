"""The main loop: read the inbox to its end, make a round of the offices, and wait for a reason to do it again."""

import asyncio
import logging
import sqlite3
from datetime import datetime, timedelta

from msgspec import json

from bot.daemon import systemd
from bot.daemon.clock import Clock
from bot.daemon.health import Pulse, pulse, set_pulse, sole_daemon
from bot.daemon.sender import Sender
from bot.daemon.waiting import first_of
from bot.daemon.webmaster import Webmaster
from bot.desk.rounds import get_ready, make_round
from bot.errors import Mistake
from bot.mail.errors import MailError
from bot.mail.imap import IDLE_SECONDS, Cursor, Inbox, open_inbox
from bot.offices.shift import Shift
from bot.store.store import Store

log = logging.getLogger(__name__)
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 300  # seconds between attempts to start again
_GLANCE = 2  # seconds between looks at whether a command has changed the game
_TOLERATED = timedelta(hours=1)  # an outage that mends itself within this needs no person


class Daemon:
    def __init__(self, store: Store, clock: Clock) -> None:
        imap, smtp = store.settings.imap, store.settings.smtp
        if imap is None or smtp is None:
            raise Mistake(f"config.toml has no [{'smtp' if imap else 'imap'}] table. See config.example.toml.")
        self._store, self._clock, self._imap = store, clock, imap
        self._woken = asyncio.Event()
        self._sender = Sender(store, smtp, clock, on_post=self._woken.set)
        self._webmaster = Webmaster(store, clock)
        self._round_ended = asyncio.Condition()
        self._rounds_begun = self._last_round = 0
        self._batches = 0
        self._down_since: datetime | None = None

    async def run(self) -> None:
        """Until cancelled. Every step is committed as it is taken, so it may be stopped or killed at any moment."""
        with sole_daemon(self._store.settings):
            self._webmaster.wake()
            async with asyncio.TaskGroup() as loops:
                for loop in (self._keep_reading(), self._sender.run(), self._webmaster.run(), systemd.reassure()):
                    loops.create_task(loop)

    async def until_idle(self) -> None:
        """Return once a whole round finds no mail to read and none to send."""
        work = None
        while work != (work := (self._batches, self._sender.tries)):
            await self._another_round()
            await self._sender.idle.wait()

    async def _another_round(self) -> None:
        begun = self._rounds_begun
        self._woken.set()
        async with self._round_ended:
            await self._round_ended.wait_for(lambda: self._last_round > begun)

    async def _keep_reading(self) -> None:
        pause, began = _FIRST_PAUSE, self._clock.now()
        while True:
            try:
                get_ready(self._store, began)
                async with open_inbox(self._imap) as inbox:
                    log.info("Reading %s on %s", self._imap.inbox, self._imap.host)
                    while True:
                        await self._work_and_wait(inbox)
                        pause = _FIRST_PAUSE
            except Exception as error:  # whatever it was, the mail is safe on the server or in the journal
                await self._report(error)
            await first_of(asyncio.sleep(pause))
            pause = min(pause * 2, _LONGEST_PAUSE)

    async def _work_and_wait(self, inbox: Inbox) -> None:
        self._woken.clear()
        self._rounds_begun += 1
        version = self._store.db.version()
        now = self._clock.now()  # taken first: a report must not be cut off later than the inbox was read
        await self._fetch(inbox, now)
        more_to_do = make_round(self._store, now)
        set_pulse(self._store, Pulse(inbox_read=now))
        self._down_since = None
        self._sender.wake(may_post=True)
        async with self._round_ended:
            self._last_round = self._rounds_begun
            self._round_ended.notify_all()
        await first_of(
            inbox.wait(IDLE_SECONDS), self._clock.sleep_until(more_to_do), self._woken.wait(), self._commanded(version)
        )

    async def _fetch(self, inbox: Inbox, now: datetime) -> None:
        store = self._store
        cursors = json.decode(store.db.mark("cursors") or "{}", type=dict[str, Cursor])
        async for batch in inbox.fetch(cursors):
            cursors[batch.folder] = batch.cursor
            with store.db.writing():
                store.keep(batch.messages, now, live=True)
                store.db.set_mark("cursors", json.encode(cursors))
            self._batches += 1
            self._webmaster.wake()

    async def _commanded(self, version: int) -> None:
        """Return when another process has written to the game: an approval, a ruling, an import."""
        while self._store.db.version() == version:
            await asyncio.sleep(_GLANCE)
        self._webmaster.wake()

    async def _report(self, error: Exception) -> None:
        try:
            self._record(error)
        except sqlite3.Error as fault:
            await self._sender.report_unwritable(fault)
        else:
            if isinstance(error, sqlite3.OperationalError):  # there was room for the pulse, and no more
                await self._sender.report_unwritable(error)
        self._sender.wake(may_post=False)

    def _record(self, error: Exception) -> None:
        now = self._clock.now()
        self._down_since = self._down_since or now
        subject, text, urgent = "The daemon cannot go on", f"{type(error).__name__}: {error}", False
        if isinstance(error, MailError):
            subject, text = "The inbox cannot be read", error.message
            urgent = error.needs_admin or now - self._down_since >= _TOLERATED
            log.warning("%s", text)
        elif not isinstance(error, sqlite3.OperationalError):
            urgent = True
            log.error("%s", text, exc_info=error)
        with self._store.db.writing():
            last_read = pulse(self._store).inbox_read
            set_pulse(self._store, Pulse(last_read, text))
            if urgent:
                Shift(self._store, now).alert(f"down since {last_read}", subject, text)
