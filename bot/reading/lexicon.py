"""A game's words, from its pack, and the grammar that they complete."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import get_args

from bot.game.state import ADOPTED, FAILED_QUORUM, REJECTED
from bot.packs.schema import Pack
from bot.packs.words import Sense
from bot.reading.phrasings import Phrasings
from bot.text.near import slips
from bot.text.notation import Piece, parse_rules
from bot.text.parser import Grammar
from bot.text.tokens import BRACED, DIGITS, QUOTED, key_of, words_of
from bot.text.words import NUMBER_WORDS, caseless

_SENSES_THAT_ONLY_LOG = ("other", "pledge")
TESTS: set[str] = set()  # the slots that take no token. bot.reading.slots.lookarounds fills this in
_PRESENT_IN_ED = frozenset({"need", "feed", "heed", "seed", "weed", "proceed", "succeed", "exceed", "shed", "shred"})

# Slots for one word of some shape, as it was typed. A token of that shape has the kind "<name>".
SHAPES: dict[str, Callable[[str], object]] = {
    "word": lambda raw: raw[:1].isalpha(),
    "letter": lambda raw: len(raw) == 1 and raw.isalpha(),
    "capitalised": lambda raw: raw[:1].isupper(),
    "small": str.islower,
    "digits": str.isdecimal,
    "shouted": lambda raw: len(raw) > 2 and raw.isupper(),
    "mark": lambda raw: len(raw) == 1 and not raw.isalnum() and raw != "?",
    "emoji": lambda raw: len(raw) == 1 and raw > "\u2600",
    "other_script": lambda raw: len(raw) > 1 and raw.isalpha() and min(raw) > "\u036f",  # where Latin letters end
    "gerund": lambda raw: len(raw) > 4 and raw.lower().endswith("ing") and raw.lower() != "bring",
    "negated": lambda raw: raw.lower().endswith("n't"),
    "past": lambda raw: len(raw) > 3 and raw.lower().endswith("ed") and raw.lower() not in _PRESENT_IN_ED,
    "third_person": lambda raw: raw.islower() and raw.endswith("s"),
    "adverb_in_ly": lambda raw: len(raw) > 5 and raw.endswith("ly"),
    "weekday": re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun)day", re.I).fullmatch,
    "tttpf": re.compile(r"t{2,}pf", re.I).fullmatch,
    "list_number": lambda raw: raw.isdecimal() and len(raw) < 3,
}
# Slots for a slip in one of the game's words, and those words.
SLIPS: dict[str, Callable[[Pack], Iterable[str]]] = {
    "slipped_vote": lambda pack: (*pack.voting.words, "ENDORSE"),
    "near_verdict": lambda pack: pack.court.verdicts,
    "near_currency": lambda pack: pack.currency_words,
    "near_method": lambda _: ("objection", "objections", "support", "consent", "notice"),
}
OUTCOMES = {
    **dict.fromkeys(("WON", "PASSED", "ACCEPTED"), ADOPTED),
    **dict.fromkeys(("LOST", "FAILED"), REJECTED),
    "DISCARDED": FAILED_QUORUM,
}
NAME, TITLE = "<name>", "<title>"  # the kinds of a token that may begin a player's or an office's name, or a title


class Terms:
    """Phrases of one kind, each with its value."""

    def __init__(self, values: Iterable[tuple[str, Hashable]]) -> None:
        self._by_first: dict[str, list[tuple[list[str], Hashable]]] = defaultdict(list)
        for words, value in dict.fromkeys((words_of(phrase), value) for phrase, value in values):
            if words:
                self._by_first[words[0]].append((list(words), value))

    def at(self, words: list[str], at: int) -> list[tuple[Hashable, int]]:
        """The value and the end of each phrase that begins at this place."""
        known = self._by_first.get(words[at])
        if not known:
            return []
        return [(value, at + len(phrase)) for phrase, value in known if words[at : at + len(phrase)] == phrase]

    def begin_with(self, word: str) -> bool:
        return word in self._by_first

    @property
    def keys(self) -> set[str]:
        return set(map(key_of, self._by_first))


class Lexicon:
    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        court, words = pack.court, pack.words
        self.votes = {caseless(spelling): word for word in pack.voting.words for spelling in (word, word.rstrip("!"))}
        meant = {phrase: self._counting_as(side) for phrase, side in words.sure_votes.items()}
        self.votes |= {caseless(phrase): found[0] for phrase, found in meant.items() if len(found) == 1}
        self.near_votes = {caseless(near): self._counting_as(side) for near, side in words.near_votes.items()}
        verdicts = [*court.verdicts, *court.appeals.decisions]
        verdicts += [word for each in court.procedures.values() for word in (*each.verdicts, *each.sentences)]
        self.verdicts = {caseless(word): meant for word, meant in ({v: v for v in verdicts} | court.synonyms).items()}
        self.verdicts |= {f"{word}ed": meant for word, meant in self.verdicts.items()}
        motions = {motion: motion for motion in court.motions} | words.motions
        self.motions = {caseless(word): motion for word, motion in motions.items() if motion in court.motions}
        self.procedures = {caseless(noun): procedure for noun, procedure in words.procedures.items()}
        self.everyday = frozenset(map(caseless, words.everyday))
        self.senses: dict[str, set[Sense]] = defaultdict(set)  # of each verb
        for group in words.verbs.values():
            for sense, verbs in group.items():
                for verb in verbs:
                    self.senses[caseless(verb)].add(sense)
        self.terms = {name: Terms(values) for name, values in self._terms()}
        # Neither the game nor the layout bears on what fills these.
        self.plain_slots = frozenset({*self.terms, *SHAPES, "sentence_end"})
        self.phrasings = Phrasings(pack)
        self.grammar = Grammar(_rules() | self.phrasings.rules, self._first(), TESTS)
        self._slips = {name: [*known(pack)] for name, known in SLIPS.items()}
        self.kinds = lru_cache(maxsize=20_000)(self._kinds)

    def _kinds(self, raw: str) -> frozenset[str]:
        """The kinds of a token, as far as its own letters tell."""
        word = raw.casefold()
        kinds = {f"<{name}>" for name, fits in SHAPES.items() if fits(raw)} | ({key_of(word)} & self.grammar.words)
        kinds |= {
            f"<{name.upper()}>" for name in ("vote", "verdict") if raw.isupper() and self.terms[name].begin_with(word)
        }
        return frozenset(kinds | {f"<{name}>" for name in SLIPS if self.slip(name, word)})

    def slip(self, name: str, word: str) -> str | None:
        """The game's word of that sort for which this is a typing slip. The two must have the same first letter."""
        alike = [
            each for each in self._slips[name] if each[0].casefold() == word[:1] and abs(len(each) - len(word)) < 3
        ]
        is_slip = alike and len(word) > 2 and word not in map(caseless, alike) and word not in self.grammar.words
        return next(iter(slips(word, alike)), None) if is_slip else None

    def _is_free(self, noun: str) -> bool:
        """A pack may track a thing that the pack which it extends does not."""
        return caseless(noun) not in self.pack.currency_words and caseless(noun) not in self.pack.item_words

    def _counting_as(self, side: str) -> list[str]:
        return [word for word, counts in self.pack.voting.words.items() if counts == side]

    def _terms(self) -> Iterator[tuple[str, Iterable[tuple[str, Hashable]]]]:
        """The typed tokens that the pack alone defines. One with the value None is only matched."""
        pack, words = self.pack, self.pack.words
        cases = [caseless(noun) for noun in (pack.court.title, *words.case, *self.procedures)]
        yield "vote", self.votes.items()
        yield "near_vote", ((word, word) for word in self.near_votes if word not in self.votes)
        yield "verdict", self.verdicts.items()
        yield "outcome", ({outcome: outcome for outcome in OUTCOMES.values()} | OUTCOMES).items()
        yield "motion", self.motions.items()
        yield "motion_value", ((value, value) for each in pack.court.motions.values() for value in each.values)
        yield "procedure", ((name, name) for name in pack.court.procedures)
        yield "case", ((noun + ending, noun) for noun in cases for ending in ("", "s"))
        yield "case_label", ((noun + ending, noun) for noun in cases if noun != "case" for ending in ("", "s"))
        yield "proposal", ((noun + ending, ending) for noun in words.proposal for ending in ("", "s"))
        yield "class", ((name, caseless(name)) for name in pack.proposals.classes)
        yield "common_currency", pack.currency_words.items()
        yield "prefix", ((each.prefix, key) for key, each in pack.currencies.items() if each.prefix)
        yield "item_kind", pack.item_words.items()
        yield "instruction", ((phrase, None) for phrase in words.instructions)
        yield "honorific", ((word, None) for word in words.honorifics)
        yield "thing", ((noun + ending, None) for noun in words.things for ending in ("", "s") if self._is_free(noun))
        yield "notice", ((heading, None) for heading in words.notices)
        yield "barred", ((word, None) for word in words.barred)
        yield "game", [(pack.title, None), (pack.title.partition(" ")[0], None)]
        yield "any_verb", ((verb, verb) for verb in self.senses)
        yield "telling_verb", ((verb, None) for verb in self.senses if self.is_telling(verb))
        for sense in get_args(Sense):
            verbs = [verb for verb, senses in self.senses.items() if sense in senses]
            yield f"to_{sense}", [(form, verb) for verb in verbs for form in _forms(verb)]

    def _first(self) -> dict[str, Iterable[str]]:
        first: dict[str, Iterable[str]] = {name: terms.keys for name, terms in self.terms.items()}
        numbers = {DIGITS, *NUMBER_WORDS}
        first |= {"number": numbers, "decimal": {*numbers, QUOTED, BRACED}}
        first |= dict.fromkeys(("id", "live_id"), (DIGITS, "#", "p", "no"))
        first |= dict.fromkeys(("case_id", "small_number", "list_number"), (DIGITS,))
        first |= dict.fromkeys(("quoted", "quoted_vote", "quoted_verdict"), (QUOTED,))
        first |= {
            "braced": [BRACED],
            "enclosed": [QUOTED, BRACED],
            "aside": "(",
            "full_stop": ".",
            "delimited": ["<mark>", "delimited"],
            "ruled_line": "-=~/_*#+`—─",
        }
        first |= {name: [f"<{name}>"] for name in (*SHAPES, *SLIPS, "VOTE", "VERDICT")}
        first |= dict.fromkeys(("player", "sender", "office"), (NAME,))
        first |= dict.fromkeys(("stranger", "unknown_verb", "own_intent"), ("<word>",))
        first["currency"] = {*first["common_currency"], *([NAME] if self.pack.personal_currencies else ())}
        first |= {"title": [TITLE], "not_a_vote": ["<shouted>", "<slipped_vote>", *first["near_vote"]]}
        return first | {"amount": {*numbers, "all", "some", "most", "my", *first["prefix"]}}

    @cached_property
    def offices(self) -> dict[str, str]:
        """The role for each title of the pack's offices."""
        offices = self.pack.offices.items()
        titles = (title for role, each in offices for title in (role, each.title, *each.other_titles))
        return {title: self.pack.roles(title)[0] for title in titles}

    def is_telling(self, verb: str) -> bool:
        """Whether the verb, after "I", is seldom anything but an action that the bot tracks."""
        return verb not in self.everyday and not self.senses.get(verb, {"other"}) & {*_SENSES_THAT_ONLY_LOG}


def _forms(verb: str) -> list[str]:
    """The forms of a verb, as in "I judge", "I am judging" and "this court judges".

    Some of them are not English, which does no harm.
    """
    first, space, rest = verb.partition(" ")
    endings = (first, f"{first}s", f"{first}ing", f"{first[:-1]}ing", f"{first}{first[-1]}ing")
    return [form + space + rest for form in endings]


@cache
def _rules() -> dict[str, Piece]:
    return parse_rules((files(__package__) / "grammar.txt").read_text(encoding="utf-8"))


_recent: deque[Lexicon] = deque(maxlen=8)


def lexicon_of(pack: Pack) -> Lexicon:
    """A pack cannot be hashed, so the lexicons of the last few are found by the pack's identity."""
    for lexicon in _recent:
        if lexicon.pack is pack:
            return lexicon
    _recent.appendleft(Lexicon(pack))
    return _recent[0]
