"""The layout of a proposal or other document in a message: its headers, its delimiters and its exact text."""

from __future__ import annotations

import re

from bot.reading.layout.blocks import RULE, Role
from bot.reading.message import Message
from bot.reading.proposal_headers import (
    EMPHASISED,
    Draft,
    Remarked,
    read_field,
    read_particulars,
    read_title_line,
    title_in,
)
from bot.reading.sentence import Words
from bot.reading.unclear import Unclear
from bot.text.delimiters import HIDDEN, inside
from bot.text.parser import Node
from bot.text.titles import same_title
from bot.text.words import Span

_TEXT_LINE = re.compile(r"(?<![^\S\n])[^\S\n]*+\S[^\n]*+|\S[^\n]*+")
_CODE_FENCE = re.compile(r"[ \t]*+```\w*$")
_BRACKETS = re.compile(r"[ \t]*+(?:\[{2,}|<{2,})[ \t]*+$")
_MIRRORED = str.maketrans("[<", "]>")
_OPENING = re.compile(r"""\s*+([{"“])""")
_ONLY_A_COMMENT = re.compile(r"\{++\s*+\[[^\]]*+\]\s*+\}++")
_INDENTED = re.compile(r"(?>(?:\n*+[ \t]{2}[^\n]*+)+)(?=\n\n++\S)")
_RUNS_ON = re.compile(r" (?!I\b|with|and)\w")
_LONGEST_TITLE = 70  # characters, for one that has no label
_REMARKS = 600  # characters; more than this below an indented text may be more of it
_FULL_LINE = 60
_LONGEST_SIGN_OFF = 60


