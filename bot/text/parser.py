"""Every way in which a phrase of the notation matches some tokens from a given place.

It parses from the top down and remembers each phrase's matches at each place, so a phrase may not begin with itself.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any

from msgspec import Struct

from bot.text.lookahead import Analysis, Kinds
from bot.text.notation import Ahead, AnyOrder, Anything, Either, Phrase, Piece, Repeated, Slot, pieces
from bot.text.tokens import Tokens, key_of

DEEPEST = 60  # phrases within each other
_SHORT = 12  # tokens, in a sentence whose matches are worth keeping
_MOST_RECALLED = 500  # sentences
MOST_WAYS = 5000  # of matching one run of pieces from one place


class TooTangled(Exception):
    """The text can be matched in too many ways, or too deeply. The argument says which."""


class Node(Struct, frozen=True, cache_hash=True, gc=False):
    """A slot with its value, or a phrase whose name has a capital, with the nodes within it."""

    name: str
    start: int
    end: int
    value: Any = None
    parts: tuple[Node, ...] = ()

    def get(self, *names: str) -> Node | None:
        """The first direct part that has one of these names."""
        for part in self.parts:
            if part.name in names:
                return part
        return None

    def all(self, *names: str) -> list[Node]:
        return [part for part in self.parts if part.name in names]

    def within(self, *names: str) -> list[Node]:
        """The outermost nodes that have one of these names, at any depth."""
        found: list[Node] = []
        for part in self.parts:
            if part.name in names:
                found.append(part)
            elif part.parts:
                found += part.within(*names)
        return found

    def of(self, *names: str) -> Any:
        """The value of that slot among its parts, or None."""
        found = self.get(*names)
        return found.value if found else None


Way = tuple[int, tuple[Node, ...]]  # where a match ends, and its nodes
Fillings = Iterable[tuple[Hashable, int]]  # each value that a slot can have, and where it ends. None leaves no node
_Table = dict[tuple[str, int], Sequence[Way]]  # the matches of each phrase or slot at each place
_Matcher = Callable[["Parser", int], Sequence[Way]]
# What a piece begins with, whether it may be left out, and its matcher. One that is just that first token needs none.
_Step = tuple[Kinds | None, bool, _Matcher | None]


class Grammar:
    def __init__(
        self, phrases: Mapping[str, Piece], first: Mapping[str, Iterable[str]] | None = None, tests: Iterable[str] = ()
    ) -> None:
        """`first` may give the kinds of token that a slot begins with, and `tests` the slots that take no token.

        Both only save work: a phrase is not tried where the tokens that it needs are lacking.
        """
        self.phrases = phrases
        self._analysis = Analysis(phrases, first or {}, tests)
        self.recent: dict[Hashable, tuple[_Table, _Table]] = {}  # for `Parser.recall`
        self.needs = cache(self._analysis.of_phrase)
        self._needed_words = cache(self._words_needed)
        self.matcher = cache(self._phrase)  # compiled on first use, since a message needs few phrases

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word that the grammar spells out, or that one of its slots can begin with."""
        literal = (key_of(each) for phrase in self.phrases.values() for each in pieces(phrase) if isinstance(each, str))
        return frozenset(literal).union(*(each.first or () for each in self._analysis.slots.values()))

    def may_match(self, name: str, text: str) -> bool:
        """False if the text lacks a word that the phrase needs, which is quicker to see than its tokens are to make."""
        text = text.casefold()
        return all(needed.search(text) for needed in self._needed_words(name))

    def _words_needed(self, name: str) -> list[re.Pattern[str]]:
        spelt = (kinds for kinds in self.needs(name).somewhere if all(map(str.isalpha, kinds)))
        return [re.compile("|".join(sorted(words))) for words in spelt]

    def _phrase(self, name: str) -> _Matcher:
        first, empty, _, somewhere, single = self.needs(name)
        first, kept = None if empty else first, name[0].isupper()
        if single and first is not None:
            return lambda parser, at: () if first.isdisjoint(parser.kinds[at]) else ((at + 1, ()),)
        body = cache(lambda: self._compile(self.phrases[name]))

        def match(parser: Parser, at: int) -> Sequence[Way]:
            if first is not None and first.isdisjoint(parser.kinds[at]):
                return ()
            ways = parser.matched.get((name, at))
            if ways is None:
                for kinds in somewhere:
                    if parser.lacks(kinds):
                        return ()
                if parser.depth == DEEPEST:
                    raise TooTangled("is nested too deeply")
                parser.depth += 1
                ways = body()(parser, at)
                parser.depth -= 1
                if len(ways) > 1:
                    ways = list(dict.fromkeys(ways))
                if kept and ways:
                    ways = [(end, (Node(name, at, end, None, nodes),)) for end, nodes in ways]
                parser.matched[name, at] = ways
            return ways

        return match

    def _compile(self, piece: Piece) -> _Matcher:
        match piece:
            case str():
                return lambda parser, at: ((at + 1, ()),) if parser.words[at] == piece else ()
            case Slot(name):
                return partial(_fill, name)
            case Phrase(name):
                return self.matcher(name)
            case Anything():
                return lambda parser, at: [(end, ()) for end in range(at, parser.tokens.count + 1)]
            case Repeated(inner):
                return _repeated(self._compile(inner))
            case Ahead(inner, wanted):
                follows = self._compile(inner)
                return lambda parser, at: ((at, ()),) if bool(follows(parser, at)) == wanted else ()
            case AnyOrder(parts):
                return _any_order([self._compile(part) for part in parts])
            case Either((run,)):
                return self._run(run)
        return self._either(piece.runs)

    def _run(self, run: Sequence[Piece]) -> _Matcher:
        if len(run) == 1:
            return self._compile(run[0])
        needs = [self._analysis.of(piece) for piece in run]
        steps = [
            (
                each.first if each.optional or not each.empty else None,
                each.optional,
                None if each.single else self._compile(piece),
            )
            for each, piece in zip(needs, run, strict=True)
        ]

        def match(parser: Parser, at: int) -> Sequence[Way]:
            kinds, rest = parser.kinds, iter(steps)
            nodes: tuple[Node, ...] = ()
            for first, optional, matcher in rest:  # a quick loop for as long as there is only one way
                if first is not None and first.isdisjoint(kinds[at]):
                    if optional:
                        continue
                    return ()
                if matcher is None:
                    at += 1
                    continue
                ways = matcher(parser, at)
                if len(ways) != 1:
                    return ways and _through(parser, [(end, nodes + more) for end, more in ways], rest)
                at, more = ways[0]
                nodes += more
            return ((at, nodes),)

        return match

    def _either(self, runs: Sequence[tuple[Piece, ...]]) -> _Matcher:
        """Only the alternatives that can begin with the next token are tried, and compiled."""
        needs = [self._analysis.of_run(run) for run in runs]
        compiled = cache(lambda index: self._run(runs[index]))
        by_kinds: dict[Kinds, list[tuple[tuple[Kinds, ...], _Matcher]]] = {}

        def match(parser: Parser, at: int) -> Sequence[Way]:
            kinds = parser.kinds[at]
            matchers = by_kinds.get(kinds)
            if matchers is None:
                allowed = (index for index, each in enumerate(needs) if each.allow(kinds))
                matchers = by_kinds[kinds] = [(needs[index].somewhere, compiled(index)) for index in allowed]
            ways: list[Way] = []
            lacks = parser.lacks
            for somewhere, matcher in matchers:
                for needed in somewhere:
                    if lacks(needed):
                        break
                else:
                    ways += matcher(parser, at)
            return ways

        return match


