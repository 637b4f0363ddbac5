"""Tells the officer's own words within a post from what the post recites."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.game.actions import Report
from bot.reading.posts.post_text import CLOSING_LINE, FoundPost, PostText
from bot.reading.posts.titles import OWN_VOICE
from bot.text.tables.finding import FOOTNOTE, Paragraph
from bot.text.tables.words import DATE
from bot.text.words import Span

_LIST_ITEM = re.compile(rf"\W*{DATE.pattern}|\W*\d|\s*(?:[-*]|\(\w\)) ")
_LABELLED = re.compile(r"\w+:")  # as in "CoE:", which a report may well recite
_FIRST_PERSON = re.compile(r"\bI\s+[a-z]")
_LINE_WITH_I = re.compile(r"\nI [a-z]")
_SENTENCE = re.compile(r"[A-Z].*[.!?]", re.S)


class OwnWords(NamedTuple):
    mail: list[Span]  # to be read as ordinary mail
    unread: list[Span]  # to be shown to the officer, since they may be either theirs or recited


def own_words(post: PostText, found: FoundPost) -> OwnWords:
    is_report = not (found.notices or found.recited) and all(isinstance(each, Report) for each in found.actions)
    words = _in_report(post, found) if is_report else _between_sections(post, found)
    placed = (*words.mail, *words.unread, *found.notices)
    words.unread.extend(span for span in _under_tables(post, found) if not any(a <= span[0] < b for a, b in placed))
    return words


def _under_tables(post: PostText, found: FoundPost) -> Iterator[Span]:
    """Words in the first person that follow a table or a list with no blank line between."""
    for paragraph in post.layout if _LINE_WITH_I.search(post.text, *found.span) else ():
        start, end = post.span_of(paragraph)
        own = _LINE_WITH_I.search(post.text, start, end)
        if own and found.span[0] <= start < found.span[1] and _is_data(paragraph):
            yield own.start() + 1, end


def _between_sections(post: PostText, found: FoundPost) -> OwnWords:
    """Where a layout shows what it recites, every other paragraph in the first person is the officer's.

    One that only has an "I" further on may be a note on someone's ballot, and so is shown and not read.
    """
    words, end = OwnWords([], list(found.remarks)), 0
    known = (*found.notices, *found.recited)
    for paragraph in post.paragraphs(*found.span):
        start, text = paragraph.start(), paragraph[0]
        if start < end or any(a <= start < b for a, b in known):
            continue
        if OWN_VOICE.match(text):
            end = min((a for a, _ in known if a > start), default=found.span[1]) if _runs_on(text) else paragraph.end()
            words.mail.append((start, end))
        elif _speaks_as_i(text) and not any(start <= a < paragraph.end() for a, _ in found.remarks):
            words.unread.append(paragraph.span())
    return words


def _speaks_as_i(paragraph: str) -> bool:
    """Whether it is prose in the first person. A table or a note in square brackets is not."""
    return bool(_FIRST_PERSON.search(paragraph) and _SENTENCE.fullmatch(paragraph.strip()))


def _runs_on(text: str) -> bool:
    """Whether the paragraph brings in a text, which then runs on to whatever the post next recites."""
    return text.rstrip().endswith(":") or text.count("{") > text.count("}")


def _in_report(post: PostText, found: FoundPost) -> OwnWords:
    """Prose under a heading may be anyone's, so the officer speaks only under the title or after a table or list."""
    inside = [
        each for each in post.layout if found.span[0] <= post.span_of(each)[1] and post.span_of(each)[0] < found.span[1]
    ]
    parts = {n for n, each in enumerate(inside) if n and _is_part(each)}
    first, last = min(parts, default=0), max(parts, default=0)
    is_closed = bool(CLOSING_LINE.search(post.text, *found.span))
    words, may_speak = OwnWords([], []), True
    for n, paragraph in enumerate(inside[1:], 1):
        span, text = post.span_of(paragraph), paragraph.text
        is_above, is_below = n < first, n > last and not is_closed
        is_own = may_speak and not (_runs_on(inside[n - 1].text) or (_LABELLED.match(text) and not is_above))
        may_be_postscript = is_below and n == len(inside) - 1 and (not parts or last < n - 1)
        is_remark = _SENTENCE.fullmatch(text) if is_above else is_own and n not in parts and _speaks_as_i(text)
        if is_own and (OWN_VOICE.match(text) or is_below):
            words.mail.append((span[0], found.span[1]) if _runs_on(text) else span)
            if _runs_on(text):
                break
        elif OWN_VOICE.match(text) or is_remark or may_be_postscript:
            words.unread.append(span)
        elif n in parts:
            may_speak = _is_data(paragraph)
    return words


def _is_data(paragraph: Paragraph) -> bool:
    lines = [line.text for line in paragraph.lines]
    return bool(paragraph.table or FOOTNOTE.match(lines[0]) or any(map(_LIST_ITEM.match, lines[:3])))


def _is_part(paragraph: Paragraph) -> bool:
    """Whether it is a heading, a table or a list. A short line at the very end is more likely a signature."""
    return not OWN_VOICE.match(paragraph.text) and (paragraph.has_heading or _is_data(paragraph))