class Layout:
    """Reads the source text line by line, since what looks like a quotation or signature may be a proposal's text."""

    def __init__(self, message: Message, pos: int, end: int | None = None) -> None:
        self.message, self.text, self.pos = message, message.text, pos
        last = message.blocks[-1]
        self.end = end if end is not None else last.start if last.role is Role.FOOTER else last.end

    def line(self, pos: int) -> Span:
        """The next line with anything on it, from `pos`."""
        found = _TEXT_LINE.search(self.text, pos, self.end)
        start, end = found.span() if found else (self.end, self.end)
        self.message.effort.spend(max(0, end - pos) // 4)
        return start, end

    def _words(self, start: int, end: int) -> Words:
        """The words of one line as it was typed, with no regard to the rest of the message."""
        memory, key = self.message.memory, ("line", self.text[start:end])
        if key not in memory:
            memory[key] = self.message.scan_line(start, end)
        words: Words = memory[key]
        return words

    def _is_fence(self, start: int, end: int) -> bool:
        line = self.text[start:end]
        is_marks = RULE.match(line) or _CODE_FENCE.match(line) or _BRACKETS.match(line)
        return bool(is_marks or (len(line) < 100 and self._words(start, end).are("fence")))

    def _is_end_fence(self, start: int, end: int) -> bool:
        return (
            end - start < 100
            and ("end" in self.text[start:end].lower() or ">8" in self.text[start:end])
            and bool(self._words(start, end).are("end_fence"))
        )

    def begins_here(self) -> bool:
        """Whether the next line is the start of a laid-out document."""
        start, end = self.line(self.pos)
        return self.text[start:end].lstrip().startswith("{") or self._is_fence(start, end) or self.has_headers()

    def has_headers(self) -> bool:
        start, end = self.line(self.pos)
        return start < self.end and (self._is_header(start, end) or self._is_title(start, end))

    def has_text(self) -> bool:
        """Whether anything but a signature follows the headers that come next."""
        layout = Layout(self.message, self.pos, min(self.end, self.message.block.end))
        layout._headers(Draft())
        start, end = layout.line(layout.pos)
        return start < layout.end and not layout._words(start, end).are("small_talk")

    def _is_header(self, start: int, end: int) -> bool:
        line = self._words(start, end)
        if line.begin("field") or line.begin("heading") or line.begin("title_and_braces") or line.are("attribute_line"):
            return True
        return end - start < 2 * _LONGEST_TITLE and any(
            each.end == line.end for each in line.search("closing_attributes")
        )

    def _is_title(self, start: int, end: int) -> bool:
        """Whether the line is a title with no label: a short line that stands alone above the headers or the braces."""
        line = self.text[start:end].strip()
        if EMPHASISED.fullmatch(line):
            return True
        whole_line = start == 0 or self.text[start - 1] == "\n"
        if (
            not whole_line
            or len(line) > _LONGEST_TITLE
            or line[-1] in ":,.{)"
            or line[0] in "{("
            or self._is_fence(start, end)
        ):
            return False
        below = self.line(end)
        is_marked = self._words(start, end).begin("marked_title") and self._words(*below).begin("begins_a_text")
        headed = self._words(*below).begin("below_title") or self._underlines(line, self.text[slice(*below)])
        return (headed or is_marked) and not self.message.scan(line.lstrip('"“#= ')).begin("no_title")

    @staticmethod
    def _underlines(line: str, under: str) -> bool:
        return bool(RULE.match(under)) and abs(len(under.strip()) - len(line.strip())) < 3

    def read(self, draft: Draft) -> Draft:
        """Fill in the draft from the document that comes next."""
        fence = self._fence()
        self._headers(draft)
        if (draft.headed or not fence) and (second := self._fence()):  # the headers may be ruled off from the text
            fence = second
            self._headers(draft)
        if draft.headed and self._may_be_a_header():
            draft.doubt = draft.doubt or Unclear("It is not clear where the proposal's headers end.")
        closing = self._closing(fence) if fence else None
        if not self._enclosure(draft, closing):
            closing = closing or self._back_at_margin()
            draft.body, draft.end = ((self.pos, closing[0]), closing[1]) if closing else self._undelimited()
            draft.delimited = closing is not None
            if fence and closing and self._divides(fence, closing[1]):
                draft.doubt = draft.doubt or Unclear("It is not clear at which ruled line the proposal's text ends.")
        return draft

    def _may_be_a_header(self) -> bool:
        """Whether the line straight under the headers has a label, or is an item of the last one."""
        start, end = self.line(self.pos)
        if start != self.pos + 1 or "{" in self.text[start:end]:
            return False
        line = self._words(start, end)
        is_labelled = line.begin("unknown_field") and not line.begin("begins_a_text")
        return is_labelled or line.begin("listed_name")

    def _divides(self, fence: str, pos: int) -> bool:
        """Whether the text may go on past the rule that ends here: words come straight after it, and then another."""
        rest = Layout(self.message, pos, self.end)
        start, _ = rest.line(pos)
        return start == pos + 1 and not rest.begins_here() and rest._closing(fence) is not None

    def another(self) -> Layout | None:
        """The layout of a further document after the one that ends here."""
        message = self.message
        start, end = self.line(self.pos)
        if self._is_fence(start, end):
            within = Layout(message, end)
            return self if within.begins_here() or within._closing(self.text[start:end].strip()) else None
        if not self.begins_here() or (start == self.pos + 1 and self._words(start, end).begin("after_a_text")):
            return None
        last_line = self.text.rfind("\n", 0, self.pos) + 1
        return Layout(message, last_line) if self._is_fence(last_line, self.pos) else self  # one rule may serve two

    def _fence(self) -> str | None:
        start, end = self.line(self.pos)
        if start == self.end or not self._is_fence(start, end):
            return None
        self.pos = end
        return self.text[start:end].strip()

    def _closing(self, fence: str) -> Span | None:
        """The next line like the opening one. A much shorter rule underlines something in the text."""
        ruled, closer = RULE.match(fence), fence.translate(_MIRRORED) if _BRACKETS.match(fence) else fence
        start, end = self.line(self.pos)
        while start < self.end:
            line = self.text[start:end].strip()
            like = RULE.match(line) and line[0] == fence[0] and abs(len(line) - len(fence)) <= len(fence) // 5
            if like or line == closer or (not ruled and (line == "```" or self._is_end_fence(start, end))):
                return start, end
            start, end = self.line(end)
        return None

    def _headers(self, draft: Draft) -> None:
        while (line := self.line(self.pos))[0] < self.end:
            try:
                if not self._header(draft, *line):
                    return
            except Unclear as doubt:
                draft.doubt = draft.doubt or doubt
            except Remarked:
                draft.unread.append((line[0], max(line[1], self.pos)))  # a header may be wrapped
            draft.headed = True

    def _header(self, draft: Draft, start: int, end: int) -> bool:
        """Read one line into the draft if it is a header. Returns whether more headers may follow."""
        line = self._words(start, end)
        if field := line.sentence.longest("field", 0):
            return self._field(draft, field.parts[-1], line, start, end)
        if attributes := line.are("attribute_line"):
            self.pos = end
            read_particulars(line.sentence, draft, attributes.parts)
            return True
        if draft.headed:
            return False
        if heading := line.sentence.longest("heading", 0):
            line = line.since(heading.end)
            if line.sentence.words[0] == "#" and not line:  # the title is on the next line
                start, end = self.line(end)
                line = self._words(start, end)
        elif not (self._is_header(start, end) or (draft.title is None and self._is_title(start, end))):
            repeats_title = draft.title is not None and title_in(self.text[start:end]) == draft.title
            if not (repeats_title and Layout(self.message, end, self.end).begins_here()):
                return False
        self._title_line(
            draft, line.since(max(line.sentence.ends("bullet", line.start), default=line.start)), start, end
        )
        return True

    def _title_line(self, draft: Draft, line: Words, start: int, end: int) -> None:
        """Read a title's line. The text's braces may open on that line, and a rule may underline it."""
        braces = (at for at in range(line.start, line.end) if line.sentence.words[at] in ("{", "{}"))
        brace = next((at for at in braces if not line.since(at).are("braced_title") or at > line.start), None)
        under = self.line(end)
        if brace is not None:
            line, self.pos = line.until(brace), start + line.sentence.tokens.offset(brace)
        else:
            self.pos = under[1] if self._underlines(self.text[start:end], self.text[slice(*under)]) else end
        read_title_line(line, draft)

    def _field(self, draft: Draft, field: Node, line: Words, start: int, end: int) -> bool:
        value = line.since(field.end)
        if field.name == "Text_field" and value:
            self.pos, draft.headed = start + value.span[0], True
            return False
        may_wrap = field.name == "Title_field" or (field.name == "Coauthors_field" and line.words[-1] == ",")
        if may_wrap and (wrapped := self._wrapped(start, end)):
            end, value = wrapped, self._words(start, wrapped).since(field.end)
        self.pos = end
        read_field(field, value, draft)
        return True

    def _wrapped(self, first: int, end: int) -> int | None:
        """The end of a long field's second line. It stands above the next field, or plainly goes on from the first."""
        start, second_end = self.line(end)
        after = self.line(second_end)
        between = start == end + 1 and after[0] == second_end + 1 and not {*"{["} & {*self.text[start:second_end]}
        is_full = end - first > _FULL_LINE and self.text[start : start + 1].islower()
        goes_on = start == end + 1 and (is_full or (self.text[end - 1] == "," and self.text[start].isspace()))
        is_field = self._is_header(start, second_end) or self._words(start, second_end).begin("unknown_field")
        return second_end if not is_field and (goes_on or (between and self._words(*after).begin("field"))) else None

    def _enclosure(self, draft: Draft, closing: Span | None) -> bool:
        """If braces or quotation marks open here, read the text in them, and any headers, and return True."""
        opening = _OPENING.match(self.text, self.pos, self.end)
        end = opening and self._closer(opening.start(1))
        if not opening or not end or self._only_begins_the_text(opening.start(1), end):
            return False
        if _ONLY_A_COMMENT.fullmatch(self.text, opening.start(1), end):
            return False
        if self.text[opening.start(1)] == "{" and self.text.count("}", end) > self.text.count("{", end):
            draft.doubt = draft.doubt or Unclear("The braces round the proposal's text do not pair up.")
        fenced = self.line(end) == closing
        if closing and not fenced and end <= closing[0]:
            return False
        within = Layout(self.message, *inside(self.text, opening.start(1), end))
        first = within.line(within.pos)
        if first[0] < within.end and (
            within._is_header(*first) or EMPHASISED.fullmatch(self.text[slice(*first)].strip())
        ):
            draft.headed, title = False, draft.title
            within._headers(draft)
            if title and not same_title(title, draft.title or ""):
                draft.doubt = draft.doubt or Unclear("The proposal is given more than one title.")
        draft.body, draft.delimited = (within.pos, within.end), True
        draft.end = closing[1] if closing and fenced else end
        return True

    def _only_begins_the_text(self, start: int, end: int) -> bool:
        """Whether these braces are a comment at the start of the text, in a game that marks comments with braces."""
        rules = self.message.game.pack.ruleset
        marks = [opener for opener, _ in (*rules.comments, *rules.self_deleting)]
        if not self.text.startswith(tuple(marks), start):
            return False
        after = self.line(end)
        alone_on_its_line = not self.text[start : self.line(start)[1]].strip("{ \t")
        goes_on = after[0] < self.end and not (self._ends_text(*after, end) or self._words(*after).begin("own_voice"))
        return goes_on or not alone_on_its_line

    def _closer(self, opener: int) -> int | None:
        if self.text[opener] == "{":
            if opener not in self.message.braces:
                raise Unclear("The braces round the proposal's text are not closed.")
            end = self.message.braces[opener]
            runs_on = _RUNS_ON.match(self.text, end) and self.text[end + 1].islower() and self.text[opener - 1] == "\n"
            return None if runs_on else end
        end = self.message.quotations_closed.get(opener, 0)
        return end if 0 < end <= self.end and not _RUNS_ON.match(self.text, end) else None

    def _back_at_margin(self) -> Span | None:
        """Where an indented text ends, if the sender goes on at the margin in words that no proposal would have."""
        first = self.text.rfind("\n", 0, self.line(self.pos)[0]) + 1
        indented = _INDENTED.match(self.text, first, self.end)
        if (
            not indented
            or indented[0].rstrip().endswith("]")
            or self._words(*self.line(indented.end())).begin("goes_on_with_text")
        ):
            return None
        rest = self.message.words(indented.end(), min(self.end, indented.end() + _REMARKS))
        is_own = self.message.block.end - indented.end() <= _REMARKS or rest.find("own_deed")
        return (indented.end(), indented.end()) if is_own and not rest.begin("field") else None

    def _undelimited(self) -> tuple[Span, int]:
        """The span of a text with no delimiters, and its end.

        It runs to the next heading, the signature or the end of the message.
        """
        message = self.message
        for at in range(message.at, len(message.blocks)):
            block = message.blocks[at]
            if block.role in (Role.SIGNATURE, Role.ATTRIBUTION) and block.start >= self.pos:
                self.end = min(self.end, block.start)
                break
        message.effort.spend(at - message.at)
        last = self.pos
        start, end = self.line(last)
        while start < self.end and not (last > self.pos and self._ends_text(start, end, last)):
            if self._is_end_fence(start, end):
                return (self.pos, last), end
            last = end
            start, end = self.line(end)
        return (self.pos, self._before_name(last)), last

    def _before_name(self, end: int) -> int:
        """Where the text ends, if the sender signs on its last line, as in "Hats exist. -wren"."""
        start = max(self.pos, end - _LONGEST_SIGN_OFF)
        line = self._words(start, end)
        signed = next((each for each in line.search("signed_inline") if each.end == line.end), None)
        return start + line.until(signed.start + 1).span[1] if signed else end

    def _ends_text(self, start: int, end: int, last: int) -> bool:
        if self.text[start].isspace():
            return start > last + 1 and self._signs_off(start, end) and bool(self._words(start, end).find("own_name"))
        if (
            RULE.match(self.text[start:end])
            and f"\n{self.text[start:end]}\n" not in self.text[max(self.pos, start - 5000) : start]
        ):
            after = self.line(end)
            return after[0] == self.end or self._is_header(*after) or self._signs_off(*after)
        line, new_paragraph = self._words(start, end), start > last + 1
        may_begin = self.message.view[start] != HIDDEN and (new_paragraph or not self.text[last - 1].isalpha())
        if may_begin and (line.begin("next_proposal") or (new_paragraph and line.begin("submitting_another"))):
            return True
        set_apart = new_paragraph or not self.text[start].isalnum() or line.are("own_name")
        return bool(set_apart) and self._signs_off(start, end)

    def _signs_off(self, start: int, end: int) -> bool:
        """Whether this line and the few that are left are only the sender's farewell and name."""
        line = self._words(start, end)
        if end - start > _LONGEST_SIGN_OFF or not (line.are("signing_off") or line.are("dash_and_name")):
            return False
        return self.text.count("\n", start, self.end) < 8 or bool(line.find("own_name"))
