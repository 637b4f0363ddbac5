"""Slots for enclosures, and for runs of free words such as a condition or a statement."""

from bot.reading.layout.blocks import RULE
from bot.reading.sentence import FILLERS, Sentence
from bot.reading.slots import slot
from bot.reading.slots.lookarounds import is_hyphen
from bot.text.parser import Fillings
from bot.text.tokens import BRACED, QUOTED

_MOST_WORDS = 8
_MOST_CELLS = 40
_LONGEST_TITLE = 14  # tokens, for one that no proposal has


def _enclosure(name: str, *kinds: str) -> None:
    FILLERS[name] = lambda s, at: [(s.tokens.enclosed(at), at + 1)] if s.words[at] in kinds else []


_enclosure("enclosed", QUOTED, BRACED)
_enclosure("quoted", QUOTED)
_enclosure("braced", BRACED)


@slot
def _full_stop(sentence: Sentence, at: int) -> Fillings:
    """A full stop. The one in a name such as "K." counts only if the sentence ends there too."""
    in_name = at and sentence.words[at] == "." and any(end > at for end, _ in sentence.slot("player", at - 1))
    ends = at + 1 == sentence.count or not (in_name or sentence.touches(at + 1))
    return [(None, at + 1)] if sentence.words[at] == "." and ends else []


@slot
def _braces_below(sentence: Sentence, at: int) -> Fillings:
    start = sentence.tokens.offset(at)
    return [(True, at)] if at == sentence.count and sentence.tokens.view[start : start + 9].lstrip()[:1] == "{" else []


@slot
def _aside(sentence: Sentence, at: int) -> Fillings:
    end = sentence.closer(at)
    acts = end and (sentence.ways("loud_value", at + 1) or sentence.ways("if", at + 1))
    return [(sentence.tokens.typed(at + 1, end - 1), end)] if end and not acts else []


@slot
def _ruled_line(sentence: Sentence, at: int) -> Fillings:
    end = sentence.line_end(at)
    ruled = sentence.begins_line(at) and RULE.match(sentence.tokens.typed(at, end))
    return [(None, end)] if ruled else []


@slot
def _delimited(sentence: Sentence, at: int) -> Fillings:
    """As in "the following ~~~-delimited proposal"."""
    end = next((end for end in range(at, min(at + 9, sentence.count)) if not sentence.is_mark(end)), at)
    return [(None, end + 1)] if sentence.words[end] == "delimited" else []


@slot
def _words(sentence: Sentence, at: int) -> Fillings:
    """A few words with no punctuation among them."""
    ends = []
    for end in range(at, min(at + _MOST_WORDS, sentence.count)):
        if sentence.is_mark(end) and not is_hyphen(sentence, end):
            break
        ends.append((None, end + 1))
    return ends


@slot
def _nickname(sentence: Sentence, at: int) -> Fillings:
    """The words in "the soup one"."""
    ends = (end for end in range(at + 1, min(at + 4, sentence.count)) if sentence.words[end] in ("one", "proposal"))
    return [(sentence.tokens.typed(at, end), end) for end in ends]


@slot
def _line(sentence: Sentence, at: int) -> Fillings:
    end = at if sentence.begins_line(at) and at else sentence.line_end(at)
    return [(sentence.tokens.typed(at, end), end)] if end > at else []


@slot
def _cells(sentence: Sentence, at: int) -> Fillings:
    """Any part of the rest of a row."""
    end = at if sentence.begins_line(at) else min(sentence.line_end(at), at + _MOST_CELLS)
    return [(True, place) for place in range(at + 1, end + 1)]


@slot
def _loose_title(sentence: Sentence, at: int) -> Fillings:
    """The start of a line, up to what may be the mark of a column."""
    for end in range(at + 1, min(at + _LONGEST_TITLE, sentence.count)):
        gap = sentence.tokens.gap(end)
        if "\n" in gap:
            break
        if sentence.words[end] in ":=|–—→" or (sentence.words[end] == "-" and gap) or len(gap) > 1 or gap == "\t":
            return [(sentence.tokens.typed(at, end), end)]
    return []


def _until(name: str, boundary: str) -> None:
    """A slot for all the words up to the first match of a rule that is outside round brackets."""

    def run(sentence: Sentence, at: int) -> Fillings:
        end, depth = at, 0
        while end < sentence.count:
            if not depth and sentence.ways(boundary, end):
                break
            depth = max(0, depth + bool(sentence.closer(end)) - (sentence.words[end] == ")"))
            end += 1
        sentence.context.effort.spend(end - at)
        return [(sentence.tokens.typed(at, end), end)] if end > at else []

    FILLERS[name] = run


for _name in ("rest", "promise", "deed", "description", "bare_condition", "title_words", "bare_statement"):
    _until(_name, f"after_{_name}")


@slot
def _condition(sentence: Sentence, at: int) -> Fillings:
    if sentence.ways("Musing", at - 1) or sentence.ways("Else", at - 1) or is_hyphen(sentence, at):
        return []
    return sentence.fill("bare_condition", at)


@slot
def _plain_aside(sentence: Sentence, at: int) -> Fillings:
    """An aside with no number in it, since a number could bear on a pack's action."""
    asides = _aside(sentence, at)
    return [(words, end) for words, end in asides if not any(sentence.ways("a_count", n) for n in range(at, end))]


@slot
def _supposition(sentence: Sentence, at: int) -> Fillings:
    """The words after an "if" that opens a sentence, up to any place where the main clause may begin."""
    ends = []
    for end in range(at + 1, min(sentence.count, at + 150)):
        if sentence.words[end] in (",", ":", "then") or (
            sentence.words[end] == "i" and not sentence.ways("joining", end - 1)
        ):
            ends.append(end)
        if sentence.words[end] in (";", "otherwise") or sentence.words[end : end + 2] in ([",", "but"], [",", "so"]):
            break
    return [(sentence.tokens.typed(at, end), end) for end in ends if sentence.words[end - 1] not in (",", ":", "then")]


@slot
def _statement(sentence: Sentence, at: int) -> Fillings:
    """A case's statement with no marks round it. It may begin with a quotation, if it plainly goes on after that."""
    quotation = sentence.tokens.enclosed(at)
    if quotation is not None and (
        quotation.rstrip().endswith((".", "?")) or not sentence.ways("statement_goes_on", at + 1)
    ):
        return []
    return sentence.fill("bare_statement", at)


@slot
def _own_intent(sentence: Sentence, at: int) -> Fillings:
    """The words of a deed, if an open intent begins with the same verb."""
    verb, intents = sentence.words[at], sentence.context.game.state.intents.values()
    begun = any(each.text[: len(verb) + 1].casefold() == f"{verb} " for each in intents)
    return sentence.fill("description", at) if begun else []
