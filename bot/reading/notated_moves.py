"""Moves in a game's own notation, as in "Alder : [Wild] Bank (CN)". A move is read whole, or else is a question."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from bot.game.actions import Custom
from bot.game.moves import Option
from bot.reading.doubts import QUOTED_IN_REASON, ask, shortened, unclear_bearing
from bot.reading.gate import recording, signs
from bot.reading.layout.blocks import only_greets
from bot.reading.message import Message, Passage
from bot.reading.phrasings import OWN, Notation
from bot.reading.sentence import Sentence
from bot.text.tokens import BRACED
from bot.text.words import Span

_LINE = re.compile(r"^[ \t]*(\S.*?)[ \t]*$", re.M)
_BRACKET = re.compile(r"[\[(]")
_BETWEEN_PARTS = frozenset({",", ";", ".", "!", "and", "then", BRACED})
_LONGEST = 1000  # characters
_WRAPPED = 58  # characters; no mail program wraps a shorter line
_MOST_READINGS = 3  # that are kept for each place in a move


class _Reading(NamedTuple):
    """One way to read a move up to some place. The best leaves fewest tokens unmatched, in the fewest parts."""

    unmatched: int  # tokens that are in a blank or between parts, and so no word of the notation
    parts: tuple[Custom, ...]

    @property
    def rank(self) -> tuple[int, int]:
        return self.unmatched, len(self.parts)


class Move(NamedTuple):
    """Some lines that are meant as a move."""

    span: Span
    mover: str
    readings: list[Custom]  # none if some of its words are not known
    stuck: str  # the words from the first that is not known
    above: str  # the line above, if that breaks off so that the move may complete its sentence


def moves_in(message: Message) -> list[Move]:
    """Those of the current block. In a judge's or a caller's arguments, a move is only evidence."""
    if not message.lexicon.phrasings.notations or message.arguing:
        return []
    moves: list[Move] = []
    lines = [line.span(1) for line in _LINE.finditer(message.text, message.block.start, message.block.end)]
    for at, (start, _) in enumerate(lines):
        if (moves and start < moves[-1].span[1]) or _is_enclosed(message, start) or not _may_begin(message, *lines[at]):
            continue
        span, follows_move = (start, _end(message, lines, at)), moves and moves[-1].span[1] == lines[at - 1][1]
        above = _broken_off(message, lines[at - 1], start) if at and not follows_move else ""
        moves += [*_attempts(message, span, above)][:1] if span[1] - start <= _LONGEST else []
    return moves


def _may_begin(message: Message, start: int, end: int) -> bool:
    sentence = message.scan_line(start, end).sentence
    cues = (rule for notation in message.lexicon.phrasings.notations for rule in notation.cues)
    return _mover(sentence)[0] == message.sender_name or any(map(sentence.find, cues))


def _broken_off(message: Message, line: Span, below: int) -> str:
    text = message.text[slice(*line)]
    is_apart = message.text.count("\n", line[1], below) > 1 or not (text[-1].isalnum() or text[-1] == ",")
    return "" if is_apart or only_greets(text) or message.scan_line(*line).are("announcing") else text


def _is_enclosed(message: Message, start: int) -> bool:
    """The outline hides the line breaks within braces, quotation marks and comments."""
    newline = message.text.rfind("\n", 0, start)
    return newline >= 0 and message.view[newline] != "\n"


def _end(message: Message, lines: list[Span], at: int) -> int:
    """A move goes on to the next line if a bracket is open, if that begins with one, or if it was wrapped."""
    text, (start, end) = message.text, lines[at]
    for above, (first, last) in zip(lines[at : at + 20], lines[at + 1 : at + 21], strict=False):
        so_far, below = text[start:end], text[first:last]
        is_open = any(so_far.count(opener) > so_far.count(closer) for opener, closer in ("[]", "{}"))
        wrapped = end - above[0] + len(below.split()[0]) >= _WRAPPED and (
            _BRACKET.search(below) or so_far[-1].isalnum()
        )
        if text.count("\n", end, first) > 1 or not (is_open or below[0] in "[{" or wrapped):
            break
        if not is_open and _mover(message.scan(below).sentence)[0]:
            break
        end = last
    return end


def _mover(sentence: Sentence) -> tuple[str | None, int]:
    """The player whose name and a colon or dash begin the line, if any, and the place after those."""
    named = [(str(name), end + 1) for name, end in sentence.fill("player", 0) if sentence.words[end] in (":", "-", "–")]
    return named[0] if named else (None, 0)


def _attempts(message: Message, span: Span, above: str) -> Iterator[Move]:
    """It takes the sender's own name, or one of the pack's cues, to tell a move from chat."""
    text = message.text[slice(*span)]
    sentence = message.scan(text).sentence
    mover, start = _mover(sentence)
    for notation in message.lexicon.phrasings.notations:
        cues = {at for rule in notation.cues for at in range(start, sentence.count) if sentence.ways(rule, at)}
        is_own = mover == message.sender_name
        if not (cues or is_own):
            continue
        reached, readings = _readings(sentence, notation, start)
        begins_as_one = not above and any(at == start or at < reached for at in cues)
        if readings or begins_as_one or (is_own and _BRACKET.search(text)):
            stuck = sentence.tokens.typed(reached, sentence.count)
            yield Move(span, mover or message.sender_name, readings, stuck, above)


def _readings(sentence: Sentence, notation: Notation, start: int) -> tuple[int, list[Custom]]:
    """The furthest place that whole parts reach and, if that is the end, the best ways to read them."""
    reaching: dict[int, list[_Reading]] = {start: [_Reading(0, ())]}
    for at in range(start, sentence.count):
        if at not in reaching:
            continue
        sentence.context.effort.spend(len(notation.parts))
        best = _best(reaching[at])
        if sentence.words[at] in _BETWEEN_PARTS:
            reaching.setdefault(at + 1, []).extend(_Reading(each.unmatched + 1, each.parts) for each in best)
        for end, in_blanks, part in _parts_at(sentence, notation, at):
            longer = (_Reading(each.unmatched + in_blanks, (*each.parts, part)) for each in best)
            reaching.setdefault(end, []).extend(longer)
    whole = _best(reaching.get(sentence.count, []))
    return max(reaching), [Custom(name=notation.action, parts=each.parts) for each in whole if each.parts]


def _parts_at(sentence: Sentence, notation: Notation, at: int) -> Iterator[tuple[int, int, Custom]]:
    for name, rule in notation.parts:
        for end, nodes in sentence.ways(rule, at):
            blanks = [node for node in nodes if node.name.startswith(OWN) and node.value is not None]
            values = {node.name.removeprefix(OWN): node.value for node in blanks}
            if end > at and all(values[node.name.removeprefix(OWN)] == node.value for node in blanks):
                yield end, sum(node.end - node.start for node in blanks), Custom(name=name, values=values)


def _best(readings: list[_Reading]) -> list[_Reading]:
    ranked = groupby(sorted(readings, key=lambda each: each.rank), key=lambda each: each.rank)
    best = next((list(alike) for _, alike in ranked), [])
    return list({repr(each.parts): each for each in best}.values())[:_MOST_READINGS]


def take(message: Message, move: Move, moves: list[Move]) -> None:
    """Record a move, or ask about it. `moves` are all those of its block."""
    start, end = move.span
    lines, words = message.lines(start, end), message.scan(message.text[start:end])
    own = [each for each in moves if each.mover == message.sender_name]
    if start < message.topic.example or (own and move not in own):  # a player may recite the moves before theirs
        message.passages.append(Passage(move.span))
        return
    actions = [replace(each, by=None if move in own else move.mover) for each in move.readings]
    taken_back = signs.TAKEN_BACK if words.find("taking_back") else None
    if reason := recording.doubt_from_above(message, start) or _doubt(move, own or moves) or taken_back:
        ask(message, lines, reason, [Option(_label(each), (each,)) for each in actions], Custom)
        return
    recording.record(message, actions, lines)
    for at, (first, last) in enumerate(words.sentence.tokens.spans):
        if words.sentence.words[at] == BRACED:
            message.passages.append(Passage((start + first, start + last), beside=lines))


def _doubt(move: Move, rivals: list[Move]) -> str | None:
    if not move.readings:
        return f'"{shortened(move.stuck, QUOTED_IN_REASON)}" is not in the notation that the bot knows.'
    if len(move.readings) > 1:
        return "It can be read in more than one way."
    if len(rivals) > 1:
        return "The message has several moves, and may be repeating earlier ones."
    return unclear_bearing(move.above) if move.above else None


def _label(move: Custom) -> str:
    return "; ".join(" ".join([part.name.replace("_", " "), *map(str, part.values.values())]) for part in move.parts)
