"""One sentence or line of a message, ready to be matched against the grammar."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from msgspec import Struct

from bot.reading.context import Context
from bot.reading.phrasings import OWN, Saying
from bot.text.parser import Fillings, Node, Parser
from bot.text.tokens import BRACED, QUOTED, Tokens
from bot.text.words import Span

# What fills each slot that the pack's terms do not. bot.reading.slots fills this in.
FILLERS: dict[str, Callable[..., Fillings]] = {}

_WRAPPED = 58  # characters; no mail program wraps a shorter line
_LONGEST_WORD = 40  # characters; the rest of a longer one tells nothing of its kind
_LONGEST_ASIDE = 120  # tokens
_NOT_MARKS = frozenset({QUOTED, BRACED, "'s", "'m", "'d", "'ll", "'ve", "'re"})


class Sentence(Parser):
    def __init__(self, context: Context, tokens: Tokens) -> None:
        kinds = [context.lexicon.kinds(raw[:_LONGEST_WORD]) for raw in tokens.raws]
        for known, kind in context.first_words:
            if not known.keys().isdisjoint(tokens.words):
                kinds = [each | kind if word in known else each for each, word in zip(kinds, tokens.words, strict=True)]
        super().__init__(context.lexicon.grammar, tokens, kinds)
        self.context, self.count = context, tokens.count
        self._sayings: list[Saying] | None = None
        self._terms = context.lexicon.terms
        self.recall(context.lexicon.plain_slots)

    def fill(self, name: str, at: int) -> Fillings:
        if name in self._terms:
            return self._terms[name].at(self.words, at)
        return FILLERS[name](self, at) if name in FILLERS else FILLERS[OWN](self, at, name.removeprefix(OWN))

    @property
    def sayings(self) -> list[Saying]:
        """The pack's phrasings and cues whose keywords are all in the sentence."""
        if self._sayings is None:
            self._sayings = self.context.lexicon.phrasings.possible(self.words)
        return self._sayings

    def ends(self, name: str, at: int) -> list[int]:
        return [end for end, _ in self.ways(name, at)]

    def typed(self, node: Node) -> str:
        return self.tokens.typed(node.start, node.end)

    def span(self, node: Node) -> Span:
        return self.tokens.span(node.start, node.end)

    def raw(self, at: int) -> str:
        """One token, in the case that it was typed in."""
        return self.tokens.raws[at]

    def is_mark(self, at: int) -> bool:
        """Whether the token is punctuation, or the sentence has ended."""
        return not self.words[at][:1].isalnum() and self.words[at] not in _NOT_MARKS

    def begins_line(self, at: int) -> bool:
        return "\n" in self.tokens.gap(at)

    def joins(self, at: int) -> bool:
        """Whether the word before this place shows that the sentence goes on."""
        is_quiet = not self.raw(at - 1).isupper() or self.ways("index", at - 1)
        in_list = self.words[at - 1] == "," and at > 1 and self.slot("live_id", at - 2) and self.slot("live_id", at)
        return bool(in_list or (is_quiet and self.ways("joining", at - 1))) or self.ends_a_ballot(at)

    def ends_a_ballot(self, at: int) -> bool:
        """Whether the words here complete a ballot, as "702." does after "AGAINST", wherever the line was wrapped."""
        return bool(self.slot("vote", at - 1) and self.ways("wrapped_subjects", at))

    def follows_short_line(self, at: int) -> bool:
        """Whether the token begins a line because the writer broke the one above, and not a mail program."""
        if not (at and self.begins_line(at)):
            return False
        end = self.tokens.spans[at - 1][1]
        start = self.tokens.text.rfind("\n", 0, end) + 1
        return end - start + len(self.words[at]) < _WRAPPED and not self.joins(at)

    def touches(self, at: int) -> bool:
        """Whether no space comes before the token."""
        return not self.tokens.gap(at)

    def line_end(self, at: int) -> int:
        """The place after the last token on this token's line."""
        return next(end for end in range(at + 1, self.count + 2) if self.begins_line(end)) if at < self.count else at

    def closer(self, at: int) -> int | None:
        """The place after the round bracket that closes the one here."""
        depth = 0
        for end in range(at, min(self.count, at + _LONGEST_ASIDE)) if self.words[at] == "(" else ():
            depth += (self.words[end] == "(") - (self.words[end] == ")")
            if not depth:
                return end + 1
        return None


class Words(Struct, frozen=True):
    """The part of a sentence between two places."""

    sentence: Sentence
    start: int
    end: int

    def __bool__(self) -> bool:
        return self.start < self.end

    @property
    def span(self) -> Span:
        return self.sentence.tokens.span(self.start, self.end)

    @property
    def typed(self) -> str:
        return self.sentence.tokens.typed(self.start, self.end)

    @property
    def words(self) -> list[str]:
        return self.sentence.words[self.start : self.end]

    def are(self, rule: str) -> Node | None:
        return self.sentence.whole(rule, self.start, self.end)

    def begin(self, rule: str) -> bool:
        return any(end <= self.end for end, _ in self.sentence.ways(rule, self.start))

    def find(self, rule: str) -> Node | None:
        return self.sentence.find(rule, self.start, self.end)

    def search(self, rule: str) -> Iterator[Node]:
        return self.sentence.search(rule, self.start, self.end)

    def until(self, end: int) -> Words:
        return Words(self.sentence, self.start, end)

    def since(self, start: int) -> Words:
        return Words(self.sentence, start, self.end)

    def before(self, rule: str) -> Words:
        """Up to the first match of the rule, if there is one."""
        found = self.find(rule)
        return self.until(found.start) if found else self

    def parted(self) -> tuple[list[Words], list[Words]]:
        """The stretches outside round brackets, and those inside."""
        outside, inside, start, at = [], [], self.start, self.start
        while at < self.end:
            if (closer := self.sentence.closer(at)) and closer <= self.end:
                outside.append(Words(self.sentence, start, at))
                inside.append(Words(self.sentence, at + 1, closer - 1))
                start = closer
            at = max(start, at + 1)
        return [*filter(None, outside), *filter(None, [self.since(start)])], inside
