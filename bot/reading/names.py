"""Players' names as mail spells them: in any case, by an alias, or without their full stops."""

import re
from collections import defaultdict
from functools import lru_cache

from bot.game.table import Game, Spellings
from bot.reading.delimiters import straighten

_BETWEEN_WORDS = re.compile(r"[.\s]+")
_INITIAL = re.compile(r"(\w+)\.")
_START = re.compile(r"(?<![\w'])\S")
_NEXT_START = re.compile(rf"\s*+{_START.pattern}")
_MENTION = re.compile(r"@[^@]")  # as in "@Elm"


class Names:
    def __init__(self, spellings: Spellings) -> None:
        pairs = sorted(spellings.pairs, key=lambda pair: pair[0] == pair[1])  # a name outranks another's alias
        self._exact = dict(pairs)
        self.by_key = {key: name for spelling, name in pairs if (key := _key(spelling))}
        self.initials = {word for spelling in self._exact for word in _INITIAL.findall(spelling.casefold())}
        alike: dict[str, list[str]] = defaultdict(list)
        for spelling in self._exact:
            alike[_key(spelling)[:1]].append(spelling)
        # A pattern for each first letter, compiled when it is needed: one for a whole old roster takes 50 ms.
        self._beginning = lru_cache(lambda first: _any_name(alike.get(first.casefold()[0], [])))

    def at(self, text: str, pos: int = 0, end: int | None = None) -> tuple[str, int] | None:
        """The name that comes next in the text, and where it ends."""
        end = len(text) if end is None else end
        start = _NEXT_START.match(text, pos, end)
        return self._beginning_at(text, start.end() - 1, end) if start else None

    def find(self, text: str) -> str | None:
        """The name that the whole text spells."""
        return self._exact.get(text) or self.by_key.get(_key(text))

    def within(self, text: str, pos: int = 0, end: int | None = None) -> list[str]:
        """Every name in the text, in order."""
        end, names = len(text) if end is None else end, []
        for start in _START.finditer(text, pos, end):
            if start.start() >= pos and (found := self._beginning_at(text, start.start(), end)):
                name, pos = found
                names.append(name)
        return names

    def _beginning_at(self, text: str, pos: int, end: int) -> tuple[str, int] | None:
        if found := self._beginning(text[pos]).match(text, pos, end):
            return (name, found.end()) if (name := self.find(found[0])) else None
        return self._beginning_at(text, pos + 1, end) if _MENTION.match(text, pos, end) else None


def names_of(game: Game) -> Names:
    return _names(game.spellings)


_names = lru_cache(maxsize=4)(Names)


def _any_name(spellings: list[str]) -> re.Pattern[str]:
    ways = sorted(map(_pattern, spellings), key=len, reverse=True)
    return re.compile(rf"(?:{'|'.join(ways) or '(?!)'})(?!\w|-\w|@)", re.I)


def _key(spelling: str) -> str:
    return _BETWEEN_WORDS.sub("", straighten(spelling)).casefold()


def _pattern(spelling: str) -> str:
    words = _BETWEEN_WORDS.split(straighten(spelling).strip(". "))
    return r"[.\s]{0,9}".join(map(re.escape, words)) + (r"\.?" if spelling.endswith(".") else "")
