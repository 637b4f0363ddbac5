"""Texts that a sender shows and does not perform: contracts, evidence, drafts and case files (CFJ 3782)."""

import re

from bot.game.actions import Argue, Assign
from bot.reading.clause import Candidate, Clause, Meant, meaning
from bot.reading.clauses.which_case import cases_in_context, named_cases
from bot.reading.layout.blocks import Role
from bot.reading.message import Message, Passage
from bot.reading.proposal_headers import Draft
from bot.reading.proposal_layout import Layout
from bot.reading.sentence import Words
from bot.reading.unclear import Unclear
from bot.text.delimiters import inside
from bot.text.words import Span

_INDENTED = re.compile(r"^((?:\S[^\n]*\n(?=[a-z]))?\S[^\n]*?)(:?)[ \t]*\n\s*?(?: {2,}|\t)\Z", re.M)
_ENCLOSURE = re.compile(r'[\s:,.]*+("\x00*+"|\{\x00*+\})')
_PASSAGE = re.compile(r"\s*+((?s:.*?))(?=\n[ \t]*+\n\n*+(?![ \t]|[-*•·+] |\(?\d{1,2}[.)] )|\s*\Z)")
_ITEM = re.compile(r"^([ \t]*+)(?:\d{1,2}|[a-h])?([-*•·+.)]) ", re.M)  # its indent and its mark
_MARGIN = re.compile(r"\n(?=\S)|\Z")
_AT_MARGIN = re.compile(r"\n(?=[A-Z]|\d{3})")  # a sentence, or a row of a ballot
_NEXT_SENTENCE = re.compile(r"(?<=[.!?])\n(?=[A-Z])")
_PARAGRAPH = re.compile(r"\n\n(?=\S)")
_CASE_RULE = re.compile(r"\n={20,}+[ \t]*+(?=\n|\Z)")
_AFTERWORD = 200  # characters


def is_draft(message: Message) -> bool:
    return message.drafting or bool(message.in_subject("draft_subject") and not message.in_subject("reply_mark"))


def passage_after(message: Message, pos: int) -> tuple[Span, Span]:
    """The braces that come next, or else the paragraph with any that are indented or listed under it.

    Gives the span of its words, and the span with its marks.
    """
    end = max(pos, message.block.end)
    if enclosure := _ENCLOSURE.match(message.view, pos, end):
        return inside(message.text, *enclosure.span(1)), (pos, enclosure.end())
    found = _PASSAGE.match(message.view, pos, _end_of_item(message, pos, end))
    assert found
    return found.span(1), (pos, found.end())


def _end_of_item(message: Message, pos: int, end: int) -> int:
    """What an item of a list brings in ends at that list's next item."""
    item = _ITEM.match(message.view, message.view.rfind("\n", 0, pos) + 1, pos)
    later = _ITEM.finditer(message.view, pos, end) if item else ()
    alike = (each for each in later if item and each[1] == item[1] and each[2] == item[2])
    return next((max(pos, each.start() - 1) for each in alike), end)


def exhibit_after(message: Message, pos: int) -> tuple[Span, bool]:
    """The text that a colon brings in, and whether it is clear where that ends."""
    layout = Layout(message, pos)
    start, _ = layout.line(pos)
    if start >= message.block.end:
        return (pos, pos), True
    try:
        if (layout.begins_here() or message.view[start:].lstrip().startswith('"')) and (
            draft := layout.read(Draft())
        ).delimited:
            return (pos, draft.end), True
    except Unclear:
        pass
    (first, _), span = passage_after(message, pos)
    if not (message.text[first - 1] in " \t" or message.scan_line(first, span[1]).begin("bullet")):
        return span, False
    runs_on = "\n" not in message.text[pos:first]  # then a line at the margin may be only wrapped
    margin = (_NEXT_SENTENCE if runs_on else _AT_MARGIN).search(message.text, first, span[1])
    return (pos, margin.start() if margin else span[1]), not (margin and runs_on)


def text_shown(clause: Clause) -> Span | None:
    """The text that the sentence brings in, such as a contract's."""
    sentence, message = clause.sentence, clause.message
    rest = Words(sentence, clause.node.start, sentence.count)
    colon = rest.find("text_follows")
    if colon is None and clause.after.words[:1] == [":"] and clause.words(clause.node).find("text_announced"):
        return clause.after.span  # it runs on from the colon
    if colon is None and not (rest.find("text_announced") and message.sets_out_a_text(rest.span[1])):
        clause.unclear_end = bool(rest.find("deeds_below"))
        return None
    span, clear = exhibit_after(message, sentence.span(colon)[1] if colon else rest.span[1])
    clause.unclear_end = not clear
    return span if clear else None


