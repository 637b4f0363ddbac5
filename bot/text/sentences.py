"""Where sentences end, in a rule's edited prose and in mail. The stops in "K.", "Mr. Gorse" and "1." end none."""

import re
from collections.abc import Callable, Iterator

_ABBREVIATIONS = frozenset(
    {"mr", "mrs", "ms", "dr", "h", "hon", "st", "e.g", "i.e", "cf", "vs", "viz", "prop", "p.s", "syn", "syns"}
)

# Whether a name goes on past the stop after the word between two offsets; None if that word is no initial of a name.
NameTest = Callable[[str, int, int], bool | None]

_STOP = re.compile(
    r"""[.!?\n"}]"""  # a search skips quickly to one of these, and the rest looks back at which it was
    r"""(?:(?<=[.!?])[.!?]*+[)"]*+(?=\s|\Z)|(?<=\n)(?=[ \t\x1e]*+\n)|(?<=\x00["}]))"""
)
_ENCLOSED_STOP = re.compile(r"[.!?][\s}]*\Z")
_CAPITAL = re.compile(r"\s+[A-Z](?![A-Z]{3})")  # a word in capitals may be the verdict on a quoted statement
_NEW_LINE = re.compile(r"[ \t]*\n[A-Z]")
_WORD = re.compile(r"\S")
_SMALL = re.compile(r"\s+[a-z]")
_BEFORE_A_DAY = re.compile(
    r"(?:Mon|Tues?|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|Ju[nl]|Aug|Sept?|Oct|Nov|Dec)\.(?: \d\d?\b|\n\d\d?[ ,])"
)
_NEW_SENTENCE = re.compile(r"\s+(?:[A-Z]|\((?![a-z])|i\b)|[ \t]*\n\s*\d|\s*\Z")
_OTHERWISE = re.compile(r"[ \t]*+\n?[ \t]*+(?:otherwise|else|if not|failing that)\b", re.I)  # it goes on from an "if"
_LAST_WORD = re.compile(r"(?<![\w.])[\w.]{1,12}\Z")
_PLACES_IN_A_LINE = re.compile(r"(?<![\w.])1\. (?:(?:(?!I )[^\s\d]\S* ){1,3}[2-9]\. )+")  # "1. Gil 2. Hal"
_ROW_NUMBER = re.compile(r"(?:\A|\n)[ \t]*\d{1,7}\Z")


# In edited prose, a sentence goes on if a small letter comes next, other than in a label such as "(b)".
_GOES_ON = r"""[^\S\n]*+\n?[^\S\n]*+(?:["“\[]|\((?!\w{1,4}\)))?[a-z]"""
_PROSE_STOP = re.compile(rf"""(?<![.!?])[.!?]++["”')\]]*+(?=\s|\Z)(?!{_GOES_ON})""")


def sentence_ends(text: str, start: int = 0, end: int | None = None, *, initials: bool = False) -> Iterator[int]:
    """The offset after each final stop in edited prose. With `initials`, a lone capital is taken for a name."""
    for stop in _PROSE_STOP.finditer(text, start, len(text) if end is None else end):
        word = _word_before(text, stop.start()) if stop[0] == "." else ""
        if not (word.lower() in _ABBREVIATIONS or (initials and len(word) == 1 and word.isupper())):
            yield stop.end()


def _word_before(text: str, stop: int) -> str:
    found = _LAST_WORD.search(text, max(0, stop - 13), stop)
    return found[0] if found else ""


class Sentences:
    """Splits mail, where a sentence may begin with a small letter or lack its stop. `view` is the text's outline."""

    def __init__(self, text: str, view: str, name_goes_on: NameTest) -> None:
        self._text, self._view, self._name_goes_on = text, view, name_goes_on

    def end(self, pos: int, limit: int) -> int:
        """Where the sentence ends that goes on at `pos`."""
        for stop in _STOP.finditer(self._view, pos, limit):
            if self._is_final(stop[0], stop.start(), stop.end()):
                return stop.end()
        return limit

    def spans(self, start: int, limit: int) -> Iterator[tuple[int, int]]:
        """Each sentence between two offsets, without the space before it."""
        while word := _WORD.search(self._view, start, limit):
            start = max(self.end(word.start(), limit), word.end())
            yield word.start(), start

    def _is_final(self, mark: str, at: int, after: int) -> bool:
        view = self._view
        if mark == ".":
            return self._is_full_stop(at) and not _OTHERWISE.match(view, after)
        if mark == "}" and _NEW_LINE.match(view, after):
            return True
        if mark in '"}':  # a closing mark is final if the words inside it end a sentence
            return bool(_ENCLOSED_STOP.search(self._text, max(0, at - 6), at) and _CAPITAL.match(view, after))
        if mark == "!":  # a vote word may end in "!" in mid-sentence
            return not (view[max(0, at - 2) : at].isupper() and _SMALL.match(view, after))
        return not mark.startswith("..") or bool(_CAPITAL.match(view, after))

    def _is_full_stop(self, at: int) -> bool:
        view, word = self._view, _word_before(self._view, at)
        start = at - len(word)
        numbers_a_line = _ROW_NUMBER.search(view, max(0, at - 13), at) and view[at + 1 : at + 2] in (" ", "\t")
        if word.lower() in _ABBREVIATIONS or (numbers_a_line and (len(word) < 3 or not _wrapped(view, start))):
            return False
        if _BEFORE_A_DAY.match(view, start) or (len(word) == 1 and word.isdecimal() and _is_a_place(view, at)):
            return False
        goes_on = self._name_goes_on(view, start, at)
        return goes_on is None or (not goes_on and bool(_NEW_SENTENCE.match(view, at + 1)))


def _is_a_place(view: str, stop: int) -> bool:
    """Whether the stop is within a list of names that are numbered along one line."""
    lists = _PLACES_IN_A_LINE.finditer(view, max(0, stop - 200), stop + 200)
    return any(found.start() < stop < found.end() for found in lists)


def _wrapped(view: str, line: int) -> bool:
    """Whether the line above is full and ends in a small letter, so that this line's number may continue it."""
    is_full = "\n" not in view[max(0, line - 60) : line - 1]
    return is_full and view[max(0, line - 2) : line].strip(" ")[-2:-1].islower()
