"""Where sentences end. The stops in "K.", "Mr. Gorse" and "1." end none."""

import re
from string import digits

from bot.reading.names import Names

_STOP = re.compile(
    r"""[.!?\n"}]"""  # a search skips quickly to one of these, and the rest looks back at which it was
    r"""(?:(?<=[.!?])[.!?]*+[)"]*+(?=\s|\Z)|(?<=\n)(?=[ \t]*+(?:\n|[*•] |\d{1,2}\) )|[ \t]++- )|(?<=\x00["}]))"""
)
_ENCLOSED_STOP = re.compile(r"[.!?][\s}]*\Z")
_CAPITAL = re.compile(r"\s+[A-Z]")
_NEW_LINE = re.compile(r"[ \t]*\n[A-Z]")
_SMALL = re.compile(r"\s+[a-z]")
_NEW_SENTENCE = re.compile(r"\s+(?:[A-Z]|i\b)|[ \t]*\n\s*\d|\s*\Z")
_LAST_WORD = re.compile(r"(?<![\w.])[\w.]+\Z")
_LIST_NUMBER = re.compile(r"(?:\A|\n)[ \t]*\d{1,2}\Z")
_ABBREVIATIONS = frozenset({"mr", "mrs", "ms", "dr", "st", "e.g", "i.e", "cf", "vs", "viz", "prop"})


class Stops:
    """For a text and its outline."""

    def __init__(self, text: str, view: str, names: Names) -> None:
        self._text, self._view, self._names = text, view, names
        self._doubtful = (*_ABBREVIATIONS, *names.initials, *digits)  # what may stand before a stop that is not final
        self._latest = (0, 0)

    def sentence_end(self, pos: int, limit: int) -> int:
        """Where the sentence ends that goes on at `pos`."""
        start, end = self._latest
        if not start <= pos < end:
            end = limit
            for stop in _STOP.finditer(self._view, pos, limit):
                if self._is_final(stop[0], stop.start(), stop.end()):
                    end = stop.end()
                    break
            self._latest = pos, end
        return end

    def _is_final(self, mark: str, at: int, after: int) -> bool:
        view = self._view
        if mark == ".":
            return self._is_full_stop(at)
        if mark == "}" and _NEW_LINE.match(view, after):
            return True
        if mark in '"}':  # it is, if the enclosed words end a sentence
            return bool(_ENCLOSED_STOP.search(self._text, max(0, at - 6), at) and _CAPITAL.match(view, after))
        if mark == "!":  # a vote word may end in one
            return not (view[max(0, at - 2) : at].isupper() and _SMALL.match(view, after))
        return not mark.startswith("..") or bool(_CAPITAL.match(view, after))

    def _is_full_stop(self, at: int) -> bool:
        view, near = self._view, max(0, at - 12)
        word = _LAST_WORD.search(view, near, at) if view[near:at].casefold().endswith(self._doubtful) else None
        if word is None:
            return True
        if word[0].lower() in _ABBREVIATIONS or _LIST_NUMBER.search(view, near, at):
            return False
        names = self._names
        if word[0].casefold() not in names.initials:
            return True
        name = names.at(view, word.start())
        return not (name and name[1] > at + 1) and bool(_NEW_SENTENCE.match(view, at + 1))