def _fill(name: str, parser: Parser, at: int) -> Sequence[Way]:
    ways = parser.filled.get((name, at))
    if ways is None:
        ways = []
        for value, end in parser.fill(name, at):
            ways.append((end, () if value is None else (Node(name, at, end, value),)))
        parser.filled[name, at] = ways
    return ways


def _through(parser: Parser, ways: Sequence[Way], steps: Iterable[_Step]) -> Sequence[Way]:
    kinds = parser.kinds
    for first, optional, matcher in steps:
        onward: list[Way] = []
        for way in ways:
            at, nodes = way
            if first is not None and first.isdisjoint(kinds[at]):
                if optional:
                    onward.append(way)
            elif matcher is None:
                onward.append((at + 1, nodes))
            else:
                for end, more in matcher(parser, at):
                    onward.append((end, nodes + more))
        if len(onward) > MOST_WAYS:
            raise TooTangled("can be read in too many ways")
        if not (ways := list(dict.fromkeys(onward)) if len(onward) > 1 else onward):
            break
    return ways


def _then(parser: Parser, ways: Sequence[Way], matcher: _Matcher) -> Sequence[Way]:
    return _through(parser, ways, [(None, False, matcher)])


def _repeated(matcher: _Matcher) -> _Matcher:
    def match(parser: Parser, at: int) -> Sequence[Way]:
        found: dict[Way, None] = {}
        ways: Sequence[Way] = ((at, ()),)
        while ways := [way for way in ways if way not in found]:
            found |= dict.fromkeys(ways)
            if len(found) > MOST_WAYS:
                raise TooTangled("can be read in too many ways")
            ways = _then(parser, ways, matcher)
        return list(found)

    return match


