"""A message's layout: which lines are the sender's own, and which are quotation, signature or the list's footer."""

import re
from bisect import bisect_right
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from bot.reading.layout import attributions as shapes
from bot.reading.layout.attributions import NAME_ALONE, OWN_VOICE, WRAPPED_WIDTH
from bot.text.delimiters import brace_pairs


class Role(StrEnum):
    OWN = "own"
    QUOTE = "quotation"
    ATTRIBUTION = "attribution"
    SIGNATURE = "signature"
    FOOTER = "footer"


class Block(Struct):
    """A run of lines with one role. Blank lines go with the block above."""

    role: Role
    first: int  # line numbers, from 1
    last: int
    start: int  # offsets in the text
    end: int
    unmarked: tuple[int, ...] = ()  # the lines of a quotation at which text begins that is only presumed to be quoted


# As some clients, and chat logs, give it. "<joke> ... </joke>" is the sender's own.
_SPEAKER = r"[A-Z][A-Za-z]{0,9}>[ ]|(?:\[[\d: ]{4,9}\] )?<(?!snip)\w[\w. ]{0,19}>[ ](?![^\n]{0,300}</)"
_QUOTE_MARKS = re.compile(rf"[ \t]{{0,8}}(?:>[ \t]{{0,2}}(?=>)|>[ ]?|\|(?![^|\n]*\|)[ ]?|{_SPEAKER})+")
RULE = re.compile(r"[ \t]*([-=~/_*#+`—─\"])(?: ?\1){2,}[ \t]*$")

_ALL_MARKS = re.compile(rf"\n{_QUOTE_MARKS.pattern}")
_FOOTER = re.compile(
    r"\n(?:_{20,}+|(?>(?:-=){5,})-?|--[ ]?)\n(?=(?:.*\n){0,2}?.*?(?:mailing list|unsubscribe|listinfo|groups\.io"
    r"|you received this message because))(?!(?:.*\n){0,2}_{20})",
    re.I,
)
_FOOTER_LENGTH = 1500
_SIGNATURE = re.compile(
    r"(?:- )?--[ \t]*$|-----BEGIN PGP SIGNATURE"
    r"|(?:Sent (?:from|with|via|using) |Get Outlook for )(?!.*(?:\bI |[,:] [A-Z]{3}|: \d)).{0,50}$"
)
_POSTSCRIPT = re.compile(r"\(?P\.?(?:P\.?)?S\b", re.I)
_WROTE = re.compile(r"(?:wrote|writes|said|schrieb.{0,80}|écrit ?|escribió|scritto|schreef.{0,80}):\s*$")
_DATED = re.compile(
    r"\s*(?:On|At|Am|Le|El|Op|Il) (?:(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"[a-z]*\b.{0,12}\d|\d{1,4}[-/.:]\d{1,2}\b|\d{1,2}(?:st|nd|rd|th)? [a-z]{3}|\w{2,4}\.,? \d)",
    re.I,
)
_BY_MAIL_CLIENT = re.compile(r"\d[:./]\d\d|@|(?<!\d)(?:19|20)\d\d(?!\d)")
_GREETING = re.compile(r"(?:(?:hi|hello|hey|dear|greetings|good (?:morn|even)ing)(?:,? \w+){0,2}[,.!]?|\w+,)?", re.I)
_FORWARDED = re.compile(
    r"\s*(?:[-‐—_=]{2,} ?(?:original|forwarded|reply) message.{0,80}|begin forwarded message:\s*)$", re.I
)
_HEADER = re.compile(r"\s*\*?(?:from|sent|date|to|cc|subject|reply-to):", re.I)
_POINTING_DOWN = re.compile(r"in-?line|interspersed|(?:vote|ballot|answer|repl|response)[\w ]{0,12} below")
_SIGNATURE_LINES = 8
_LONGEST_SIGN_OFF = 3  # words

_UNFINISHED = re.compile(r"(?:,|\b(?:so|and|but|or|that|if|then|I|to|the|an?|of))\s*$")
_OPENING_MARKS = ('"', "“", "(")
_TABLE_ROW = re.compile(r"\W*\d{3}|.*\S {3}")


def own_text(text: str) -> str:
    """The text as its author sent it: without the footer that a list adds, or space at either end."""
    return text[: _footer_start(text)].strip()


