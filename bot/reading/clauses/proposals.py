"""Submitting proposals: by a sentence, by a bare heading, or by headers that a later sentence takes up."""

from msgspec.structs import replace

from bot.game.actions import Propose, RetractProposal
from bot.reading.clause import Candidate, Clause, Meant, meaning
from bot.reading.clauses.proposal_texts import (
    LAST_LINES,
    LONGEST_TITLE,
    STRAY_HEADER,
    begins_instruction,
    proposed,
    proposed_from,
    recites,
)
from bot.reading.clauses.shown_texts import is_draft
from bot.reading.message import Passage
from bot.reading.proposal_headers import Draft, read_particulars
from bot.reading.proposal_layout import Layout
from bot.reading.referents import awaits_proposal
from bot.reading.unclear import Unclear
from bot.text.parser import Node
from bot.text.tokens import BRACED, QUOTED
from bot.text.words import Span

_SUBMITTING = ("submit", "resubmit", "re-submit", "propose")
_SEVERAL = "It submits several proposals, and it is not clear where each begins."
_MOST_CHAT = 8  # lines between "I submit the following." and the proposal


@meaning("Submission", "Presentation", makes=Propose, fronted=("Coauthors",))
def _submission(clause: Clause) -> Meant:
    node, message = clause.node, clause.message
    noun, plainly = node.get("Proposal_noun"), clause.verb in _SUBMITTING
    if node.name == "Presentation" and (is_draft(message) or message.pending.submitting or message.arguing):
        return None
    if not noun and clause.sentence.ways("a_thing", node.start + 1):
        return None
    if clause.verb == "pend" and not clause.says(node, "following", "below"):
        return None
    if (verb := node.get("Any_verb")) and clause.words(verb).find("submitting_word"):  # "I decline to submit"
        return None
    draft, text = _said_of_it(clause)
    start = clause.sentence.span(text)[0] if text else _start_of_text(clause)
    laid_out = text or Layout(message, start).begins_here()
    if message.pending.draft and (node.within("Above") or not laid_out):
        if noun and noun.of("proposal"):
            raise Unclear(_SEVERAL)
        return _the_above(clause, draft, message.pending.draft)
    named = noun or draft.ai or (plainly and (laid_out or node.get("Pointer") or _is_awaited(clause, start)))
    if not (named or (laid_out and message.scan(message.text[start : start + 300].replace("{", " ")).find("Index"))):
        return None
    if node.get("Any_verb", "Set_out") and not laid_out:
        return None
    if not (laid_out or _is_announced(clause)):
        if not plainly:
            return None
        raise Unclear("The proposal's text is not set out in the message.")
    if text and clause.sentence.words[text.start] == QUOTED:
        draft.body, draft.end, draft.delimited = (start + 1, clause.sentence.span(text)[1] - 1), clause.end, True
        return replace(proposed(clause, draft), takes=None)
    several = bool(noun and noun.of("proposal"))
    return _laid_out(clause, draft, start, several)


def _said_of_it(clause: Clause) -> tuple[Draft, Node | None]:
    """What this sentence or one before it says of the proposal; and its text, if that is in the sentence."""
    node, message = clause.node, clause.message
    draft = replace(message.pending.particulars) if message.pending.particulars else Draft()
    read_particulars(clause.sentence, draft, [*node.parts, *clause.whole.all("Coauthors")])
    text = next((part.get("enclosed") for part in node.all("Text")), None)
    for enclosed in node.all("Enclosed"):
        words = enclosed.of("enclosed").strip()
        is_text = draft.title or "\n" in words or len(words) > LONGEST_TITLE or words.endswith(".")
        if clause.sentence.words[enclosed.start] == BRACED and is_text and words != draft.title:
            if text:
                raise Unclear("It is not clear which of the texts is the proposal's.")
            text = enclosed
        elif draft.title and text is None:
            text = enclosed
        else:
            draft.entitle(words)
    if node.get("Same_title"):
        retracted = [each.title or (each.described and each.described.title) for each in message.done(RetractProposal)]
        if len(retracted) != 1 or not retracted[0]:
            raise Unclear("It is not clear which title the proposal keeps.")
        draft.entitle(retracted[0])
    return draft, text


def _is_awaited(clause: Clause, start: int) -> bool:
    """On the sender's turn, "I propose:" is enough. An instruction after it has a phrase of its own."""
    message = clause.message
    return awaits_proposal(message) and _is_announced(clause) and not begins_instruction(message, message.text[start:])


def _is_announced(clause: Clause) -> bool:
    """Whether a text with no marks or headers follows."""
    message, sentence = clause.message, clause.sentence
    start, _ = Layout(message, 0).line(_start_of_text(clause))
    said = sentence.words[clause.node.end - 1] in (":", "text", "follows") or sentence.words[sentence.count - 1] == ":"
    below = clause.says(clause.node, "following", "below") and "\n" in message.text[clause.end : start + 1]
    described = clause.after.find("edits")
    return start < len(message.text.rstrip()) and (said or below) and not described


def _start_of_text(clause: Clause) -> int:
    """The proposal follows the clause's colon at once; or else its sentence, perhaps after a few lines of remarks."""
    message, sentence = clause.message, clause.sentence
    if sentence.words[clause.node.end - 1] in (":", "text", "follows"):
        return clause.end
    rest = clause.after
    colon = rest.find("text_follows")
    opening = pos = sentence.span(colon)[1] if colon else max(clause.end, rest.span[1])
    layout = Layout(message, opening)
    for _ in range(0 if colon else _MOST_CHAT):
        start, end = layout.line(pos)
        if start >= message.block.end:
            break
        if Layout(message, pos).begins_here():
            return pos
        pos = end
    return opening


