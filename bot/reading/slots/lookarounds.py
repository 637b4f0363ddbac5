"""Slots that take no token, and only test the layout or the words before them."""

from collections.abc import Callable

from bot.reading.lexicon import TESTS
from bot.reading.sentence import FILLERS, Sentence
from bot.text.tokens import BRACED


def _test(name: str, holds: Callable[[Sentence, int], object]) -> None:
    TESTS.add(name)
    FILLERS[name] = lambda sentence, at: [(None, at)] if holds(sentence, at) else []


_test("first", lambda s, at: at == 0 or s.words[at - 1] in (".", ",", ";", ":", "(", "!"))
_test("set_off", lambda s, at: at > 0 and s.words[at - 1] in ("(", "-", "–", "—"))
_test("pause", lambda s, at: (s.is_mark(at) and not is_hyphen(s, at)) or s.begins_line(at))
_test("space", lambda s, at: not s.touches(at))
_test("column", lambda s, at: (gap := s.tokens.gap(at)).startswith(("  ", "\t")) and "\n" not in gap)
_test("line_end", Sentence.begins_line)
_test("same_line", lambda s, at: not s.begins_line(at))
_test("sentence_end", lambda s, at: at == s.count)
_test("start", lambda s, at: at == 0)
_test("after_words", lambda s, at: at > 2 and not any(map(s.is_mark, range(at - 3, at))))
_test("after_method", lambda s, at: s.find("Method", 0, at))
_test("before_method", lambda s, at: s.find("Method", at))
_test("after_as_evidence", lambda s, at: s.find("as_evidence", 0, at))
_test("after_hereby", lambda s, at: s.words[at - 1] == "hereby")
_test("no_article", lambda s, at: s.words[at - 1] != "the")
_test("short_line", Sentence.follows_short_line)
_test("after_wish", lambda s, at: s.words[at - 1] == "to")
_test("before_text", lambda s, at: s.words[at] == BRACED or s.words[at - 1] == ":" or at == s.count)


def is_hyphen(sentence: Sentence, at: int) -> bool:
    return sentence.words[at] == "-" and sentence.touches(at) and sentence.touches(at + 1)
