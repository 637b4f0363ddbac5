"""An "if" before or after a clause. It is stored as it was said, and the rules test it on every replay."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from bot.game.actions import Action, Vote
from bot.game.descriptions import HasVoted, Holder, HoldsOffice, Is, Owns, Proviso
from bot.game.moves import Option
from bot.reading.clause import Clause
from bot.reading.clauses.vote_values import condition_of, conditional
from bot.reading.doubts import shortened
from bot.reading.sentence import Words
from bot.reading.unclear import Unclear
from bot.text.parser import Node
from bot.text.words import caseless

_COMPARISONS = {"over": "more than", "less than": "fewer than", "under": "fewer than", "no more than": "at most"}


def provided(clause: Clause, actions: Sequence[Action]) -> Sequence[Action]:
    """The actions with the clause's condition, if it has one."""
    node, otherwise = clause.condition, clause.otherwise
    if not otherwise and (node is None or condition_of(clause, node).are("hedge")):
        return actions
    if node and not otherwise and actions and all(isinstance(action, Vote) for action in actions):
        votes = [action for action in actions if isinstance(action, Vote)]
        return [replace(vote, choice=conditional(clause, node, vote.choice, None)) for vote in votes]
    latest = clause.message.topic.condition
    if otherwise:
        turns = bool(clause.whole.get("Else"))  # a later verb takes over the test as it was turned for the first
        proviso = replace(latest, negated=latest.negated ^ turns, continued=True) if latest and not node else None
    elif node and clause.previous and node is clause.previous.condition:
        proviso = latest and replace(latest, continued=True)
    else:  # after the last of several clauses, a condition may be meant for them all
        proviso = _proviso(clause, node) if node and not (clause.previous and node.name == "If_after") else None
    if proviso is None or not actions:
        option = Option(f"It holds: {shortened(clause.typed(clause.whole))}", tuple(actions))
        raise Unclear("It has a condition that the game's records do not settle.", options=[option] * bool(actions))
    first, *others = actions
    return [replace(first, provided=proviso), *(replace(a, provided=replace(proviso, continued=True)) for a in others)]


def _proviso(clause: Clause, node: Node) -> Proviso | None:
    words = condition_of(clause, node)
    fact = words.are("fact")
    if fact is None or fact.get("stranger") or _is_before_the_court(clause, words):
        return None
    subject: str | Holder | None = None
    if role := fact.of("office"):
        subject = Holder(office=role)
    elif words.words[0] != "i":
        subject = clause.person(fact)
    test, denied = _test(clause, fact.parts[-1])
    return Proviso(test=test, subject=subject, negated=denied ^ bool(fact.get("Not")) ^ bool(node.get("Unless")))


def _is_before_the_court(clause: Clause, words: Words) -> bool:
    cases = clause.game.state.cases.values()
    return any(case.status == "open" and caseless(words.typed) in caseless(case.statement) for case in cases)


def _test(clause: Clause, fact: Node) -> tuple[Owns | Is | HoldsOffice | HasVoted, bool]:
    """The test, and whether its own words deny it."""
    if fact.name == "Has_voted":
        return HasVoted(proposal=int(fact.of("id")), word=fact.of("vote")), False
    if fact.name == "Holding":
        how, plainly = fact.get("Compared"), "exactly" if fact.of("number") == 0 else "at least"
        said = caseless(clause.typed(how)) if how else plainly
        compared: Any = _COMPARISONS.get(said, said)
        amount = 1 if fact.of("number") is None else fact.of("number")
        return Owns(currency=fact.of("currency"), compared=compared, amount=amount), clause.says(fact, "no") and not how
    if role := fact.of("office"):
        return HoldsOffice(office=role), False
    status: Any = next((word for word in ("active", "inactive") if clause.says(fact, word)), "registered")
    return Is(status=status), False