def unquoted(line: str) -> tuple[int, str]:
    """A line's depth of quotation, and its words."""
    marks = _QUOTE_MARKS.match(line)
    return (marks[0].count(">") + marks[0].count("|"), line[marks.end() :]) if marks else (0, line)


def without_marks(text: str) -> str:
    """The words of a quotation, at every depth."""
    return _ALL_MARKS.sub("\n", "\n" + text)[1:]


def only_greets(text: str) -> bool:
    """Whether the text is empty, or no more than a greeting."""
    return bool(_GREETING.fullmatch(text.strip()))


def split_blocks(text: str, sender: str = "") -> list[Block]:
    """`sender` is the name that the sender would sign with."""
    footer = _footer_start(text)
    lines = text[:footer].split("\n")
    layout = _Layout(lines)
    roles = layout.roles()
    blocks: list[Block] = []
    first = start = 0
    for at, role in enumerate(roles):
        if role is not roles[first] and lines[at].strip():
            end = start + sum(map(len, lines[first:at])) + at - first
            blocks.append(Block(roles[first], first + 1, at, start, end))
            first, start = at, end
    blocks.append(Block(roles[first], first + 1, len(lines), start, footer))
    presumed = sorted(layout.presumed + layout.doubtful_copies(sender))
    for number, numbers in groupby(presumed, lambda line: bisect_right(blocks, line, key=lambda b: b.first)):
        blocks[number - 1].unmarked = tuple(numbers)
    if footer < len(text):
        blocks.append(Block(Role.FOOTER, len(lines) + 1, text.count("\n") + 1, footer, len(text)))
    return blocks


def _footer_start(text: str) -> int:
    found = _FOOTER.search(text, max(0, len(text) - _FOOTER_LENGTH))
    return found.start() if found else len(text)


class _Copy(NamedTuple):
    """Unmarked text under an attribution, in lines from 0."""

    attribution: int
    start: int
    end: int
    under_header: bool


