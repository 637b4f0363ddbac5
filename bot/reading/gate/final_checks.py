"""The checks that need the whole message, such as for a verdict that never came."""

from collections.abc import Sequence
from itertools import pairwise

from bot.game.actions import (
    Action,
    Activate,
    CallCase,
    Custom,
    Deregister,
    Destroy,
    Judge,
    Object,
    Other,
    Propose,
    Recuse,
    Register,
    Support,
    Vote,
)
from bot.game.moves import Option, unplaced
from bot.reading.clause import any_tracked
from bot.reading.clauses.shown_texts import is_draft
from bot.reading.doubts import ask, decisions_of, unclear_bearing, withdraw
from bot.reading.gate import awaited, polls, unclear_replies
from bot.reading.gate.ballot_checks import (
    check_ballots,
    check_earlier_ballots,
    check_the_rest,
    keep_titles,
    leave_out_doubted,
    repeat_rows,
)
from bot.reading.gate.court_checks import ask_for_verdict, check_judgements, take_arguments
from bot.reading.gate.unread import SHORTEST_ESSAY, unread_in
from bot.reading.layout.blocks import Role
from bot.reading.message import Message, Passage
from bot.reading.quoted_mail import read_quoted
from bot.reading.referents import open_proposals
from bot.text.words import Span


def check_message(message: Message) -> None:
    pending = message.pending
    _drop_repeated_answers(message)
    if pending.quoted:
        _check_retyped(message, pending.quoted)
    repeat_rows(message)
    polls.account_for_ballots(message)
    pending.disowned = pending.disowned or _disowned_in_subject(message)
    if pending.disowned:
        withdraw(message, message.actions, *pending.disowned, "It stands as written")
    _check_particulars(message)
    _check_fees(message)
    check_ballots(message)
    check_the_rest(message)
    check_earlier_ballots(message)
    if message.done(Judge):
        check_judgements(message)
    leave_out_doubted(message)
    _check_announced(message)
    if not (message.done(Recuse) or _deals_with(message, Judge)):
        ask_for_verdict(message)
    if joining := pending.joining or _first_words(message):
        _check_joining(message, joining)
    if pending.draft:
        _check_draft(message, pending.draft)
    unclear_replies.check_replies(message)
    polls.check_thread(message)
    if not (message.actions or message.doubts or message.nesting):
        _check_subject(message)
        awaited.check(message)
    if pending.resent and not message.actions and not any(block.role is Role.QUOTE for block in message.blocks):
        ask(message, message.lines(*pending.resent), "It is sent again to the public forum, but quotes nothing.")
    unclear_replies.check_rows_left(message)
    if pending.arguments is not None:
        take_arguments(message, pending.arguments)
    message.unread = sorted([*message.unread, *unread_in(message)], key=lambda each: each.lines)
    if not message.nesting and any(str(n) not in message.text for n in decisions_of(message, message.actions)):
        keep_titles(message)


def _check_announced(message: Message) -> None:
    """Ask about whatever the sender announced, and did not go on to do."""
    pending = message.pending
    if pending.ballot and not _deals_with(message, Vote):
        ask(message, message.lines(*pending.ballot), "It announces votes, and none can be read.", (), Vote)
    if any(pending.voters) and not (message.doubts or any(action.by for action in message.actions)):
        ask(message, message.lines(0, len(message.text)), "It is not clear what is done on another's behalf.")
    if pending.barred:
        ask(message, message.lines(*pending.barred[1]), "It bars a player, and calls no case after that.", (), CallCase)


def _drop_repeated_answers(message: Message) -> None:
    """An answer that is given twice running is meant once."""
    answers = (pair for pair in pairwise(message.actions) if isinstance(pair[1], Support | Object))
    message.drop([second for first, second in answers if unplaced([first]) == unplaced([second])])


def _check_retyped(message: Message, quoted: Sequence[Action]) -> None:
    """An action that is both resent and typed again is meant once. One that differs may be a correction."""
    taken, resent = set(map(id, quoted)), message.pending.resent
    typed = unplaced(each for each in message.actions if id(each) not in taken)
    own = (message.words(block.start, block.end) for block in message.blocks if block.role is Role.OWN)
    if typed and not any(words.find("once_more") for words in own):
        message.drop(each for each, same in zip(quoted, unplaced(quoted), strict=True) if same in typed)
    kinds = {type(each) for each in typed} - {Vote}  # two ballots that differ have a check of their own
    alike = [each for each in message.actions if type(each) in kinds and id(each) in taken]
    if resent and alike:
        withdraw(message, alike, resent, "The sender's own words may take its place.", "It counts too")


def _check_fees(message: Message) -> None:
    """An action of the pack's takes its own fee, so one that is paid for nothing beside it may be that same fee."""
    if any(message.game.pack.actions[each.name].cost for each in message.done(Custom)):
        for fee in (each for each in message.done(Destroy) if not each.purpose):
            if message.words(*(span := message.span_of(fee.lines))).find("fee"):
                withdraw(message, [fee], span, "It may be the fee of another action here.", "It is a further fee")


