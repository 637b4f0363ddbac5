"""Which proposals a title, a quotation or a row refers to."""

import re
from collections.abc import Iterable

from bot.game.actions import Vote
from bot.game.state import Proposal, Status
from bot.reading.message import Message, remembered
from bot.reading.unclear import Unclear
from bot.text.near import nearest
from bot.text.titles import same_title, title_words
from bot.text.words import caseless, straighten

_ROW = re.compile(r"\n[ \t|*-]{0,9}(?:ID:?[ \t]{0,20}|proposal |[#P])?(\d{1,7})(?![\d:/.-]\d)", re.I)
_ANY_ROW = re.compile(r"[^\w\s]?(?:ID:? *)?(\d{3,7})(?:\S{0,2}\s{2}|\s*$)")
_NUMBER = re.compile(r"(?<![\d.])\d{2,7}(?!\d)")
_SMALL_WORDS = frozenset({"the", "a", "an", "of", "to", "one", "proposal"})
_SHORTEST_TITLE = 6  # a shorter one may be in a text by chance


def open_proposals(message: Message) -> dict[int, Proposal]:
    return {p.id: p for p in message.game.state.proposals.values() if p.status == Status.VOTING and p.id is not None}


def by_title(message: Message, typed: str) -> Proposal | None:
    """The one live proposal with this title or, failing that, whose title these words shorten or slightly misspell."""
    words, candidates = title_words(typed), message.live_proposals
    exact = [proposal for proposal in candidates if words and same_title(proposal.title, typed)]
    exact = [proposal for proposal in exact if proposal.status == Status.VOTING] or exact
    if len(exact) > 1:
        raise Unclear(f'Several proposals are titled "{typed}".', proposals=[p.id for p in exact if p.id is not None])
    telling = [word for word in words if word not in _SMALL_WORDS]
    if exact or not 0 < len(telling) < 12:
        return only(exact)
    return only(proposal for proposal in candidates if _shortens(telling, title_words(proposal.title)))


def only(proposals: Iterable[Proposal]) -> Proposal | None:
    found = list(proposals)
    return found[0] if len(found) == 1 else None


def _shortens(typed: list[str], title: list[str]) -> bool:
    """Whether the words shorten the title. Each must come from it, and one of three letters or more must be exact."""
    sure = any(len(word) > 2 and (word in title or word + "s" in title) for word in typed)
    return sure and all(word in title or any(_stands_for(word, full) for full in title) for word in typed)


def _stands_for(word: str, full: str) -> bool:
    letters = iter(full)
    cut_short = len(word) > 1 and word[0] == full[0] and all(letter in letters for letter in word)
    return word.isalpha() and (cut_short or (len(word) > 2 and nearest(word, [full]) == [full]))


@remembered
def rows_in(message: Message, text: str) -> list[tuple[int, int]]:
    """The number and offset of each line that begins with a proposal's number.

    In a game of one proposal to a turn, the last result is often quoted beside the open proposal, and is then no row.
    """
    rows = [(n, row.start()) for row in _ROW.finditer(f"\n{text}") if message.is_numbered(n := int(row[1]))]
    if rows and message.game.pack.proposals.one_each:
        named = open_proposals(message).keys() & set(map(int, _NUMBER.findall(text)))
        return [row for row in rows if row[0] in named] if named else rows
    return rows


@remembered
def mentioned_in(message: Message, text: str) -> list[int]:
    """The proposals of a text's rows or, if it has none, the open ones that it names in any way."""
    if rows := rows_in(message, text):
        return list(dict.fromkeys(number for number, _ in rows))
    return named_in(message, text)


def named_in(message: Message, text: str) -> list[int]:
    """The open proposals that a text has by number or by title."""
    numbers, words = set(map(int, _NUMBER.findall(text))), caseless(text)
    titles = {number: caseless(straighten(each.title or "")) for number, each in open_proposals(message).items()}
    return [n for n, title in titles.items() if n in numbers or (len(title) >= _SHORTEST_TITLE and title in words)]


def quoted_proposals(message: Message, below: bool = False) -> list[int]:
    return next(filter(None, (mentioned_in(message, text) for text in message.quotations(below))), [])


def row_above(message: Message) -> tuple[int, ...]:
    """The proposal whose row or text the sender is writing under."""
    return message.topic.row or _last_row(message, message.neighbour(-1))


@remembered
def _last_row(message: Message, quotation: str) -> tuple[int, ...]:
    """The row that a quotation ends with. Of several rows, the last is meant only if little follows it."""
    rows = rows_in(message, quotation)
    if not rows:
        return ()
    number, start = rows[-1]
    row, *below = quotation[start:].split("\n")
    further = [line for line in below if any(map(str.isalnum, line))]
    if len(rows) > 1 and _is_prose(message, row, number):
        return ()
    if any(_heads_another(message, line, number) for line in further):
        return ()
    heads_its_text = quotation[start:].lstrip()[:2].upper() in ("ID", "PR")
    return (number,) if len(rows) == 1 or heads_its_text or len(further) < 3 else ()


def _is_prose(message: Message, row: str, number: int) -> bool:
    """Whether the line is a sentence that only begins with the number, as one in another proposal's text may."""
    proposal = message.game.proposal(number)
    return row.rstrip().endswith(".") and not (proposal and {*title_words(proposal.title)} & {*title_words(row)})


def _heads_another(message: Message, line: str, number: int) -> bool:
    """Whether a line below a proposal's row may be another's, with a number that the bot lacks or with only a title."""
    if row := _ANY_ROW.match(line):
        return len(row[1]) == len(str(number)) and int(row[1]) != number
    words = caseless(line).removeprefix("title:").strip()
    titles = (caseless(each.title or "") for n, each in open_proposals(message).items() if n != number)
    return any(len(title) >= _SHORTEST_TITLE and words.startswith(title) for title in titles)


def awaits_vote(message: Message) -> bool:
    """Whether the sender is writing under a row, and has not yet voted on it."""
    return not message.done(Vote, message.settled) and bool(row_above(message))


def awaits_proposal(message: Message) -> bool:
    """Whether, in a game of one proposal to a turn, it is the sender's turn to make one."""
    game = message.game
    has_turn = any(turn.player == message.sender_name for turn in game.state.turns.values())
    return game.pack.proposals.one_each and has_turn and not open_proposals(message)