class _Layout:
    """Gives each line its role, in one pass."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.marked = [
            (">" in line or "|" in line) and (line[0] == ">" or bool(_QUOTE_MARKS.match(line))) for line in lines
        ]
        own, quote = Role.OWN, Role.QUOTE
        self.found = [quote if marked else own for marked in self.marked]
        self.rule = ""  # the latest ruled line
        self.presumed: list[int] = []  # for `Block.unmarked`
        self.copies: list[_Copy] = []

    def roles(self) -> list[Role]:
        braced = self._braced() if "{" in "".join(self.lines) else {}
        settled = 0
        for at, line in enumerate(self.lines):
            if line and not self.marked[at] and at >= settled:
                settled = self._mark(at, braced[at] + 1, Role.OWN) if at in braced else self._place(at)
        return self.found

    def doubtful_copies(self, sender: str) -> list[int]:
        """The first line of each copy that may hold the sender's reply, since that is not plainly elsewhere."""
        if not self.copies:
            return []
        own = [at for at, line in enumerate(self.lines) if self.found[at] is Role.OWN and _says_something(line)]
        reply = " ".join(self.lines[at] for at in own)
        is_long, points_down = len(reply.split()) > _LONGEST_SIGN_OFF, _POINTING_DOWN.search(reply.lower())

        def is_plain(copy: _Copy) -> bool:
            if not own or own[0] > copy.start:
                return is_long and self.lines[copy.start][0].isspace()
            # Under a header, quote marks may belong to the earlier mail. After "wrote:", this client probably made
            # them.
            has_marks = copy.end == len(self.lines) and not copy.under_header and any(self.marked)
            return not (points_down or has_marks or self._signed(copy, sender))

        return [copy.start + 1 for copy in self.copies if not is_plain(copy)]

    def _signed(self, copy: _Copy, sender: str) -> bool:
        """Whether the sender's name ends the copy.

        That tells nothing if the sender may have written the earlier mail.
        """
        lines = self.lines[copy.start : copy.end]
        if not sender or sender not in [line.strip("-~ ") for line in lines if line.strip()][-_SIGNATURE_LINES:]:
            return False
        if any("From:" in line or "wrote:" in line for line in lines):
            return False
        above = self.lines[copy.attribution : copy.start]
        author = shapes.first_field(above) if copy.under_header else " ".join(above)
        return not re.search(rf"(?i)(?<!\w){re.escape(sender)}(?!\w)", author)

    def _braced(self) -> dict[int, int]:
        """The last line of what each line's braces enclose. Nothing in braces is a quotation or a signature."""
        text = "\n".join(["" if marked else line for line, marked in zip(self.lines, self.marked, strict=True)])
        spans: dict[int, int] = {}
        line = done = 0
        for start, end in sorted(brace_pairs(text).items()):
            if start >= done:
                first = line + text.count("\n", done, start)
                line, done = first + text.count("\n", start, end), end
                if line > first:
                    spans[first] = line
        for first in sorted(spans, reverse=True):  # as in "} with {"
            spans[first] = spans.get(spans[first], spans[first])
        return spans

    def _mark(self, start: int, end: int, role: Role) -> int:
        self.found[start:end] = [role] * (end - start)
        return end

    def _presume(self, start: int, end: int) -> int:
        """Take unmarked lines for quotation, though they may be the sender's own."""
        if start < end:
            self.presumed.append(start + 1)
        return self._mark(start, end, Role.QUOTE)

    def _copy(self, attribution: int, start: int, end: int, *, under_header: bool = False) -> int:
        if start < end:
            self.copies.append(_Copy(attribution, start, end, under_header))
        return self._mark(start, end, Role.QUOTE)

    def _place(self, at: int) -> int:
        """Settle what begins at an unmarked line, and return the first line after it."""
        line = self.lines[at]
        if line[0] in "-SG" and _SIGNATURE.match(line):
            return self._signature(at)
        if ":" in line[-3:] and _WROTE.search(line[-100:]) and (first := self._attribution(at)) is not None:
            return self._introduced(first, at + 1)
        if any(self.marked[at + 1 : at + 2]) and self.lines[at + 1].rstrip() == "> wrote:" and _DATED.match(line):
            return self._mark(at, at + 2, Role.ATTRIBUTION)  # wrapped just before the address's closing bracket
        if ("message" in line.lower() and _FORWARDED.match(line)) or ("From:" in line and self._headers_begin(at)):
            return self._forwarded(at, max(at + 1, self._header_end(at) or self._header_end(at + 1)))
        if (":" in line or "：" in line or "@" in line) and (after := self._by_shape(at)):
            return after
        if at and self.marked[at - 1] and (after := self._spilt(at)):
            return after
        if not line[0].isalnum() and RULE.match(line):
            self.rule = line
        return at + 1

    def _by_shape(self, at: int) -> int | None:
        """Settle a header or an attribution in any language, and what it introduces."""
        line, first = self.lines[at], at - self._is_captioned(at)
        if end := self._header_end(at):
            is_set_off = first < at or (at > 0 and bool(RULE.match(self.lines[at - 1])))
            return self._forwarded(first, end, sure=is_set_off or any(map(shapes.has_address, self.lines[at:end])))
        if shapes.is_joined_header(line):
            # The sender's last words may have been joined to it too.
            return self._forwarded(first, at + 1) if shapes.opens_header(line) else self._presume(at, len(self.lines))
        if length := shapes.attribution_length(self._unsettled(at)):
            first = at + 1 - length
            return self._introduced(first, at + 1, sure=shapes.names_an_author(" ".join(self.lines[first : at + 1])))
        return None

    def _unsettled(self, at: int) -> list[str]:
        """This line, and up to two above it that could belong to the same attribution."""
        first = at
        while first > max(at - 2, 0) and self.found[first - 1] in (Role.OWN, Role.SIGNATURE):
            first -= 1
        return self.lines[first : at + 1]

    def _is_captioned(self, at: int) -> bool:
        return any(map(shapes.is_caption, self._unsettled(at)[-2:-1]))

    def _header_end(self, at: int) -> int:
        """The line after a header that begins here, or 0."""
        length = shapes.header_length(self.lines[at : at + shapes.LONGEST_HEADER], captioned=self._is_captioned(at))
        return length and at + length

    def _signature(self, at: int) -> int:
        end = at + 1
        while end < len(self.lines) and not self._ends_signature(end):
            end += 1
        return self._mark(at, end, Role.SIGNATURE)

    def _ends_signature(self, at: int) -> bool:
        line = self.lines[at]
        if self.marked[at] or (line and line == self.rule) or self._headers_begin(at):
            return True
        if self._header_end(at) or shapes.is_joined_header(line) or shapes.attribution_length(self._unsettled(at)):
            return True
        return bool(
            _DATED.match(line) or _WROTE.search(line[-100:]) or _FORWARDED.match(line) or _POSTSCRIPT.match(line)
        )

    def _headers_begin(self, at: int) -> bool:
        following = self.lines[at + 1 : at + 2]
        return self.lines[at].startswith(("From:", "*From:")) and any(map(_HEADER.match, following))

    def _attribution(self, at: int) -> int | None:
        """The first line of the "On Monday, X wrote:" that ends here. Clients wrap it anywhere."""
        for first in range(at, max(at - 3, -1), -1):
            if self.found[first] is not Role.OWN or not self.lines[first].strip():
                break
            if OWN_VOICE.search(self.lines[first]):
                break
            if _DATED.match(self.lines[first]):
                return first
        return at if NAME_ALONE.match(self.lines[at][:200]) else None

    def _introduced(self, first: int, after: int, *, sure: bool = True) -> int:
        """Mark an attribution and any text under it that has no quote marks. Returns the first line after them."""
        self._mark(first, after, Role.ATTRIBUTION)
        start = self._skip_blank(after)
        if start == len(self.lines) or self.marked[start] or self.lines[start].lstrip()[0] in '{"“':
            return after
        if _WROTE.search(self.lines[start][-100:]) and self._attribution(start) is not None:
            return after
        if not sure:
            return self._presume(start, len(self.lines))
        indented = self.lines[start][0].isspace()
        if not indented and _BY_MAIL_CLIENT.search(" ".join(self.lines[first:after])):
            # A client that marks its quotations has marked them all, unless a reply stands above an unmarked copy.
            marks_them = only_greets("\n".join(self.lines[:first])) and any(self.marked[start:])
            return after if marks_them else self._copy(first, start, len(self.lines))
        end = start
        while end < len(self.lines) and (not self.lines[end][:1].strip() if indented else self._is_bare(end)):
            end += 1
        return self._copy(first, start, end)

    def _is_bare(self, at: int) -> bool:
        return bool(self.lines[at].strip()) and not self.marked[at]

    def _forwarded(self, at: int, end: int, *, sure: bool = True) -> int:
        """All that follows a forwarding header is quotation, unless quote marks show how much is."""
        after = self._skip_blank(end)
        while after < len(self.lines) and _heads_a_message(self.lines[after]):
            after = self._skip_blank(after + 1)
        self._mark(at, after, Role.ATTRIBUTION)
        if any(self.marked[after : after + 1]):
            return after
        last = len(self.lines)
        return self._copy(at, after, last, under_header=True) if sure else self._presume(after, last)

    def _skip_blank(self, at: int) -> int:
        while at < len(self.lines) and not self.lines[at].strip():
            at += 1
        return at

    def _spilt(self, at: int) -> int | None:
        """Mark this line as quoted if a client wrapped the quoted line above and left this piece with no mark."""
        above, line = self.lines[at - 1].rstrip(), self.lines[at].rstrip()
        if _TABLE_ROW.match(unquoted(above)[1][:200]):
            return None
        was_long = len(above) >= WRAPPED_WIDTH >= len(line)
        unfinished = bool(_UNFINISHED.search(above[-12:]))
        below = unquoted(self.lines[at + 1])[1] if any(self.marked[at + 1 : at + 2]) else ""
        is_continued = below[:1].islower() or (line[:1].islower() and below.startswith(_OPENING_MARKS))
        goes_on = is_continued and not line.endswith((".", "!", "?"))
        if was_long + unfinished + goes_on < 2:
            return None
        sure = (unfinished and goes_on) or (line[:1].islower() and not line.startswith("i "))
        return self._mark(at, at + 1, Role.QUOTE) if sure else self._presume(at, at + 1)


def _heads_a_message(line: str) -> bool:
    if _HEADER.match(line):
        return True
    attributes = _DATED.match(line) or (_WROTE.search(line[-100:]) and NAME_ALONE.match(line[:200]))
    return bool(attributes) and not OWN_VOICE.search(line)


def _says_something(line: str) -> bool:
    return not (only_greets(line) or RULE.match(line))
