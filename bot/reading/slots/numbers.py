"""Slots for numbers, amounts and the numbers of proposals and cases."""

import re
from decimal import Decimal

from bot.reading.limits import PastLimit
from bot.reading.sentence import Sentence
from bot.reading.slots import slot
from bot.text.parser import Fillings
from bot.text.tokens import DIGITS, key_of
from bot.text.words import NUMBER, NUMBER_WORDS, number

# A number is never the end of a longer one, and its sign is part of it, so "-5" and "2.5" hold no whole amount.
_ALONE = r"(?<![\d][.,/:])(?<!(?<![\w)])[-+.])"
_NUMBER = re.compile(rf"{_ALONE}(?:{NUMBER})(?![^\W\dx])".replace(" ", r"\s+"), re.I)
_DECIMAL = re.compile(r"(?<![\d][.,/])\d{1,9}(?:\.\d{1,9})?(?![.,/]?\d)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_LETTERED = re.compile(r"(?<![^\W_])[#P]?(\d{1,7})([A-Z])[*~^#&]?(?!\w)")
_ID = re.compile(
    r"(?<![^\W_])(?<!\d[./:])(?i:[#P]|no\. ?)?(\d{1,7}+)"
    rf"(?![.,]\d\b|[/:]\d|-\d\d-\d\d\b|(?<!\d{{3}}) (?i:{_MONTH}),? \d{{4}})(?:A~|[*~^#&]|[a-wyz])?(?!\w)"
)


def _matched(sentence: Sentence, at: int, pattern: re.Pattern[str]) -> tuple[re.Match[str], int] | None:
    tokens = sentence.tokens
    found = (
        pattern.match(tokens.view, tokens.offset(at), tokens.offset(tokens.count) + 20) if at < tokens.count else None
    )
    return (found, tokens.place(found.end())) if found else None


@slot
def _number(sentence: Sentence, at: int) -> Fillings:
    key = key_of(sentence.words[at])
    matched = _matched(sentence, at, _NUMBER) if key == DIGITS or key in NUMBER_WORDS else None
    try:
        return [(number(matched[0][0]), matched[1])] if matched else []
    except ValueError as error:
        if key == DIGITS:
            raise PastLimit(f"It has a number that is too long: {error}.") from None
        return []


@slot
def _small_number(sentence: Sentence, at: int) -> Fillings:
    return [(value, end) for value, end in _case_id(sentence, at) if not sentence.context.is_numbered(int(str(value)))]


@slot
def _decimal(sentence: Sentence, at: int) -> Fillings:
    if enclosed := _DECIMAL.fullmatch(sentence.tokens.enclosed(at) or ""):
        return [(Decimal(enclosed[0]), at + 1)]
    if not sentence.words[at].isdecimal():
        return [(Decimal(str(value)), end) for value, end in _number(sentence, at)]
    matched = _matched(sentence, at, _DECIMAL)
    return [(Decimal(matched[0][0]), matched[1])] if matched else []


def _lettered(sentence: Sentence, at: int) -> tuple[re.Match[str], int] | None:
    """As in 9276A, but only if that proposal has the letter, which might otherwise be a vote."""
    matched = _matched(sentence, at, _LETTERED)
    proposal = sentence.context.game.proposal(int(matched[0][1])) if matched else None
    return matched if matched and proposal and proposal.letter == matched[0][2] else None


@slot
def _id(sentence: Sentence, at: int) -> Fillings:
    """A proposal's number, with any mark of its class. It is no date, time or amount."""
    matched = _matched(sentence, at, _ID) or _lettered(sentence, at)
    if not matched or sentence.words[matched[1]] == "times" or sentence.slot("currency", matched[1]):
        return []
    return [(matched[0][1], matched[1])]


@slot
def _live_id(sentence: Sentence, at: int) -> Fillings:
    found = ((int(str(digits)), end) for digits, end in _id(sentence, at))
    return [(value, end) for value, end in found if sentence.context.is_numbered(value)]


@slot
def _case_id(sentence: Sentence, at: int) -> Fillings:
    word = sentence.words[at]
    if not word.isdecimal() or len(word) > 7 or (sentence.words[at + 1] == "." and sentence.touches(at + 2)):
        return []
    return [(int(word), at + 1 + (sentence.touches(at + 1) and bool(sentence.slot("letter", at + 1))))]


@slot
def _amount(sentence: Sentence, at: int) -> Fillings:
    """Some quantity of a currency, exact or not."""
    if any(sentence.words[end].isdecimal() for end, _ in sentence.slot("prefix", at)):
        return [(None, at + 2)]
    places = range(at + 1, min(at + 5, sentence.count))
    nouns = next(filter(None, (sentence.slot("currency", place) for place in places)), ())
    return [(None, end) for end, _ in nouns]
