"""Which case a clause is about: by number, by statement, or from the quotation and the sender's part in it."""

import re

from bot.game.actions import CallCase, Ref
from bot.game.court.referents import cases_that_fit
from bot.game.descriptions import Cases
from bot.game.state import Case
from bot.reading.clause import Clause
from bot.reading.message import Message, remembered
from bot.reading.unclear import Unclear, Unnamed
from bot.text.parser import Node
from bot.text.words import through

_NUMBER = re.compile(r"(?<![\d.])\d{1,7}(?!\d)")
_MOST_LINKED = 30
_ESSAY = 20_000  # characters


def open_cases(message: Message) -> list[Case]:
    return [case for case in message.game.state.cases.values() if case.status == "open"]


def ref_of(case: Case) -> Ref:
    return case.key if case.id is None else case.id


@remembered
def cases_in(message: Message, text: str) -> list[Ref]:
    """The live cases that a text gives by number or, failing that, by statement."""
    live = [found for found in _NUMBER.finditer(text) if message.game.case(int(found[0]))]
    named = (message.scan(text[max(0, found.start() - 40) : found.end()]) for found in live[:20])
    ending = (node for words in named for node in words.search("case_number") if node.end == words.end)
    numbers = [node.all("case_id")[-1].value for node in ending]
    stated = cases_that_fit(message.game, Cases(quoted=text)) if text.strip() and not numbers else []
    return list(dict.fromkeys(numbers)) or list(map(ref_of, stated))


def cases_in_context(message: Message) -> list[Ref]:
    texts = (*message.quotations(), message.letter.subject)
    named = next(filter(None, (cases_in(message, text) for text in texts)), [])
    return named or [ref_of(case) for case in open_cases(message) if case.source.entry == (message.answered or -1)]


def names_own_case(message: Message, *texts: str) -> bool:
    """Whether any of the texts has a case that the sender is to judge."""
    own = list(map(ref_of, message.judging))
    return any(ref in own for text in (texts if own else ()) for ref in cases_in(message, text[:_ESSAY]))


def named_cases(clause: Clause, node: Node | None) -> list[Ref]:
    """The cases that a match of `Case` or `Cases` gives by number or by statement. "This case" gives none."""
    cases = [] if node is None else [node] if node.name == "Case" else node.within("Case")
    return [each for case in cases if (ref := _named(clause, case)) is not None for each in _with_range(case, ref)]


def _with_range(node: Node, ref: Ref) -> list[Ref]:
    """Every case in a range such as "3184-86"."""
    numbers = [str(each.value) for each in node.all("case_id")]
    if len(numbers) < 2:
        return [ref]
    linked = through(*numbers)
    if not 1 < len(linked) <= _MOST_LINKED:
        raise Unnamed
    return list(linked)


def _named(clause: Clause, node: Node) -> Ref | None:
    if (number := node.of("case_id")) is not None:
        aside = node.get("aside", "quoted")
        if aside and cases_in(clause.message, aside.value) != [number]:
            clause.remarks.append(aside)
        return int(number)
    if owner := (node.get("Owner") or node).of("player"):
        theirs = [case for case in clause.game.state.cases.values() if owner in (case.caller, case.judge)]
        if len(theirs) != 1:
            raise Unclear(f"It is not clear which case of {owner}'s is meant.")
        return ref_of(theirs[0])
    if which := node.get("Which_of_two"):
        linked = sorted(case.id or 0 for case in clause.message.cases_of(clause.actor))
        if len(linked) != 2 or not {*linked} <= {*cases_in_context(clause.message)}:
            raise Unnamed
        return linked[clause.says(which, "second", "latter")]
    if statement := node.of("enclosed"):
        cases = cases_in(clause.message, statement)
        if len(cases) != 1:
            raise Unnamed
        return cases[0]
    return None


def implied_case(clause: Clause, own: list[Case]) -> Ref | None:
    """The case that is meant when none is named: the one just spoken of, or the quoted one.

    None stands for the sender's only case.
    """
    message = clause.message
    if message.topic.case is not None:
        quoted = cases_in_context(message) if clause.says(clause.node, "above", "below", "quoted") else []
        if quoted and message.topic.case not in quoted:
            raise Unclear("It is not clear whether it is about the quoted case, or the one just spoken of.")
        return message.topic.case
    if message.done(CallCase) and not message.answers_own_case:
        raise Unclear("It is not clear whether it is about the case that the message calls.")
    mine, context = list(map(ref_of, own)), cases_in_context(message)
    likely = [ref for ref in context if ref in mine] or context or mine
    if len(likely) > 1:
        likely = [ref for ref in cases_in(message, message.behind(clause.start, _ESSAY)) if ref in likely] or likely
    if len(likely) != 1:
        raise Unclear("It is not clear which case is meant.")
    return likely[0] if context or len(mine) > 1 else None