def _any_order(parts: Sequence[_Matcher]) -> _Matcher:
    def match(parser: Parser, at: int) -> Sequence[Way]:
        reached: list[dict[Way, None]] = [{} for _ in range(2 ** len(parts))]  # by the set of parts used, as bits
        reached[0][at, ()] = None
        for used, ways in enumerate(reached):
            for index, part in enumerate(parts if ways else ()):
                if not used & 1 << index:
                    reached[used | 1 << index] |= dict.fromkeys(_then(parser, list(ways), part))
        return list(reached[-1])

    return match


class Parser:
    """One run of tokens, and what has been matched in it. A subclass says what fills each slot."""

    def __init__(self, grammar: Grammar, tokens: Tokens, kinds: list[Kinds] | None = None) -> None:
        self.grammar, self.tokens, self.words = grammar, tokens, tokens.words
        known = grammar.words
        self.kinds = kinds or [frozenset({key_of(word)} & known) for word in self.words]
        self.lacks = frozenset().union(*self.kinds).isdisjoint  # whether it has no token of some kinds
        self.matched: _Table = {}
        self.filled: _Table = {}
        self.depth = 0

    def recall(self, by_words_alone: Container[str] = ()) -> None:
        """Take over the matches of the last sentence that had the same tokens, if every slot is filled as it was then.

        A phrase's matches depend on nothing else. Short sentences, such as "FOR" and "I support.", recur all the time.
        The slots that are filled `by_words_alone` need no second look.
        """
        recent = self.grammar.recent
        if self.tokens.count > _SHORT:
            return
        if len(recent) > _MOST_RECALLED:
            recent.clear()
        key = tuple(self.words), tuple(self.kinds)
        if key in recent:
            matched, filled = recent[key]
            self.matched = matched.copy()
            for place, ways in filled.items():
                if place[0] in by_words_alone:
                    self.filled[place] = ways
                elif _fill(place[0], self, place[1]) != ways:
                    self.matched, self.filled = {}, {}
                    break
        recent[key] = self.matched, self.filled

    def fill(self, name: str, at: int) -> Fillings:
        raise KeyError(name)

    def slot(self, name: str, at: int) -> Sequence[Way]:
        return _fill(name, self, at)

    def ways(self, name: str, at: int) -> Sequence[Way]:
        return self.grammar.matcher(name)(self, at)

    def matches(self, name: str, at: int) -> list[Node]:
        """Each match of the phrase as one node, whether or not its name has a capital."""
        if name[0].isupper():
            return [nodes[0] for _, nodes in self.ways(name, at)]
        return [Node(name, at, end, None, nodes) for end, nodes in self.ways(name, at)]

    def longest(self, name: str, at: int) -> Node | None:
        return max(self.matches(name, at), key=lambda node: node.end, default=None)

    def whole(self, name: str, start: int = 0, end: int | None = None) -> Node | None:
        """A match that accounts for every token between the two places."""
        end = self.tokens.count if end is None else end
        for reached, nodes in self.grammar.matcher(name)(self, start):
            if reached == end:
                return nodes[0] if name[0].isupper() else Node(name, start, end, None, nodes)
        return None

    def places(self, name: str, start: int = 0, end: int | None = None) -> Iterable[int]:
        """The places at which the phrase could begin, judging by its first token alone."""
        first, empty, _, somewhere, _ = self.grammar.needs(name)
        if any(map(self.lacks, somewhere)):
            return ()
        places = range(start, self.tokens.count if end is None else end)
        return places if first is None or empty else [at for at in places if not first.isdisjoint(self.kinds[at])]

    def search(self, name: str, start: int = 0, end: int | None = None) -> Iterator[Node]:
        """The longest match at each place where there is one, wholly between the two places."""
        for at in self.places(name, start, end):
            if self.ways(name, at) and (found := [n for n in self.matches(name, at) if end is None or n.end <= end]):
                yield max(found, key=lambda node: node.end)

    def find(self, name: str, start: int = 0, end: int | None = None) -> Node | None:
        return next(self.search(name, start, end), None)
