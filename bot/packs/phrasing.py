"""The notation in which a pack writes what players say: "(buy|create) {kind} [for {payment}]".

`(a|b)` is a choice, `[a]` may be left out, `{name}` is a blank, `<name>` stands for one of the pack's phrases and
`...` for any words. Parts divided by `;` may come in any order.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

WORD = r"\d+|[^\W\d_]+|\S"
MOST_PARTS = 6  # every order of the parts is tried
_MARK = re.compile(rf"\{{\w+\}}|<\w+>|\.\.\.|{WORD}")


class Gap(Struct, frozen=True):
    blank: str


class Phrase(Struct, frozen=True):
    name: str


class Anything(Struct, frozen=True):
    pass


class Either(Struct, frozen=True):
    """Alternatives, each a run of pieces. One that may be left out has an empty run."""

    runs: tuple[tuple[Piece, ...], ...]


Piece = str | Gap | Phrase | Anything | Either


def fold(word: str) -> str:
    """The form in which words are compared: no case, and no plural."""
    word = word.casefold()
    return word[:-1] if len(word) > 2 and word.endswith("s") else word


class Phrasing:
    def __init__(self, text: str, parts: tuple[Either, ...]) -> None:
        self.text, self.parts = text, parts

    @classmethod
    def parse(cls, written: object) -> Phrasing:
        if not isinstance(written, str) or not written.strip():
            raise ValueError('a phrasing is some words in quotes, such as "plant {number} trees"')
        parts = written.split(";")
        if len(parts) > MOST_PARTS or len(written) > 500:
            raise ValueError(f"a phrasing has at most {MOST_PARTS} parts and 500 characters. Write it as two")
        try:
            return cls(written, tuple(_either(iter(_MARK.findall(part)), "") for part in parts))
        except (ValueError, RecursionError):
            raise ValueError(f"the brackets in {written!r} do not pair up") from None

    def pieces(self) -> Iterator[Piece]:
        waiting: list[Piece] = list(self.parts)
        while waiting:
            yield (piece := waiting.pop())
            if isinstance(piece, Either):
                waiting.extend(inner for run in piece.runs for inner in run)

    def opening(self) -> Phrasing:
        """As far as the first piece that cannot be left out."""
        runs = []
        for run in next((part for part in self.parts if not _optional(part)), self.parts[0]).runs:
            needed = next((index for index, piece in enumerate(run) if not _optional(piece)), len(run))
            runs.append(run[: needed + 1])
        return Phrasing(self.text, (Either(tuple(runs)),))

    def __repr__(self) -> str:
        return self.text


def _optional(piece: Piece) -> bool:
    return isinstance(piece, Anything) or (
        isinstance(piece, Either) and any(all(map(_optional, run)) for run in piece.runs)
    )


def _either(marks: Iterator[str], closer: str) -> Either:
    runs: list[list[Piece]] = [[]]
    for mark in marks:
        if mark == closer:
            return Either(tuple(map(tuple, runs)) + (((),) if closer == "]" else ()))
        if mark == "|":
            runs.append([])
        else:
            runs[-1].append(_piece(mark, marks))
    if closer:
        raise ValueError
    return Either(tuple(map(tuple, runs)))


def _piece(mark: str, marks: Iterator[str]) -> Piece:
    if mark in ("(", "["):
        return _either(marks, ")" if mark == "(" else "]")
    if mark in (")", "]", "{", "}"):
        raise ValueError
    if mark == "...":
        return Anything()
    if len(mark) > 1 and mark[0] in "{<":
        return Gap(mark[1:-1]) if mark[0] == "{" else Phrase(mark[1:-1])
    return fold(mark)


class Saying(Struct, frozen=True):
    """A phrasing or a cue of a custom action."""

    action: str
    phrasing: Phrasing
    cue: bool
    keywords: tuple[re.Pattern[str], ...]  # a match has a word of each, so most sentences are dismissed at a glance

    @classmethod
    def of(cls, action: str, phrasing: Phrasing, phrases: Mapping[str, Phrasing], *, cue: bool) -> Saying:
        keywords = (re.compile("|".join(map(re.escape, sorted(words)))) for words in _keywords(phrasing.parts, phrases))
        return cls(action, phrasing, cue, tuple(keywords))


def _keywords(run: tuple[Piece, ...], phrases: Mapping[str, Phrasing]) -> list[frozenset[str]]:
    """The rarest first, taking long words to be rare."""
    needs: list[frozenset[str]] = []
    for piece in run:
        if isinstance(piece, Phrase):
            needs += _keywords(phrases[piece.name].parts, phrases)
        elif isinstance(piece, Either):
            each = [_keywords(inner, phrases) for inner in piece.runs]
            if all(each):
                needs += each[0] if len(each) == 1 else [frozenset().union(*(sets[0] for sets in each))]
        elif isinstance(piece, str) and piece.isalpha() and piece != "am":  # "2" may be said "two", and "am" "'m"
            needs.append(frozenset({piece}))
    return sorted(needs, key=lambda words: (-min(4, *map(len, words)), len(words)))
