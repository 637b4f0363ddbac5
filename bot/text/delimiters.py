"""Braces, quotation marks and square brackets: where they close, and a view of a text with their insides hidden.

Every view is as long as its text, so an offset means the same in both.
"""

import re

from bot.text.words import straighten

HIDDEN = "\0"  # stands for each character inside braces or quotation marks
COMMENT = "\x1e"  # stands for each character of a [comment], and counts as white space
COMMENTS = re.compile(f"{COMMENT}+")

_WIDE_GAP = r"\n[ \t]*\n[ \t]*\n"
_OPENER = re.compile(r"""[{\["'`*_]""")
_QUOTATION_MARK = re.compile(r"""["“”'‘’`]|\n[^\S\n]*+(?=\n)""")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,2}|_{1,2})(?=[^\W_])[^*_\n]{1,200}+(?<!\s)\1(?![\w*])")


def brace_pairs(text: str) -> dict[int, int]:
    """For each opening brace that is closed, the offset just after its partner."""
    return pairs(text, "{", "}")


def pairs(text: str, opener: str, closer: str, reset: str = "") -> dict[int, int]:
    """For each opener that is closed, the offset just after its closer. No pair spans a match of `reset`."""
    if opener not in text:
        return {}
    found: dict[int, int] = {}
    waiting: list[int] = []
    for mark in re.finditer("|".join(filter(None, (re.escape(opener), re.escape(closer), reset))), text):
        if mark[0] == opener:
            waiting.append(mark.start())
        elif mark[0] != closer:
            waiting.clear()
        elif waiting:
            found[waiting.pop()] = mark.end()
    return found


def quotation_pairs(text: str, *, across_paragraphs: bool = False) -> dict[int, int]:
    """For each quotation mark that opens a quotation, the offset just after the mark that closes it.

    Double marks nest. Only they can run `across_paragraphs`, since most single marks are apostrophes.
    """
    found: dict[int, int] = {}
    doubles: list[int] = []
    single = backtick = None
    paragraph = 0
    for mark in _QUOTATION_MARK.finditer(text):
        at = mark.start()
        before, after = text[at - 1 : at], text[at + 1 : at + 2]
        if mark[0].isspace():
            paragraph, single, backtick, doubles = at, None, None, doubles if across_paragraphs else []
        elif mark[0] in '"“”':
            if _opens(text, at, doubles[-1] if doubles else None, paragraph):
                doubles.append(at)
            elif doubles:
                found[doubles.pop()] = at + 1
        elif mark[0] == "`":
            if backtick is not None and at > backtick + 1:
                found[backtick] = at + 1
            backtick = at if backtick is None and "`" not in (before, after) else None
        elif mark[0] != "’" and (not before.strip() or before in "([:") and after.strip():
            single = at
        elif single is not None and before.strip() and not after.isalnum():
            found[single], single = at + 1, None
    return found


def _opens(text: str, at: int, latest: int | None, paragraph: int) -> bool:
    """The spaces round a straight double mark tell whether it opens or closes. `latest` is the last one still open."""
    if text[at] != '"':
        return text[at] == "“"
    before, after = text[at - 1 : at], text[at + 1 : at + 2]
    free_before = not before.strip() or before in "([{" or latest == at - 1
    free_after = not after.strip() or after in ".,;:!?)]}"
    if free_before != free_after and not (before == ":" and latest is None):
        return free_before
    return latest is None or (latest < paragraph and not _is_alone_on_line(text, at))


def _is_alone_on_line(text: str, at: int) -> bool:
    return text[max(0, at - 20) : at].rstrip(" ").endswith("\n") and text[at + 1 : at + 20].lstrip(" .,;")[:1] in "\n"


def outline(text: str, *, comments: bool = True) -> str:
    """The writer's running words: `{...}` and `"..."` keep only their marks, and [comments] and *emphasis* go."""
    text = straighten(text)
    opener = _OPENER.search(text)
    if opener is None:
        return text
    # A quotation stays within its paragraph, so that a stray mark cannot hide the rest of a message.
    closers = brace_pairs(text) | quotation_pairs(text) | (pairs(text, "[", "]", _WIDE_GAP) if comments else {})
    view: list[str] = []
    done = 0
    while opener:
        start, mark = opener.start(), opener[0]
        end, shown = _enclosure(text, start, mark, closers)
        if shown:
            view += text[done:start], shown
            done = end
        opener = _OPENER.search(text, end)
    return "".join(view) + text[done:]


def _enclosure(text: str, start: int, mark: str, closers: dict[int, int]) -> tuple[int, str]:
    """The end of the enclosure that opens here, and its text in the outline.

    That text is empty if the mark opens nothing.
    """
    if end := closers.get(start):
        hidden = HIDDEN * (end - start - 2)
        return end, COMMENT * (end - start) if mark == "[" else f"{{{hidden}}}" if mark == "{" else f'"{hidden}"'
    if mark in "*_" and (found := _EMPHASIS.match(text, start)):
        return found.end(), outline(found[0].replace(mark, " "))
    return start + 1, ""


def inside(text: str, start: int, end: int) -> tuple[int, int]:
    """The span within an enclosure's marks, however many braces deep they are: `{{{ this }}}`."""
    start, end = start + 1, end - 1
    if text[start - 1] == "{" and text[start] == "{":
        inner = brace_pairs(text[start:end])
        offset = start
        while inner.get(start - offset) == end - offset:
            start, end = start + 1, end - 1
    return start, end
