"""Copies of one message: those with the same author and Message-ID. They act once, at the original.

Of copies with the same words, only one is on the timeline. A copy with other words is there too, since only its reading
can show whether it would do something else.
"""

import re
from datetime import datetime
from functools import reduce

from bot.game.actions import Vote
from bot.game.game import Game
from bot.game.moves import Doubt, Option, Reading, unplaced
from bot.game.questions.asking import common_office
from bot.game.responsibility import office_of
from bot.mail.letter import Letter, Nature
from bot.reading.layout.blocks import own_text
from bot.store.journal import Entry, Journal
from bot.store.timeline import Rank, Step, Timeline

# What archives change: the @ of addresses, characters beyond ASCII, the marks before "From", and the line breaks.
_REWRITTEN = re.compile(r"\sat\s|\(at?\)|[\s@?>]|[^\x00-\x7f]")


class Copies:
    def __init__(self, journal: Journal, timeline: Timeline, address: str) -> None:
        self._journal, self._timeline, self._address = journal, timeline, address

    def of(self, entry: Entry, before: int = 2**62) -> list[Entry]:
        """The other copies of this message that could act, in order of arrival."""
        letter = entry.letter
        others = self._journal.entries_with(letter.message_id, before, but=entry.id)
        return [other for other in others if can_act(other.letter) and _share_an_author(other.letter, letter)]

    def are_alike(self, one: Letter, other: Letter) -> bool:
        if is_own_post(other, self._address):
            return True  # the outbox says what the bot's post does, whatever its words
        words = own_text(one.text), own_text(other.text)
        if _both_old(one, other):
            return words[0].split() == words[1].split()
        lacks_text = Nature.UNREADABLE in (one.nature, other.nature) and not (one.text and other.text)
        return lacks_text or comparable_text(words[0]) == comparable_text(words[1])

    def original(self, copies: list[Entry]) -> Entry:
        """Given copies in their order of arrival, choose the one that acts."""
        return reduce(lambda held, new: new if self._displaces(new, held) else held, copies)

    def original_of(self, entry: Entry) -> Entry:
        """Of this copy and the others on the timeline, choose the one that acts."""
        others = [copy for copy in self.of(entry) if step_of(copy) in self._timeline]
        others = [copy for copy in others if not _both_old(copy.letter, entry.letter)]
        return self.original(sorted([entry, *others], key=lambda copy: copy.id)) if others else entry

    def _displaces(self, new: Entry, held: Entry) -> bool:
        """An archived copy never replaces one that the list delivered, which has more headers, or one with a ruling."""
        if not new.live and held.letter.public and not _both_old(new.letter, held.letter):
            came_by_list = held.live and (held.letter.doubt is None or held.letter.route)
            if came_by_list or self._journal.was_ruled_on(held.id, before=new.id):
                return False
        return _precedence(new) < _precedence(held)


def comparable_text(text: str) -> str:
    """The text without whatever lists and archives rewrite, so that every copy of it gives the same."""
    return _REWRITTEN.sub("", text)


def step_of(entry: Entry) -> Step:
    return Step.of(entry.at, Rank.MAIL, entry.id)


def can_act(letter: Letter) -> bool:
    if (letter.forum and not letter.public) or letter.for_desk:
        return False
    return letter.nature in (Nature.PERSONAL, Nature.UNREADABLE)


def as_copy(game: Game, reading: Reading, original: Reading, entry: int) -> Reading:
    """The reading of a copy of message `entry`: empty if it adds nothing to the original, and else a question."""
    done = unplaced(original.actions)
    adds_actions = any(action not in done for action in unplaced(reading.actions))
    if not adds_actions and len(reading.actions) <= len(done) and len(reading.doubts) <= len(original.doubts):
        return Reading()
    offices = {office_of(game, action) for action in reading.actions} | {doubt.office for doubt in reading.doubts}
    counts = [Option("It is a further message, and counts too", reading.actions)] if reading.actions else []
    doubt = Doubt(
        lines=(0, 0),
        reason=f"It has the author and Message-ID of message {entry}, but would do something else.",
        options=(*counts, Option("It is only a copy")),
        office=common_office(offices),
        proposals=tuple(sorted({n for each in reading.actions if isinstance(each, Vote) for n in each.proposals})),
    )
    return Reading(doubts=(doubt,))


def _both_old(one: Letter, other: Letter) -> bool:
    """Version 1 treated copies that differ in wording as separate messages, and its results must not change."""
    return one.version == other.version == 1


def _share_an_author(one: Letter, other: Letter) -> bool:
    """An archive may keep the From that the list wrote, and drop the headers that named the author."""
    is_hidden = one.address == one.forum or other.address == other.forum
    return one.address == other.address or (is_hidden and not _both_old(one, other))


def _precedence(entry: Entry) -> tuple[bool, bool, datetime, int]:
    """The first public copy acts, and a forgery cannot take a true copy's place."""
    return entry.letter.doubt is not None, not entry.letter.public, entry.at, entry.id


def is_own_post(letter: Letter, address: str) -> bool:
    return letter.address == address and letter.public and letter.doubt is None
