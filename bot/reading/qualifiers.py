"""What any clause may add to its deed: a principal, a count, a condition, or a claim to deputise."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.game.actions import Action, Custom, Deactivate, Judge, Object, Other, Register, Vote
from bot.game.moves import Option
from bot.reading.clause import Candidate, Clause, Meant, any_tracked
from bot.reading.clauses import compound, conditions, deputies
from bot.reading.doubts import shortened
from bot.reading.unclear import ON_WHOSE_BEHALF, Unclear, Unnamed

# The grammar lets each of these stand before the verb or after it, and a meaning reads only the first that it finds.
_SAID_ONCE = {
    **dict.fromkeys(("If", "If_after"), "condition"),
    **dict.fromkeys(("On_behalf", "In_the_name", "Caused"), "principal"),
    **dict.fromkeys(("Paying", "Price"), "fee"),
}
_MANNERS = ("Times", "Deputy", "Deputising")


def for_principal(clause: Clause) -> Meant:
    """The clause's meaning, on behalf of whomever it names. One that is only logged may be for anything at all."""
    try:
        clause.by = clause.principal(clause.whole)
    except Unclear:
        meant = clause.meaning.read(clause)
        actions = meant.actions if isinstance(meant, Candidate) else meant
        if actions is not None and (not actions or any_tracked(actions)):
            raise
        clause.remarks += clause.whole.all("On_behalf")
        return meant
    return clause.meaning.read(clause)


def _end_agency(clause: Clause) -> None:
    """After a clause on another's behalf, a new "I" is the sender again."""
    first, words = clause.previous, clause.sentence.words
    if first is None or first.by == clause.message.by or "i" not in words[clause.whole.start : clause.node.start]:
        return
    while first.previous:
        first = first.previous
    # In "On behalf of Larch, I ..., and I ...", the opening words may cover both clauses.
    fronted = first.whole.get("On_behalf")
    if fronted and "i" in words[fronted.end : first.node.start] and not clause.whole.get("On_behalf"):
        raise Unclear(ON_WHOSE_BEHALF)
    clause.by = clause.message.by


def check_scope(clause: Clause) -> None:
    """Raise Unclear if a count, a principal or a condition could be meant for one clause or for several."""
    _end_agency(clause)
    whole, node, previous = clause.whole, clause.node, clause.previous
    before = clause.sentence.words[whole.start : node.start]
    if (subject := whole.of("player")) and "i" not in before and subject != clause.actor:
        raise Unclear(f"It is said of {subject}, and not of its sender.")
    for inserted in whole.all("Inserted"):
        if (named := clause.message.names.find(clause.typed(inserted))) and named != clause.actor:
            raise Unclear(f"It is said in the name of {named}, who is not its sender.")
    if whole.get("Infinitive") and not (previous and _has_infinitive(previous)):
        raise Unnamed  # it only gives a purpose, or completes a noun such as "intent"
    if previous is None:
        return
    is_open = previous.makes in (Other, Custom) and previous.words(previous.node).find("supposed_in_text")
    if is_open and before[:2] == [",", "i"]:
        raise Unclear("It may be part of the words before it.")
    if any(each.start < previous.node.start for each in previous.whole.all("Times")):
        raise Unclear("It is not clear whether it is repeated too.")
    if not previous.by and any(each.start >= node.end for each in whole.all("On_behalf")) and "i" not in before:
        raise Unclear("It is not clear which of the actions are on another's behalf.")
    is_inherited = (clause.condition or clause.otherwise) and not whole.get("If", "If_after", "Else")
    is_apart = "i" in before and not {*before} <= {",", "and", "then", "also", "i", "hereby"}
    is_apart = is_apart or bool(clause.words(whole).until(node.start).find("setting_apart"))
    follows_a_branch = previous.node.within("Otherwise") and "i" not in before and clause.makes is not Vote
    if (is_inherited and is_apart) or follows_a_branch:
        raise Unclear("It is not clear whether the condition before it applies to it.")


def _has_infinitive(clause: Clause) -> bool:
    """As in "I act on behalf of Larch to vote", which a further "and to pay" can follow."""
    head = clause.sentence.words[clause.whole.start : clause.node.start]
    return "to" in head or bool(clause.previous and _has_infinitive(clause.previous))


def _with_own_verb(clause: Clause) -> Clause:
    """The clause whose verb this one shares, if it is a further item."""
    is_item = clause.previous and clause.node.name == clause.previous.meaning.more
    return _with_own_verb(clause.previous) if clause.previous and is_item else clause


def _check_said_once(clause: Clause) -> None:
    """Raise Unclear if an action that the bot tracks is given two conditions, principals or fees that differ."""
    nodes = clause.whole.all(*_SAID_ONCE) + clause.node.all(*_SAID_ONCE)
    if len(nodes) < 2 or not (clause.candidate.then or any_tracked(clause.candidate.actions)):
        return
    for what in dict.fromkeys(_SAID_ONCE[node.name] for node in nodes):
        alike = [node for node in nodes if _SAID_ONCE[node.name] == what]
        if len({clause.principal(replace(n, parts=(n,))) for n in alike} if what == "principal" else alike) > 1:
            raise Unclear(f"It has more than one {what}.")


def _check_completion(clause: Clause) -> None:
    """A clause that announces an action, or completes one as "I bar Bo" does, has none of its own to qualify."""
    candidate, whole = clause.candidate, clause.whole
    is_for_another = any(clause.by not in (None, action.by) for action in candidate.replaces)
    if candidate.replaces and (is_for_another or whole.get("If", "If_after", "Else", *_MANNERS)):
        raise Unclear("It is not clear how it bears on the action that it completes.")
    if candidate.then and not candidate.actions and whole.get(*_MANNERS):
        raise Unclear("It is not clear how it bears on the actions that it announces.")


def as_said(clause: Clause) -> Sequence[Action]:
    """Add to the actions the principal, the repeats and the condition that any clause may have."""
    whole, actions = clause.whole, clause.candidate.actions
    if (voter := clause.node.get("Voter")) and voter.of("player") != clause.actor:
        raise Unclear(f"It is about {voter.of('player')}'s vote, and does not say that it is on that player's behalf.")
    _check_said_once(clause)
    _check_completion(clause)
    if clause.by:
        actions = [replace(action, by=action.by or clause.by) for action in actions]
    actions = deputies.as_deputy(clause, actions)
    for times in whole.all("Times"):
        actions = compound.repeated(actions, compound.count_of(clause, times))
    if not (any_tracked(actions) or clause.candidate.then):
        return actions
    mood = _with_own_verb(clause).whole
    wished = mood.get("Wish") and not (actions and isinstance(actions[0], Register))  # any clear wish (rule 869)
    bound = mood.get("Must") and not (actions and isinstance(actions[0], Object | Judge))
    is_going = mood.get("Subjectless") and Deactivate in map(type, actions)
    is_news = is_going and (clause.followed_by("and_so") or clause.says(clause.node, "vacation"))
    if wished or bound or is_news or mood.get("Trying") or (mood.get("Request") and clause.message.letter.forum):
        raise Unclear("It is not said for certain.", options=[Option(shortened(clause.typed(whole)), tuple(actions))])
    return conditions.provided(clause, actions)