def _the_above(clause: Clause, draft: Draft, span: Span) -> Candidate:
    message = clause.message
    candidate = proposed(clause, Layout(message, *span).read(draft))
    lines = message.lines(span[0], clause.end)

    def take_up() -> None:
        message.pending.draft = message.pending.particulars = None
        message.passages += map(Passage, draft.unread)

    return replace(
        candidate, actions=[replace(each, lines=lines) for each in candidate.actions], takes=None, then=take_up
    )


def _laid_out(clause: Clause, draft: Draft, start: int, several: bool) -> Candidate:
    message, shared = clause.message, Draft(ai=draft.ai, coauthors=draft.coauthors)
    layout: Layout | None = Layout(message, start)
    candidates: list[Candidate] = []
    while layout:
        first = layout.pos if candidates else clause.start
        try:
            candidates.append(candidate := proposed(clause, layout.read(draft)))
        except Unclear as unclear:
            return Candidate(doubt=unclear, takes=(start, max(start, message.block.end)))
        candidate.actions = [
            replace(each, lines=message.lines(first, max(draft.end, clause.end))) for each in candidate.actions
        ]
        layout, draft = Layout(message, draft.end).another() if several else None, replace(shared, unread=[])
    doubt = next((each.doubt for each in candidates if each.doubt), None)
    after = Layout(message, 0).line(candidates[0].takes[1] if candidates[0].takes else start)
    if not several and message.text.startswith("{", after[0]) and not doubt:
        doubt = Unclear("It is not clear which of the texts in braces are the proposal's.")
    if several and len(candidates) == 1:
        doubt = Unclear(_SEVERAL)
    assert candidates[-1].takes
    end = candidates[-1].takes[1]
    return Candidate(
        actions=[] if doubt else [action for each in candidates for action in each.actions],
        doubt=doubt,
        takes=(max(start, clause.end), end) if end > clause.end else None,
        then=lambda: [each.then() for each in candidates if each.then],
    )


@meaning("Particulars", "Naming", makes=Propose, tentative=True)
def _particulars(clause: Clause) -> Meant:
    """A sentence about the proposal just before it, or about one that is yet to come."""
    message = clause.message
    last = message.actions[-1] if message.actions else None
    if isinstance(last, Propose):
        draft = Draft(title=last.title, ai=last.ai, coauthors=last.coauthors)
        read_particulars(clause.sentence, draft, clause.node.parts)
        if last.title not in (None, draft.title):
            raise Unclear("The proposal is given more than one title.")
        if message.scan(draft.title or "").find("stray_header"):
            raise Unclear(STRAY_HEADER)
        return Candidate(
            actions=[replace(last, title=draft.title, ai=draft.ai, coauthors=draft.coauthors)], replaces=[last]
        )
    if clause.node.get("Whole_line") or message.arguing:
        return None
    draft = replace(message.pending.particulars or Draft())
    read_particulars(clause.sentence, draft, clause.node.parts)
    return Candidate(talk=True, then=lambda: setattr(message.pending, "particulars", draft))


@meaning("Heading", makes=Propose)
def _heading(clause: Clause) -> Meant:
    """A bare "Proposal: Title" submits what follows."""
    message, number, line = clause.message, clause.node.of("id"), clause.node.get("line")
    if clause.words(clause.node).begin("recited_heading"):
        return None
    below = message.text[clause.end : message.block.end]
    if line and begins_instruction(message, clause.typed(line)) and not begins_instruction(message, below):
        start = clause.sentence.span(line)[0]  # what looks like a title is the text
        return None if recites(message, number, message.text[start:]) else proposed_from(clause, start)
    if recites(message, number, below):
        return None
    try:
        draft = Layout(message, clause.start).read(Draft())
    except Unclear as doubt:
        return Candidate(doubt=doubt, takes=(clause.start, message.block.end))
    candidate = Candidate(talk=True) if is_draft(message) else proposed(clause, draft)
    return replace(candidate, takes=(clause.start, draft.end), closes=True)


@meaning("Loose_draft", makes=Propose)
def _loose_draft(clause: Clause) -> Meant:
    """Headers or braces with no verb. A later "I submit the above" may take them up; a ruled line alone is no text."""
    message, layout = clause.message, Layout(clause.message, clause.start)
    last = message.actions[-1] if message.actions else None
    if isinstance(last, Propose) and last.title is None and clause.says(clause.node, "title") and not layout.has_text():
        return None  # it is a header of the proposal above
    if clause.sentence.slot("ruled_line", clause.node.start) and not Layout(message, clause.end).has_headers():
        return None
    try:
        draft = layout.read(Draft())
    except Unclear:
        return None
    if not (draft.headed or draft.delimited):
        return None
    lines = () if draft.delimited else LAST_LINES.finditer(message.text, draft.body[0], draft.body[1])
    own = (found.start() for found in lines if message.scan_line(found.start(), draft.end).begin("own_voice"))
    span = clause.start, max(clause.end, next(own, draft.end))

    def note() -> None:
        if earlier := message.pending.draft:
            message.passages.append(Passage(earlier, message.words(*earlier)))
        message.pending.draft = span

    return Candidate(takes=span, closes=True, then=note)
