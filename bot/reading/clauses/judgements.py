"""Verdicts: in a sentence, or standing alone at the end of an essay."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.game.actions import Assign, Judge, Ref
from bot.game.descriptions import Cases
from bot.game.moves import Option
from bot.reading.clause import Candidate, Clause, Meant, meaning
from bot.reading.clauses.which_case import cases_in, cases_in_context, implied_case, named_cases, names_own_case, ref_of
from bot.reading.message import Message
from bot.reading.referents import row_above
from bot.reading.sentence import Words
from bot.reading.unclear import Repair, Unclear, Unnamed
from bot.text.parser import Node

_IN_CASE = ("In_case",)
# The pack's other verbs have everyday senses too.
_JUDGING = ("judge", "rule", "opine", "rejudge", "re-judge", "sentence")


@meaning("Judgement", "More_verdicts", makes=Judge, fronted=_IN_CASE, more="More_verdicts")
def _judgement(clause: Clause) -> Meant:
    """As in "I judge CFJ 4201 TRUE", "I find FALSE" or "I assign a judgement of TRUE to it"."""
    node, message = clause.node, clause.message
    sure = clause.verb in _JUDGING or node.get("A_judgement")
    if node.get("Sentenced") and clause.verb != "sentence":
        return None
    clause.remarks += node.within("stranger")
    if clause.says(node, "both") and not _cases(clause):
        return None
    if not (sure or _cases(clause) or message.cases_of(clause.actor)):
        return None
    of_a_case = sure or _cases(clause) or (node.get("Cases") and (message.arguing or node.within("case")))
    if not (_is_loud(clause) or (of_a_case and clause.followed_by("after_quiet_verdict"))):
        return None
    return _verdicts(clause, in_passing=not (sure or _is_loud(clause)))  # as in "I find this irrelevant"


@meaning("Dismissal", makes=Judge)
def _dismissal(clause: Clause) -> Meant:
    """A judgement whose verdict is its verb, as in "I dismiss this case"."""
    is_a_verb = clause.sentence.words[clause.node.start] in clause.message.lexicon.senses
    return _verdicts(clause) if is_a_verb and clause.message.cases_of(clause.actor) else None


@meaning("Judging", makes=Judge, fronted=_IN_CASE)
def _judging(clause: Clause) -> Meant:
    """An announcement such as "I judge as follows", whose verdict is yet to come."""
    if clause.verb not in _JUDGING and not clause.node.get("A_judgement"):
        return None
    message, refs = clause.message, _cases(clause)
    if clause.by != message.by:
        raise Unclear("It is not clear what is done on another's behalf.")

    def announce() -> None:
        message.pending.verdicts.append(clause.words(clause.whole))
        message.pending.announced, message.arguing = True, True
        message.topic.case = refs[0] if len(refs) == 1 else message.topic.case

    return Candidate(closes=True, then=announce)


@meaning("Own_answer", makes=Judge)
def _own_answer(clause: Clause) -> Meant:
    """As in "I judge that hats are legal". Where no clerk is watching, a judge who gives no verdict must be told."""
    message, court = clause.message, clause.game.pack.court
    if not (court.judge and clause.verb in _JUDGING and len(message.judging) == 1):
        return None
    if message.words(0, len(message.text)).find("Verdict_token"):
        return None
    case = ref_of(message.judging[0])
    options = [Option(f"I judge {verdict}", (Judge(case=case, verdict=verdict),)) for verdict in court.verdicts]
    raise no_verdict(clause, options=options)


def no_verdict(clause: Clause, *, options: Iterable[Option] = (), repairs: Iterable[Repair] = ()) -> Unclear:
    reason = f"It gives no verdict. The verdicts are {', '.join(clause.game.pack.court.verdicts)}."
    return Unclear(reason, options=options, repairs=repairs)


@meaning("Lone_verdict", "Stated_verdict", makes=Judge, more="More_verdicts", tentative=True)
def _lone_verdict(clause: Clause) -> Meant:
    """As in "TRUE.", "Judged FALSE" or "Thus, the statement is FALSE". Only the case's own judge judges so."""
    node, message = clause.node, clause.message
    own, refs = [ref_of(case) for case in message.judging], _cases(clause)
    if node.within("near_verdict") or not (node.get("Own_label") or (own and set(refs) <= set(own))):
        return None
    if Words(clause.sentence, 0, node.end).find("anothers_verdict"):
        return None
    labelled, awaited = node.get("Own_label", "Verdict_label", "Judged"), message.pending.announced
    if not (refs or node.get("Own_label") or awaited) and _is_on_something_else(message):
        return None
    is_on_case = message.arguing or not clause.words(node).find("Yes_or_no") or cases_in_context(message)
    stands_out = (_is_loud(clause) and is_on_case) or (awaited and not node.get("Cases"))
    is_of_a_case = refs and (stands_out or not node.within("All_cases") or node.within("case"))  # not "both are true"
    if not (labelled or is_of_a_case or (stands_out and (message.arguing or clause.followed_by("finished")))):
        return None
    return _verdicts(clause, in_passing=not labelled)


