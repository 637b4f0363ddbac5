"""Actions that hold others: repeats, lists of things to do, transactions, and mail that is sent again."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from bot.game.actions import Action, Intend, Other, Propose, Transaction, Vote
from bot.game.moves import Option
from bot.game.procedures.custom_actions import MOST_REPEATS
from bot.reading.clause import Candidate, Clause, Meant, meaning
from bot.reading.clauses.shown_texts import exhibit_after, passage_after
from bot.reading.layout.blocks import Role
from bot.reading.limits import PastLimit
from bot.reading.message import Message
from bot.reading.quoted_mail import read_quoted
from bot.reading.sentence import Words
from bot.reading.unclear import Unclear
from bot.text.parser import Node

_SPILT = re.compile(r"^>.{55,}\w\n[a-z\d]\Z", re.M)


def count_of(clause: Clause, times: Node) -> int:
    count = times.of("number")
    return int(count) if count is not None else 2 if clause.says(times, "twice") else 3


def repeated(actions: Sequence[Action], times: int) -> list[Action]:
    if times > MOST_REPEATS:
        raise PastLimit(f"It repeats an action more than {MOST_REPEATS} times, the limit for one message.")
    if times != 1 and any(isinstance(action, Propose) for action in actions):
        raise Unclear(f"It submits the same proposal {times} times.")
    return [replace(action) for _ in range(times) for action in actions]


@meaning("Following", "Label")
def _following(clause: Clause) -> Meant:
    """As in "I do the following 3 times: {...}" or "On behalf of Larch:" above a list."""
    message, node = clause.message, clause.node
    may_point_back = message.actions and clause.says(node, "this") and clause.sentence.words[node.end - 1] == "."
    if may_point_back and not message.sets_out_a_text(clause.end):
        return None
    if clause.whole.end > node.end and clause.sentence.words[node.end - 1] == ":":
        return None  # a condition or a count after the colon belongs to the first of the actions
    clause.by = clause.principal(node)
    (start, end), takes = passage_after(message, clause.end)
    if not message.text[start:end].strip():  # quoted rows follow
        voter = node.name == "Label" and clause.by and not node.get("Times")
        return Candidate(closes=True, then=lambda: setattr(message.pending, "voters", [clause.by])) if voter else None
    if end == takes[1]:  # it has no braces, so it may end with its list, or go on past its paragraph
        takes, clear = exhibit_after(message, clause.end)
        end, clause.unclear_end = takes[1], not clear
        if message.words(start, end).find("setting_apart"):
            return Candidate(doubt=Unclear("It is not clear which of the actions below it covers."), takes=takes)
    part = message.read_part(message.text[start:end], message.line(start), commanding=True, by=clause.by)
    actions: Sequence[Action] = (
        part.actions if part.actions or part.doubts else [Other(text=clause.typed(clause.whole))]
    )
    for times in node.all("Times"):
        actions = repeated(actions, count_of(clause, times))
    return Candidate(actions=actions, inner=part, takes=takes)


@meaning("Again")
def _again(clause: Clause) -> Meant:
    return repeated(_done_last(clause), clause.node.of("number") or 1)


@meaning("Likewise")
def _likewise(clause: Clause) -> Meant:
    """On another's behalf, "the same" is what the sender has just done. To do the same as a quotation is a question."""
    clause.by = clause.principal(clause.node)
    if clause.by:
        latest = _done_last(clause)
        if clause.node.get("Principal") and not isinstance(latest[0], Vote):
            raise Unclear(f"It is not clear whether it is done to {clause.by}, or on that player's behalf.")
        return latest
    quoted = read_quoted(clause.message, None)
    options = [Option("I do as the quoted message does", tuple(quoted.actions))] if quoted and quoted.actions else []
    raise Unclear("It is not certain what is done again.", options=options)


def _done_last(clause: Clause) -> list[Action]:
    """The latest action, or the ballot that the message has cast."""
    done = clause.message.actions
    latest = done if all(isinstance(each, Vote) for each in done) else [e for e in done if e.lines == done[-1].lines]
    if not latest or latest[0].provided or (len(latest) > 1 and not isinstance(latest[0], Vote)):
        raise Unclear("It is not clear what is done again.")
    return [replace(action, lines=(0, 0), by=clause.by or action.by) for action in latest if action.by == latest[0].by]


@meaning("Transaction", makes=Transaction)
def _transaction(clause: Clause) -> Meant:
    """All of a transaction stands or falls together, so a doubt about a part is a doubt about the whole."""
    message, start = clause.message, clause.end
    rest = message.words(start, message.block.end)
    message.effort.spend(message.block.end - start)
    closing = rest.find("end_transaction")
    if closing is None:
        return Candidate(doubt=Unclear("The transaction has no END TRANSACTION."), takes=(start, message.block.end))
    end, after = rest.sentence.span(closing)
    part = message.read_part(message.text[start:end], message.line(start), commanding=True)
    if part.doubts or part.unread:
        why = part.doubts[0].reason if part.doubts else f'It is not clear what "{part.unread[0].text[:60]}" does.'
        return Candidate(doubt=Unclear(f"Part of the transaction is in doubt. {why}"), takes=(start, after))
    return Candidate(actions=[Transaction(actions=tuple(part.actions))] if part.actions else [], takes=(start, after))


@meaning("Resending")
def _resending(clause: Clause) -> Meant:
    """After "TTttPF" (this time to the public forum), the sender's own quoted words count."""
    message = clause.message
    if message.nesting or clause.followed_by("about_claims"):
        return None

    def note() -> None:
        message.pending.resent = clause.start, clause.end
        message.pending.quoted = message.pending.quoted or clause.candidate.actions

    if message.pending.resent or clause.node.get("Retyped"):
        return Candidate(closes=True, then=note)
    if (quoted := read_quoted(message, message.sender_name)) and not _has_anothers_intent(quoted):
        if Words(clause.sentence, 0, clause.sentence.count).find("limiting") or _is_cut_off(message):
            option = Option("All of it counts", tuple(quoted.actions))
            return Candidate(
                doubt=Unclear("It is not clear which of the quoted words count.", options=[option]), then=note
            )
        return Candidate(actions=quoted.actions, inner=quoted, then=note)
    if another := read_quoted(message, None):
        option = Option("The quoted actions are the sender's own", tuple(another.actions))
        return Candidate(
            doubt=Unclear("It sends someone else's words to the public forum.", options=[option]), then=note
        )
    return Candidate(then=note)


def _has_anothers_intent(quoted: Message) -> bool:
    """An intent that someone else has tabled shows whose words these are, though nothing names their author."""
    others = {each.text for each in quoted.game.state.intents.values() if each.sponsor != quoted.sender_name}
    return any(each.text in others for each in quoted.done(Intend))


def _is_cut_off(message: Message) -> bool:
    """Whether a quotation ends in mid-sentence, so that its last words may have lost their mark."""
    quotations = (block for block in message.blocks if block.role is Role.QUOTE)
    return any(_SPILT.search(message.text, max(0, block.end - 200), block.end + 1) for block in quotations)
