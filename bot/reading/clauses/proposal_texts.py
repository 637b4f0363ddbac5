"""Makes a proposal of a draft that has been read, or finds why its text or its end is in doubt."""

import re

from msgspec.structs import replace

from bot.game.actions import Action, Propose
from bot.game.moves import Option
from bot.reading.clause import Candidate, Clause, any_tracked
from bot.reading.layout.blocks import Role, without_marks
from bot.reading.message import Message, Passage
from bot.reading.proposal_headers import Draft
from bot.reading.proposal_layout import Layout
from bot.reading.referents import rows_in
from bot.reading.unclear import Unclear
from bot.text.words import comparable

STRAY_HEADER = "Its adoption index or coauthors may be within its title or text."
LONGEST_TITLE = 80
LAST_LINES = re.compile(r"(?<=\n)(?=\S)|(?:(?<=[.!] )|(?<=[.!]  ))(?=I )")
_AT_MARGIN = re.compile(r"\n\n(\w[^\n]*+(?>(?:\n\S[^\n]*+)*))")
_BREAKS_OFF = re.compile(r":\Z|\A[^\n]{0,60}\w\n\{(?s:.*)\}\Z")  # at a colon, or above what may be the real text
_DRAFT_TAG = re.compile(r"[(\[](?:draft|proto)[)\]]", re.I)
_LABELLED = re.compile(r"^\w[\w ()-]{1,16}:.*", re.M)
_SAYS_I = re.compile(r"\b[Ii]\s")
_UNSIGNED = re.compile(r"\s*+--\n(?s:.{1,300})")  # two dashes may only divide the text
_TITLE_LIKE = re.compile(r"\s*+(\w[^\n]{0,60}\w)([\"”]?)\n\n++[ \t]*+(?=\S)")
_AFTERWORD = 600  # characters; a longer ending is the proposal's own


def proposed(clause: Clause, draft: Draft) -> Candidate:
    """The proposal in a draft that has been read."""
    message = clause.message
    proposal = as_proposal(message, draft)
    draft.doubt = draft.doubt or doubt_of_text(message, proposal, delimited=draft.delimited)
    if proposal.title is None:
        _check_first_line(message, draft)
    if draft.doubt or not proposal.text:
        return Candidate(doubt=draft.doubt or Unclear("The proposal has no text."), takes=(clause.end, draft.end))
    actions, doubt = ([proposal], None) if draft.delimited else _without_afterword(message, draft)
    last_line = proposal.text.rpartition("\n")[2]
    if draft.delimited and _may_be_a_header(message, last_line):
        start = message.text.rindex(last_line, *draft.body)
        draft.unread.append((start, start + len(last_line)))  # it is kept in the text, and shown
    if not draft.delimited and (unsigned := _UNSIGNED.match(message.text, draft.end)):
        draft.unread += [unsigned.span()] * (message.sender_name not in unsigned[0])

    def note() -> None:
        message.pending.particulars = None
        message.passages += [Passage(span) for span in draft.unread]

    return Candidate(actions=actions, doubt=doubt, takes=(clause.end, max(clause.end, draft.end)), then=note)


def doubt_of_text(message: Message, proposal: Propose, *, delimited: bool) -> Unclear | None:
    if _DRAFT_TAG.search(proposal.title or ""):
        return Unclear("It may be only a draft.")
    if _has_stray_header(message, proposal, delimited=delimited):
        return Unclear(STRAY_HEADER)
    if not (delimited or message.scan(proposal.text[:LONGEST_TITLE]).begin("opens_a_text")):
        return Unclear("It is not clear where the proposal's text begins.")
    return None


def _check_first_line(message: Message, draft: Draft) -> None:
    """A short line above a gap may be a title with no label. It is kept in the text, and shown."""
    line = _TITLE_LIKE.match(message.text, draft.body[0], max(draft.end, message.block.end))
    if line is None or message.scan(line[1]).begin("no_title"):
        return
    if line.end() <= draft.body[1]:
        draft.unread.append(line.span(1))
    elif line[2] and not message.words(line.end(), message.block.end).are("small_talk"):
        draft.doubt = draft.doubt or Unclear("It is not clear whether the quoted words are its title or its text.")


def _has_stray_header(message: Message, proposal: Propose, *, delimited: bool) -> bool:
    in_title = message.scan(proposal.title or "").find("stray_header")
    lines = proposal.text.split("\n", 2)[:2] + ([] if delimited else _LABELLED.findall(proposal.text))
    return bool(in_title) or any(_may_be_a_header(message, line) for line in lines)


def _may_be_a_header(message: Message, line: str) -> bool:
    return bool(message.scan(line[:LONGEST_TITLE]).begin("opening_header"))


