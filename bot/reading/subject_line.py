"""A proposal whose title is in the subject line, as in "Proposal: Hats"."""

from msgspec.structs import replace

from bot.game.actions import Other, Propose
from bot.game.moves import Option
from bot.reading.clauses.proposal_texts import as_proposal, begins_instruction, doubt_of_text, recites
from bot.reading.clauses.shown_texts import is_draft
from bot.reading.doubts import ask
from bot.reading.gate import recording
from bot.reading.message import Message
from bot.reading.proposal_headers import Draft, Remarked, read_title_line
from bot.reading.proposal_layout import Layout
from bot.reading.unclear import Unclear
from bot.text.titles import same_title


def titled_by_subject(message: Message) -> Message:
    """Apply a subject such as "Proposal: Hats" to a message that has been read.

    If the message submits nothing in its own words, the whole of it is the proposal's text.
    """
    draft = _in_subject(message)
    if by_instruction := bool(draft and not draft.doubt and begins_instruction(message, message.text)):
        text = message.text.lstrip()  # it is read as if its subject stood in front of it
        message = message.read_part(f"My proposal: {text}", message.line(len(message.text) - len(text)))
    if draft is None or by_instruction or message.pending.submitting:
        for at, action in enumerate(message.actions if draft and len(message.done(Propose)) == 1 else ()):
            if draft and isinstance(action, Propose):
                message.actions[at] = replace(action, title=action.title or draft.title, ai=action.ai or draft.ai)
        return message
    whole = message.part(message.text, 1)
    try:
        Layout(whole, 0).read(draft)
    except Unclear as doubt:
        draft.doubt = doubt
    proposal, lines = as_proposal(whole, draft), whole.lines(0, draft.end or len(message.text))
    draft.doubt = draft.doubt or doubt_of_text(whole, proposal, delimited=draft.delimited)
    acts = [action for action in message.actions if not isinstance(action, Other)]
    if not (proposal.text or draft.doubt):
        return message
    rules = message.game.pack.ruleset
    braces_wrap = not any(opener.startswith("{") for opener, _ in (*rules.comments, *rules.self_deleting))
    covers_a_text = braces_wrap and "\n\n{" in proposal.text and proposal.text.endswith("}")
    opening = whole.scan(proposal.text[:200])
    is_live = any(same_title(each.title, proposal.title or "") for each in message.live_proposals)
    is_a_letter = covers_a_text or opening.begin("opens_a_letter") or (is_live and not opening.begin("begins_a_text"))
    if draft.doubt or acts or (is_a_letter and not draft.delimited):
        reason = draft.doubt.reason if draft.doubt else "It may be a proposal's text, or the sender's own words."
        options = [Option("It is all the proposal's text", (proposal,)), Option("It is no proposal", tuple(acts))]
        ask(whole, lines, reason, options * (not draft.doubt), Propose)
    else:
        recording.record(whole, [proposal], lines)
        rest = whole.read_part(message.text[draft.end :], whole.line(draft.end))
        recording.record(whole, rest.actions, lines)
        whole.doubts, whole.unread = rest.doubts, rest.unread
        if rest.pending.draft:
            ask(whole, rest.lines(*rest.pending.draft), "It may be a further proposal.", (), Propose)
    return whole


def _in_subject(message: Message) -> Draft | None:
    if not message.in_subject("Proposal_noun") or is_draft(message) or message.pending.resent:
        return None
    subject = message.subject
    heading = subject.sentence.longest("subject_heading", 0)
    untitled = subject.sentence.longest("subject_of_proposal", 0)
    if untitled and any(begins_instruction(message, paragraph) for paragraph in message.text.split("\n\n")):
        return None if recites(message, untitled.of("id"), message.text) else Draft()
    if not heading or heading.end == subject.end or recites(message, heading.of("id"), message.text):
        return None
    draft = Draft()
    try:
        read_title_line(subject.since(heading.end).before("subject_aside"), draft)
    except Remarked:
        pass
    except Unclear as doubt:
        draft.doubt = doubt
    return draft
