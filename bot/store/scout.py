"""Another process reads a little way ahead of the play, which then needs only to check that each reading holds."""

from concurrent.futures import Future

from msgspec import json

from bot.game.moves import Reading
from bot.game.state import State
from bot.game.table import Game, NoDice
from bot.mail.letter import Letter
from bot.packs.schema import Pack
from bot.reading.forecasts import Answers, still_true
from bot.reading.reader import forecast
from bot.store.journal import Journal, built
from bot.store.timeline import FIRST, LAST, Rank, Step, Timeline
from bot.store.workers import Workers

STRIDE = 50  # steps to a task
LEAD = 100  # steps. With fewer the play has to wait, and with more the game has more often changed meanwhile
_LETTER, _READING, _STATE = json.Decoder(Letter), json.Decoder(Reading), json.Decoder(State)
Forecasts = dict[int, tuple[bytes, Answers]]  # by entry; each reading is in JSON, which is quicker than a pickle


class Scout:
    def __init__(self, journal: Journal, timeline: Timeline, workers: Workers) -> None:
        self._journal, self._timeline, self._workers = journal, timeline, workers
        self._tasks: dict[int, tuple[Pack, Future[Forecasts]]] = {}  # by entry
        self._lagging = False  # the play has just had to wait, and so keeps some of the next task for itself
        self._sets_out = FIRST  # again, at this step

    def keep_ahead(self, step: Step, game: Game, pack: int) -> None:
        """Call before each step, with the number of the pack in force."""
        if step < self._sets_out:
            return
        ahead = list(self._timeline.steps(step, LAST, LEAD + STRIDE))
        self._sets_out = ahead[STRIDE - 1] if len(ahead) > STRIDE else LAST
        share, self._lagging = ahead[LEAD + (STRIDE // 3 if self._lagging else 0) :], False
        if letters := self._journal.unread([each.ref for each in share if each.rank == Rank.MAIL]):
            task = self._workers.submit(_forecast, letters, self._journal.pack_document(pack), json.encode(game.state))
            self._tasks |= dict.fromkeys(letters, (game.pack, task))

    def reading(self, entry: int, game: Game) -> Reading | None:
        """Exactly what the reader would make of it now, or None."""
        pack, task = self._tasks.pop(entry, (None, None))
        self._lagging |= bool(task and not task.done())
        found = task.result().get(entry) if task and pack is game.pack else None
        return _READING.decode(found[0]) if found and still_true(found[1], game) else None


def _forecast(letters: dict[int, bytes], pack: str, state: bytes) -> Forecasts:
    game = Game(built(pack), _STATE.decode(state), NoDice())
    made = ((entry, forecast(_LETTER.decode(letter), game)) for entry, letter in letters.items())
    return {entry: (json.encode(found[0]), found[1]) for entry, found in made if found}