def proposed_from(clause: Clause, start: int) -> Candidate:
    """The proposal whose text begins there, in or just after the clause."""
    draft = Draft()
    if title := clause.node.get("Change_title"):
        draft.entitle(title.of("quoted").strip())
    candidate = proposed(clause, Layout(clause.message, start).read(draft))
    return replace(candidate, takes=(clause.start, draft.end), closes=True)


def begins_instruction(message: Message, text: str) -> bool:
    return bool(message.game.pack.words.instructions and message.scan(text[:LONGEST_TITLE]).begin("instruction"))


def recites(message: Message, number: str | None, text: str) -> bool:
    """Whether a heading's number is that of a proposal in play. Over another instruction, it is a new text even so."""
    known = message.game.proposal(int(number)) if number else None
    return bool(known and (comparable(text) == comparable(known.text) or not begins_instruction(message, text)))


def as_proposal(message: Message, draft: Draft) -> Propose:
    text = draft.text(message.text)
    declared = message.search("declared_class", text)
    classes = tuple(dict.fromkeys([*draft.classes, *(node.of("class") for node in declared)]))
    return Propose(text=text, title=draft.title, ai=draft.ai, coauthors=draft.coauthors, classes=classes)


def _without_afterword(message: Message, draft: Draft) -> tuple[list[Action], Unclear | None]:
    """With no delimiter, the text is kept to its end, unless its last lines would act. Those may be the sender's."""
    start, end = draft.body
    first_words = end - len(message.text[start:end].lstrip())
    for found in LAST_LINES.finditer(message.text, max(first_words + 1, end - _AFTERWORD), end):
        words = message.scan(message.text[found.start() : end])
        if message.game.pack.proposals.one_each and words.begin("own_ballot"):  # the author votes at once
            draft.body, draft.end = (start, found.start()), found.start()
            return [as_proposal(message, draft)], None
        rest = (
            message.read_part(words.sentence.tokens.text, message.line(found.start()))
            if words.begin("own_voice")
            else None
        )
        if rest and (rest.actions or rest.doubts):
            whole, draft.body = as_proposal(message, draft), (start, found.start())
            shorter = as_proposal(message, draft)
            if words.find("about_it"):
                draft.end = found.start()
                return [shorter], None
            if not (any_tracked(rest.actions) or rest.doubts):
                return [whole], None
            return [], _unclear_end(whole, shorter, *rest.actions)
    whole = as_proposal(message, draft)
    last = message.text.rfind("\n\n", first_words, end)
    stray = (
        last if last > 0 and message.scan_line(last, end).begin("postscript") else _own_mail_again(message, start, end)
    )
    if stray:
        return [], _unclear_end(whole, as_proposal(message, replace(draft, body=(start, stray))))
    if (deed := _deed_near_end(message, first_words, end)) is not None:
        draft.unread.append((deed, end))
    elif last > 0 and end - last < _AFTERWORD and not _goes_on_with_text(message, last, end):
        draft.unread.append((last, end))  # it is kept in the text, and shown in case it is not meant to be
    before_headers = not draft.headed and Layout(message, end).has_headers()
    is_a_remark = len(whole.text.split()) < 4 or whole.text.startswith(("[", "("))
    if _BREAKS_OFF.search(whole.text) or (before_headers and is_a_remark):
        return [], Unclear("The proposal has no delimiters, and its text seems to break off.")
    return [whole], None


def _own_mail_again(message: Message, start: int, end: int) -> int | None:
    """Where the sender may take up their own mail again: with an action at the margin, or a further inline reply."""
    quotations = [block for block in message.blocks if block.role is Role.QUOTE]
    for block in (each for each in quotations if start < each.start < end):
        if quotations[0].start < start or rows_in(message, without_marks(message.text[block.start : block.end])):
            return block.start
    paragraphs = (found.span(1) for found in _AT_MARGIN.finditer(message.view, start + 1, end))
    own = (span for span in paragraphs if _SAYS_I.search(message.view, *span) and message.words(*span).find("own_deed"))
    return next((span[0] for span in own if message.text[start : span[0]].strip()), None)


def _deed_near_end(message: Message, start: int, end: int) -> int | None:
    """The start of a line, among the text's last, with the words of an action in the first person."""
    tail = max(start, end - _AFTERWORD)
    words = message.words(tail, end) if _SAYS_I.search(message.view, tail, end) else None
    deed = words and words.find("own_deed")
    return max(start, message.text.rfind("\n", 0, words.sentence.span(deed)[0]) + 1) if words and deed else None


def _goes_on_with_text(message: Message, start: int, end: int) -> bool:
    is_set_in = message.text.startswith(("\n\n ", "\n\n\t"), start)
    return is_set_in or message.scan_line(start, end).begin("goes_on_with_text")


def _unclear_end(whole: Propose, *shorter: Action) -> Unclear:
    options = [
        Option("The text ends before the sender's own words", shorter),
        Option("It is all the proposal's text", (whole,)),
    ]
    return Unclear("The proposal has no delimiters, and it is not clear where its text ends.", options=options)