def _is_on_something_else(message: Message) -> bool:
    """Whether a judge is writing under a proposal's row, or of another case than their own."""
    if message.pending.arguments is not None or (row_above(message) and not message.answers_own_case):
        return True
    if message.answers_own_case or names_own_case(message, message.text):
        return False
    return bool(cases_in(message, message.view[:600]) or message.scan(message.neighbour(-1)[:300]).find("case_heading"))


def _is_loud(clause: Clause) -> bool:
    verdict = clause.node.get("Verdict")
    return verdict is not None and clause.typed(verdict).strip('"“”.').isupper()


def _cases(clause: Clause) -> list[Ref]:
    fronted = clause.whole.get("In_case")
    nodes: list[Node] = [*clause.node.all("Cases"), *(fronted.all("Cases") if fronted else ())]
    if any(node.get("All_cases") for node in nodes):
        return [ref_of(case) for case in clause.message.cases_of(clause.actor)]
    return list(dict.fromkeys(ref for node in nodes for ref in named_cases(clause, node)))


def _verdicts(clause: Clause, *, in_passing: bool = False) -> Candidate:
    message, said = clause.message, clause.node.get("Verdict")
    assert said
    if near := said.get("near_verdict"):
        if not message.judging:
            raise Unnamed
        raise no_verdict(clause, repairs=[(clause.sentence.span(near), near.value)])
    refs: list[Ref | None] = [*_cases(clause)]
    own, replacement = message.cases_of(clause.actor), clause.node.get("Replacement")
    if not (refs or own or message.topic.case is not None or cases_in_context(message)):
        raise Unclear("It gives a verdict, but its sender has no case to judge.")
    if not refs and message.topic.case is None and own and not message.nesting and _is_on_something_else(message):
        raise Unclear("It is not clear which case is meant.")
    verdict, instead = said.of("verdict", "quoted_verdict"), replacement.of("VERDICT") if replacement else None
    for ref in (refs := refs or [implied_case(clause, own)]):
        _refuse_slip(clause, ref, verdict)
    model = Judge(case="", verdict=verdict, replacement=instead)
    judgements = [replace(model, described=Cases()) if ref is None else replace(model, case=ref) for ref in refs]

    def note() -> None:
        message.topic.case, message.arguing = refs[0] if len(refs) == 1 else None, True
        stated, cases = message.pending.in_passing, {"", *(each.case for each in judgements)}
        if in_passing:
            stated += [each for each in clause.candidate.actions if isinstance(each, Judge)]
        else:  # any verdict that the essay stated on the way here was only argument
            message.drop(each for each in stated if each.case in cases)

    return Candidate(actions=judgements, then=note)


def _refuse_slip(clause: Clause, ref: Ref | None, verdict: str) -> None:
    """A judge who names a case that nobody has, or someone else's in place of their own, has mistyped its number."""
    message = clause.message
    if ref is None or verdict in clause.game.pack.court.appeals.decisions or message.done(Assign):
        return
    own, case = message.cases_of(clause.actor), message.game.case(ref)
    judged = [each.case for each in message.done(Judge)]
    waiting = [each for each in map(ref_of, own) if each not in judged]
    if case is None or (waiting and case.status == "open" and case not in own):
        options = [
            Option(f"I judge case {each} {verdict}", (Judge(case=each, verdict=verdict),)) for each in (*waiting, ref)
        ]
        raise Unclear(f"Case {ref} is not one that the sender has to judge.", options=options)