def end_of_block_quote(message: Message, start: int) -> int | None:
    """Where the quotation ends, if the words at `start` are indented under a line such as "On Monday e wrote:"."""
    if message.topic.row or message.topic.listing or not message.text.endswith(("  ", "\t"), 0, start):
        return None
    found = _INDENTED.search(message.view, max(message.block.start, start - 400), start)
    intro = message.words(*found.span(1)) if found else None
    if not found or not intro or intro.find("performing"):
        return None
    if not (intro.find("reporting") if found[2] else intro.since(intro.end - 1).are("reporting_verb")):
        return None
    margin = _MARGIN.search(message.view, start, message.block.end)
    return margin.start() if margin and not message.scan_line(start, margin.start()).begin("never_quoted") else None


def pass_what_is_introduced(message: Message, words: Words) -> None:
    """After "Here is a draft:" or "For example:", what follows is unread."""
    end, colon = words.span[1], words.words[-1] == ":"
    if words.find("drafting"):
        message.drafting = True
        if colon:
            message.taken.append(span := _draft_after(message, end))
            message.passages.append(Passage(span, message.words(*span)))
    elif colon and not message.arguing and words.find("exemplifying"):
        message.topic.shown, message.topic.example = False, exhibit_after(message, end)[0][1]


def _draft_after(message: Message, pos: int) -> Span:
    """A draft with no delimiter runs to the signature, or to a paragraph that sets itself apart."""
    try:
        draft = Layout(message, pos).read(Draft())
    except Unclear:
        return pos, message.block.end
    starts = () if draft.delimited else (found.end() for found in _PARAGRAPH.finditer(message.text, pos, draft.end))
    apart = (start for start in starts if message.scan_line(start, draft.end).begin("set_apart"))
    return pos, max(pos, next(apart, draft.end))


@meaning("Draft_label", "Draft_submission")
def _draft(clause: Clause) -> Meant:
    message = clause.message
    line_end = message.text.find("\n", clause.end)
    titled = line_end > clause.end and "{" not in message.view[clause.end : line_end]
    span = clause.start, _draft_after(message, line_end if titled else clause.end)[1]

    def note() -> None:
        message.drafting = True
        message.passages.append(Passage(span, message.words(*span)))

    return Candidate(takes=(clause.end, span[1]), then=note)


@meaning("Evidence")
def _evidence(clause: Clause) -> Meant:
    message = clause.message
    span, clear = exhibit_after(message, clause.end)
    clear = clear and not message.words(span[0], min(span[1], span[0] + 200)).find("pointing_below")

    def note() -> None:
        message.topic.shown, message.arguing = not clear, True
        message.passages.append(Passage((clause.start, span[1]), message.words(clause.start, span[1])))

    return Candidate(takes=span, then=note)


@meaning("Arguments", makes=Argue)
def _arguments(clause: Clause) -> Meant:
    """Arguments are the sender's own prose. Gratuitous ones are added to the case that they are about."""
    message = clause.message
    refs = named_cases(clause, clause.node.get("Case")) or cases_in_context(message)
    gratuitous = clause.node.get("Gratuitous") and len(refs) == 1 and message.pending.arguments is None

    def note() -> None:
        message.arguing, message.topic.shown = True, False
        # A verdict in gratuitous arguments is an opinion, unless a judge has pasted them into an essay.
        message.drafting |= bool(clause.node.get("Gratuitous")) and not (message.answers_own_case and message.passages)
        if gratuitous:
            message.pending.arguments = clause.start

    return Candidate(actions=[Argue(case=refs[0], text="")] if gratuitous else [], closes=True, then=note)


@meaning("Case_file")
def _case_file(clause: Clause) -> Meant:
    """A copy of a case, from its banner to its last rule or, under an assignment, to the end."""
    message = clause.message
    message.effort.spend(len(message.text) - clause.end)
    end = next((block.start for block in message.blocks if block.role is Role.FOOTER), len(message.text))
    rules = [found.end() for found in _CASE_RULE.finditer(message.text, clause.end)]
    takes = clause.end, end if message.done(Assign) else max([clause.end, *rules])

    def note() -> None:
        message.topic.case = clause.node.of("case_id")
        below = message.text[rules[-1] : takes[1]] if rules else ""
        if message.scan(below[:_AFTERWORD]).begin("Next_deed"):
            message.passages.append(Passage((rules[-1], end)))  # it may be the caller's message, or the clerk's own

    return Candidate(takes=takes, closes=True, then=note)
