"""Which election or poll a message is about, where a clause does not say: by its words, quotations or thread."""

import re
from collections.abc import Iterator

from bot.game.actions import OnPoll
from bot.game.elections.finding import about, poll_of
from bot.game.game import Game
from bot.game.state import Poll, Status
from bot.reading.message import Message, remembered
from bot.text.parser import Node

# Most mail has none of these, and so needs no closer look.
_OF_AN_ELECTION = re.compile(r"\b(?:elections?|sortitions?|candida(?:te|tes|cy)|run-?off)\b", re.I)
_OF_AN_APPEAL = re.compile(r"\b(?:moot|appeal|public confidence)\b", re.I)
_RECENT = 400  # characters of the sender's own, before a clause
_QUOTED = 2000  # characters at each end of a quotation


def polls_in(message: Message, node: Node) -> list[OnPoll]:
    """Those that a match names outright."""
    offices = (OnPoll(office=each.value) for each in ([node] if node.name == "office" else node.within("office")))
    return [*offices, *(OnPoll(case=each.value) for each in node.within("case_id"))]


@remembered
def _spoken_of(message: Message, text: str) -> list[OnPoll] | None:
    """The polls that a text names, in order. It is empty if the text speaks of some poll, and None if of none."""
    if not (_OF_AN_ELECTION.search(text) or (message.game.state.polls and _OF_AN_APPEAL.search(text))):
        return None
    ends = text if len(text) < 2 * _QUOTED else f"{text[:_QUOTED]}\n\n{text[-_QUOTED:]}"
    named = [poll for node in message.scan(ends).search("poll_named") for poll in polls_in(message, node)]
    return list(dict.fromkeys(named)) if named or message.game.state.live_polls() else None


def _answered(message: Message) -> list[OnPoll] | None:
    """Those that were begun, opened or voted on in the message that this one answers."""
    polls = message.game.state.live_polls()
    if not polls or message.answered is None:
        return None
    return [about(poll) for poll in polls if message.answered in _entries(poll)] or None


def _entries(poll: Poll) -> Iterator[int | None]:
    yield from (poll.source.entry, poll.opened_in)
    yield from (ballot.source.entry for cast in poll.ballots.values() for ballot in cast)


def is_any_poll_voting(game: Game) -> bool:
    return any(poll.status == Status.VOTING for poll in game.state.live_polls())


def clues(message: Message, offset: int) -> list[list[OnPoll]]:
    """What each source that speaks of a poll names, the nearest first. It is empty outside any poll's thread."""
    own = _spoken_of(message, message.behind(offset, _RECENT))
    quoted = (_spoken_of(message, text) for text in message.quotations())
    found = [own and own[-1:], *quoted, _spoken_of(message, message.letter.subject), _answered(message)]
    return [each for each in found if each is not None]


def likeliest(message: Message, offset: int, fitting: list[Poll]) -> list[OnPoll]:
    """The nearest clue decides. If it names several, those that fit are preferred, and later clues may narrow them."""
    named = [each for each in clues(message, offset) if each]
    if not named:
        return [about(poll) for poll in fitting]
    if len(named) > 1 and _spoken_of(message, message.behind(offset, _RECENT)) and named[0][0] not in named[1]:
        named = [named[0] + named[1]]  # the sender's own words may only mention another than the thread's
    likely = [each for each in named[0] if poll_of(message.game, each) in fitting] or named[0]
    for clue in named[1:]:
        likely = [each for each in likely if each in clue] or likely
    return likely


def quotes_a_poll(message: Message) -> bool:
    """Whether the nearest quotation names one that is under way."""
    named = (poll for text in message.quotations()[:1] for poll in _spoken_of(message, text) or ())
    return any(poll_of(message.game, poll) for poll in named)
