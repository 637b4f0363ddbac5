"""What happens to a case between its call and its verdict, and after: numbers, judges, recusals and motions."""

from msgspec.structs import replace

from bot.game.actions import Assign, CallCase, Motion, Recuse, Ref
from bot.game.court.referents import cases_that_fit
from bot.game.descriptions import Cases
from bot.game.moves import Option
from bot.reading.clause import Candidate, Clause, Meant, meaning
from bot.reading.clauses.which_case import cases_in, implied_case, named_cases, open_cases, ref_of
from bot.reading.layout.blocks import without_marks
from bot.reading.quoted_mail import read_quoted
from bot.reading.unclear import Unclear

_JUST_BEFORE = 120  # characters


def _in_hand(clause: Clause, ref: Ref | None, *actions: Assign | Recuse) -> Candidate:
    """Later clauses that name no case are about this one."""
    return Candidate(actions=actions, then=lambda: setattr(clause.message.topic, "case", ref))


@meaning("Numbering", makes=Assign, tentative=True)
def _numbering(clause: Clause) -> Meant:
    """The clerk's "The below is CFJ 4203", which the next sentence assigns."""
    return replace(_in_hand(clause, clause.node.of("case_id")), closes=clause.sentence.words[clause.node.end] == "i")


@meaning("Assignment", "Passive_assignment", "More_assignments", makes=Assign, more="More_assignments")
def _assignment(clause: Clause) -> Meant:
    node, message, named = clause.node, clause.message, clause.node.get("Judge")
    number = (node.get("New_number") or node).of("case_id")
    refs = [number] if number is not None else named_cases(clause, node.get("Cases"))
    if not refs and node.within("All_cases"):  # as in "These are CFJs 4203 and 4204. I assign them to Elm."
        refs = cases_in(message, message.behind(clause.start, _JUST_BEFORE))
    if named is None and refs and clause.followed_by("joint"):
        return _in_hand(clause, refs[0])  # "I number it 4203 and assign it to Elm"
    of_a_case = refs or message.topic.case is not None or node.within("case")
    if named and not of_a_case and (named.get("stranger") or clause.sentence.ways("a_thing", named.start)):
        return None
    judge = clause.person(named) if named else None
    waiting = [case for case in open_cases(message) if case.judge is None]
    assigned = [_assigned(clause, ref, judge) for ref in refs or [implied_case(clause, waiting)]]
    return _in_hand(clause, refs[0] if len(refs) == 1 else message.topic.case, *assigned)


def _assigned(clause: Clause, ref: Ref | None, judge: str | None) -> Assign:
    """The assignment of one case. A number that no case has is being given now, to the case that the message quotes."""
    message = clause.message
    if ref is None:
        return Assign(judge=judge, described=Cases())
    if isinstance(ref, str) or message.game.case(ref):
        return Assign(judge=judge, case=ref)
    message.effort.spend(len(message.text))
    waiting = [case for case in open_cases(message) if case.id is None]
    quoted = [
        case for case in cases_that_fit(message.game, Cases(quoted=without_marks(message.text))) if case in waiting
    ]
    part = None if quoted else read_quoted(message, None)
    if part and len(calls := part.done(CallCase)) == 1:  # the call has yet to reach the bot
        return Assign(judge=judge, number=ref, described=Cases(statement=calls[0].statement))
    likely = quoted or waiting
    if len(likely) != 1:
        options = [
            Option(f'It is "{case.statement}"', (Assign(judge=judge, case=case.key, number=ref),)) for case in likely
        ]
        raise Unclear(f"It is not clear which case is given the number {ref}.", options=options)
    return Assign(judge=judge, number=ref, described=Cases(statement=quoted[0].statement) if quoted else Cases())


@meaning("Recusal", makes=Recuse)
def _recusal(clause: Clause) -> Meant:
    node, message, cases = clause.node, clause.message, clause.node.get("Cases")
    named = node.get("Judge")
    if clause.verb != "recuse" and not (cases and (cases.within("case") or cases.within("case_id"))):
        return None
    if len({tuple(named_cases(clause, each)) for each in node.all("Cases")} - {()}) > 1:
        raise Unclear("It is not clear which case is meant.")
    judge = clause.person(named) if named else clause.actor
    own, whose = message.cases_of(judge), None if judge == clause.actor else judge
    if cases and cases.get("All_cases"):
        return [Recuse(described=Cases(which="all", judge=whose))]
    refs: list[Ref | None] = [*named_cases(clause, cases)] or [implied_case(clause, own)]
    for ref in (each for each in refs if each is not None):
        case = message.game.case(ref)
        if case is None or (case not in own and (own or (named and case.judge))):
            options = [Option(f"The case is {ref_of(each)}", (Recuse(case=ref_of(each)),)) for each in own]
            raise Unclear(f"Case {ref} is not one that {judge} has to judge.", options=options)
    recusals = [Recuse(described=Cases(judge=whose)) if ref is None else Recuse(case=ref) for ref in refs]
    return _in_hand(clause, ref_of(own[0]) if refs[-1] is None else refs[-1], *recusals)


@meaning("Motion", makes=Motion)
def _motion(clause: Clause) -> Meant:
    """As in "I accept CFJ 670", "I file a motion to reconsider it" or "I claim this answer INCONSISTENT"."""
    node, message, case = clause.node, clause.message, clause.node.get("Case")
    by_verb = message.lexicon.motions.get(clause.verb)
    motion = node.of("motion") or by_verb
    if clause.verb in message.lexicon.verdicts and message.cases_of(clause.actor):
        return None  # from a judge, "I dismiss it" is a verdict
    of_a_case = case and (case.parts or clause.words(case).find("judgement"))
    if motion is None:
        return None
    is_plain = node.get("motion") or clause.game.pack.court.motions[motion].effect == "overrule"
    if not (is_plain or of_a_case or clause.words(node).find("judgement")):
        return None
    if bool(clause.game.pack.court.motions[motion].values) != bool(node.get("motion_value")):
        return None
    own = message.cases_of(clause.actor) or [each for each in message.game.state.cases.values() if each.verdict]
    refs = named_cases(clause, case) or [implied_case(clause, own) or ref_of(own[0])]
    return [Motion(case=ref, motion=motion, value=node.of("motion_value")) for ref in refs]