def _check_particulars(message: Message) -> None:
    """Unread words, wherever they stand, may give the nearest proposal an adoption index, a coauthor or a title."""
    logged = [message.span_of(each.lines) for each in message.done(Other)] if message.done(Propose) else []
    for span in [*(each.span for each in message.passages), *logged]:
        if not (proposals := message.done(Propose)):
            return
        words, line = message.scan_line(*span), message.line(span[0])
        proposal = next((each for each in reversed(proposals) if each.lines[0] <= line), proposals[0])
        if message.text[slice(*span)] in proposal.text or words.begin("Title_field"):
            continue  # it is within the proposal, or heads another text
        numbers = {node.of("decimal") for node in words.search("an_index")} if words.find("index") else ()
        named = {*message.names.within(words.typed)} if words.find("coauthor_word") else set()
        if (
            (numbers and proposal.ai not in numbers)
            or named - {message.sender_name, *proposal.coauthors}
            or (proposal.title is None and words.find("giving_a_title"))
        ):
            withdraw(message, [proposal], span, unclear_bearing(words.typed), "It stands as first written")


def _check_subject(message: Message) -> None:
    """An action in the subject line does not count by itself, but its sender may think so."""
    tags = message.subject.sentence.longest("subject_tags", 0)
    said = message.subject.since(tags.end if tags else 0)
    if said.begin("case_heading") and message.passages:
        ask(message, message.lines(*message.passages[0].span), "Its subject may call a case.", (), CallCase)
    if said.find("resent") and not said.find("reply_mark") and (quoted := read_quoted(message, message.sender_name)):
        options = [Option("The quoted actions count", tuple(quoted.actions))] if quoted.actions else []
        ask(message, (1, 1), "Only its subject sends the quotation to the public forum.", options)
    if said.words[:1] == ["i"] and (actions := message.read_part(said.typed, 1).actions):
        ask(message, (1, 1), "Its only action is in the subject line.", [Option(said.typed, tuple(actions))])


def _first_words(message: Message) -> Span | None:
    """A wish to register takes any form, so a stranger's short message that answers nothing may be one."""
    spans = [passage.span for passage in message.passages]
    opens_a_thread = not (message.letter.parent or message.nesting or any(b.role is Role.QUOTE for b in message.blocks))
    tracked = message.doubts or any_tracked(message.actions)
    if (
        message.sender
        or not (spans and opens_a_thread and message.letter.forum)
        or tracked
        or message.pending.not_joining
    ):
        return None
    return (spans[0][0], spans[-1][1]) if spans[-1][1] - spans[0][0] <= 2 * SHORTEST_ESSAY else None


def _check_joining(message: Message, span: Span) -> None:
    returning = message.sender and message.sender.registered
    option = Option("I become active", (Activate(),)) if returning else Option("I register", (Register(),))
    if not (_deals_with(message, type(option.actions[0])) or message.done(Deregister)):
        ask(message, message.lines(*span), "It may be a wish to take part.", [option])


def _deals_with(message: Message, kind: type[Action]) -> bool:
    return bool(message.done(kind)) or any(doubt.office == kind.traits.office for doubt in message.doubts)


def _disowned_in_subject(message: Message) -> tuple[Span, str] | None:
    named = message.in_subject("whose_actions")
    is_own = named and named.of("player") == message.sender_name
    for_another = named and not is_own and not any(action.by for action in message.actions)
    bears = for_another or (message.in_subject("draft_subject") and message.done(Vote))
    if not bears or message.nesting or message.in_subject("reply_mark"):
        return None
    return (0, 0), "It is not clear how the subject line bears on it."


def _check_draft(message: Message, span: Span) -> None:
    """Ask about a text that is laid out as a proposal, if nothing submits it and nobody calls it a draft."""
    text = message.text[slice(*span)]
    words = message.scan(text)
    proposing = (
        words.find("Index")
        or words.find("Index_field")
        or any(each.words and each.words.find("announcing_a_proposal") for each in message.passages)
        or (message.in_subject("Proposal_noun") and not message.in_subject("reply_mark"))
    )
    recited = any(each.title and f"Title: {each.title}\n" in text for each in open_proposals(message).values())
    if proposing and not (
        recited or is_draft(message) or message.nesting or _deals_with(message, Propose) or message.done(Judge)
    ):
        part = message.read_part(f"I submit this proposal:\n{text}", message.line(span[0]) - 1)
        options = [Option("I submit this proposal", tuple(part.actions))] if part.actions else []
        ask(message, message.lines(*span), "It is laid out as a proposal, but nothing submits it.", options, Propose)
    else:
        message.passages.append(Passage(span, words))
