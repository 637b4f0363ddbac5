"""What a deputy says: the warning, and the claim that goes with an action."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.game.actions import Action, Forewarn, Report
from bot.reading.clause import Candidate, Clause, Meant, any_tracked, meaning
from bot.reading.clauses.shown_texts import text_shown
from bot.reading.message import Passage
from bot.reading.unclear import Unclear, Unnamed


def _office(clause: Clause) -> str | None:
    named = clause.whole.get("Deputising") or clause.words(clause.whole).find("deputys_claim")
    return named.of("office") if named else None


def as_deputy(clause: Clause, actions: Sequence[Action]) -> Sequence[Action]:
    """The actions with the clause's claim to deputise, if it makes one."""
    only_logged = actions and not any_tracked(actions) and clause.words(clause.node).begin("deputys_claim")
    if not (only_logged or clause.whole.get("Deputy", "Deputising")):
        return actions
    claim = clause.whole.get("Deputising")
    if claim and not claim.get("office") and any(each.start == claim.end for each in clause.whole.all("In_poll")):
        raise Unnamed  # in "by deputisation for the Herald", the office is the deputy's and names no election
    temporarily = clause.says(clause.whole, "temporarily", "temporary")
    rest = clause.message.view[clause.start : clause.message.block.end]
    if not temporarily and any(clause.message.search("for_a_time", rest)):
        raise Unclear("It is not clear whether the deputisation is temporary.")
    return [replace(each, deputising=True, deputy_for=_office(clause), temporarily=temporarily) for each in actions]


@meaning("Deputy_warning", makes=Forewarn)
def _warning(clause: Clause) -> Meant:
    """With a method, such as "with notice", it is an ordinary intent."""
    if clause.game.pack.deputies is None or clause.words(clause.node).find("method"):
        return None
    rest = clause.node.get("rest")
    warning = Forewarn(office=clause.node.of("office"), text=clause.typed(rest).strip(" ,.") if rest else "")
    if rest and clause.words(rest).find("more_than_a_warning"):
        return Candidate(actions=[warning], doubt=Unclear("It may warn of a further office, or go on to act."))
    return [warning]


@meaning("Deputys_report", makes=Report)
def _report(clause: Clause) -> Meant:
    """For a report in no layout that the bot knows. It is recorded as published, and its text is shown as unread."""
    node, message, pack = clause.node, clause.message, clause.game.pack
    if not (pack.deputies and clause.whole.get("Deputy", "Deputising")):
        return None
    role, below = _office(clause) or node.of("office"), message.text[clause.end : message.block.end]
    follows = clause.says(node, "following", "below", "this") or below.startswith((":", ".\n\n"))
    if role not in pack.offices or node.of("office") not in (None, role) or not (follows and below.strip(" .:\n")):
        return None
    name = "monthly" if node.get("Monthly") and "monthly" in pack.offices[role].reports else None
    text = text_shown(clause)
    unread = [Passage(text)] if text else []
    return Candidate(actions=[Report(office=role, name=name)], takes=text, then=lambda: message.passages.extend(unread))
