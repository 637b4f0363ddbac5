"""Finds the clause that begins at a place: the longest match of the grammar that has a meaning."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from msgspec.structs import replace

from bot.game.actions import Action, Custom, Deactivate, Destroy, Judge, Object, Other, Register, Vote
from bot.game.moves import Option
from bot.reading.clause import MEANINGS, WAVERING, Candidate, Clause, Meant, any_tracked
from bot.reading.clauses import compound, conditions, deputies, pack_actions, which_poll
from bot.reading.doubts import label_of, shortened
from bot.reading.message import Message
from bot.reading.sentence import Sentence
from bot.reading.unclear import Unclear, Unnamed
from bot.text.parser import Node, Way

# What may stand before the "I" of only some kinds of clause.
_PARTICULAR = frozenset({"About", "Method", "Paying", "In_case", "In_poll", "Barring", "Coauthors", "Whose"})
_MOST_TRIED = 40  # matches of one clause; real ones have a handful


def with_head(
    message: Message, sentence: Sentence, rule: str, at: int, previous: Clause | None = None, *, sure: bool
) -> Clause | None:
    """The clause whose head matches the rule.

    Unless it is `sure` that the words are a clause, only a tracked action counts.
    """
    heads = sentence.ways(rule, at)
    if not heads:
        return None
    custom = sentence.sayings
    may_perform = message.game.state.intents or sentence.places("Method")
    for kind in ("performance", "custom", "deed", *(("near_custom", "untracked", "attempt") if sure else ())):
        if (kind.endswith("custom") and not custom) or (kind == "performance" and not may_perform):
            continue
        if kind == "near_custom":
            heads = [(verb, head) for verb, head in heads if not any(node.name in WAVERING for node in head)]
        ways = [(end, head + deed) for verb, head in heads for end, deed in _deeds(sentence, kind, verb)]
        if kind == "custom" and any(node.name == "Paying" for _, head in heads for node in head):
            ways += pack_actions.ways(sentence, at)  # a phrasing may have its fee before the "I"
        if previous and kind == "deed" and previous.meaning.more:
            ways += further_items(sentence, previous, at)
        if ways and (found := best(message, sentence, at, ways, previous)):
            # A fee for what looks like one of the pack's actions must not be taken while the action is lost.
            fees = (action for action in found.candidate.actions if isinstance(action, Destroy))
            pays = any(fee.purpose or found.node.get("to_pay") for fee in fees)
            if not (pays and custom and _deeds(sentence, "near_custom", found.node.start)):
                return found
    return None


def _deeds(sentence: Sentence, kind: str, verb: int) -> Sequence[Way]:
    if kind.endswith("custom"):
        return pack_actions.ways(sentence, verb, near=kind != "custom")
    return sentence.ways(kind, verb)


def further_items(sentence: Sentence, previous: Clause, at: int) -> list[Way]:
    """The matches of an item that shares the verb of the clause before, as in "... and AGAINST 703"."""
    rule = previous.meaning.more
    return [way for place in sentence.ends("next_item", at) for way in sentence.ways(rule, place)] if rule else []


def best(
    message: Message, sentence: Sentence, at: int, ways: Iterable[Way], previous: Clause | None = None
) -> Clause | None:
    """The clause of the longest match, unless a shorter one and a further item together account for more words."""
    longest = None
    for end, alike in groupby(sorted(ways, key=lambda way: -way[0]), key=lambda way: way[0]):
        wholes = [Node("", at, end, None, nodes) for _, nodes in alike][:_MOST_TRIED]
        if longest is None:
            longest = _one_of(message, sentence, wholes, previous)
            if longest and (longest.candidate.closes or sentence.ways("finished", end)):
                break
        elif _reach(sentence, longest, end) > _reach(sentence, longest, longest.whole.end):
            shorter = _one_of(message, sentence, wholes, previous)
            if shorter and shorter.meaning.more and not shorter.candidate.doubt:
                return shorter
        elif sentence.ways("tail", end) and not sentence.ways("tail", longest.whole.end):
            # The longer one may have taken the first words of a reason.
            shorter = _one_of(message, sentence, wholes, previous)
            if shorter and shorter.candidate.actions and shorter.candidate.actions == longest.candidate.actions:
                return shorter
    return longest


def _reach(sentence: Sentence, clause: Clause, at: int) -> int:
    return max((end for end, _ in further_items(sentence, clause, at)), default=at)


def _one_of(message: Message, sentence: Sentence, wholes: list[Node], previous: Clause | None) -> Clause | None:
    """Among matches of the same words, the clause that understands most of them.

    If two such clauses would do different things, the result is a doubt.
    """
    clauses = [clause for whole in wholes if (clause := _meant(message, sentence, whole, previous))]
    if len(clauses) < 2:
        return next(iter(clauses), None)
    best_rank = min(map(_rank, clauses))
    first, *others = [clause for clause in clauses if _rank(clause) == best_rank]
    ways = {repr(each.candidate.actions): tuple(each.candidate.actions) for each in (first, *others)}
    tracked = any(map(any_tracked, ways.values()))
    if len(ways) > 1 and tracked and not first.candidate.doubt:
        options = [Option(label_of(actions), actions) for actions in ways.values()]
        doubt = Unclear("It can be read in more than one way.", options=options)
        first.candidate = Candidate(doubt=doubt, takes=first.candidate.takes)
    return first


def _rank(clause: Clause) -> tuple[bool, bool, bool, int]:
    candidate = clause.candidate
    tracked = any_tracked(candidate.actions)
    unread = sum(node.end - node.start for node in (*clause.unread, *clause.node.all("cells")))
    return bool(candidate.doubt and not candidate.actions), not candidate.actions, not tracked, unread


def _meant(message: Message, sentence: Sentence, whole: Node, previous: Clause | None) -> Clause | None:
    deed = next(node for node in reversed(whole.parts) if node.name in MEANINGS)
    if len(whole.all("About")) > 1:
        return None
    fronted = {node.name for node in whole.parts if node.start < deed.start} & _PARTICULAR
    if not fronted <= {*MEANINGS[deed.name].fronted}:
        return None
    clause = Clause(message, sentence, deed, whole, previous)
    try:
        _end_agency(clause)
        _check_scope(clause)
        meant = _for_principal(clause)
        if meant is None:
            return None
        clause.candidate = meant if isinstance(meant, Candidate) else Candidate(actions=meant)
        if not clause.candidate.talk:
            clause.candidate.actions = _as_said(clause, clause.candidate.actions)
            which_poll.keep_off_proposals(clause)
            _check_text(clause)
    except Unnamed:
        return None
    except Unclear as doubt:
        clause.candidate = Candidate(doubt=doubt, takes=clause.candidate.takes)
    return clause


def _for_principal(clause: Clause) -> Meant:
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
        raise Unclear("It is not clear on whose behalf it is done.")
    clause.by = clause.message.by


def _check_scope(clause: Clause) -> None:
    """Raise Unclear if a count, a principal or a condition could be meant for one clause or for several."""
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


def _check_text(clause: Clause) -> None:
    """A text below a sentence belongs to one of its clauses. With no marks round it, it holds no later action."""
    message, candidate = clause.message, clause.candidate
    takes, taken = candidate.takes, clause.previous.candidate.takes if clause.previous else None
    if not (takes and any_tracked(candidate.actions)):
        return
    if taken and takes[0] < taken[1]:
        raise Unclear("It is not clear which of the actions the text below belongs to.")
    if clause.unclear_end and not candidate.inner and message.words(*takes).since(1).find("later_action"):
        raise Unclear("It is not clear where its text ends.")


def _has_infinitive(clause: Clause) -> bool:
    """As in "I act on behalf of Larch to vote", which a further "and to pay" can follow."""
    head = clause.sentence.words[clause.whole.start : clause.node.start]
    return "to" in head or bool(clause.previous and _has_infinitive(clause.previous))


def _with_own_verb(clause: Clause) -> Clause:
    """The clause whose verb this one shares, if it is a further item."""
    is_item = clause.previous and clause.node.name == clause.previous.meaning.more
    return _with_own_verb(clause.previous) if clause.previous and is_item else clause


def _as_said(clause: Clause, actions: Sequence[Action]) -> Sequence[Action]:
    """Add to the actions the principal, the repeats and the condition that any clause may have."""
    whole = clause.whole
    if (voter := clause.node.get("Voter")) and voter.of("player") != clause.actor:
        raise Unclear(f"It is about {voter.of('player')}'s vote, and does not say that it is on that player's behalf.")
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
    is_a_reason = mood.get("Subjectless") and Deactivate in map(type, actions) and clause.followed_by("and_so")
    if wished or bound or is_a_reason or mood.get("Trying") or (mood.get("Request") and clause.message.letter.forum):
        raise Unclear("It is not said for certain.", options=[Option(shortened(clause.typed(whole)), tuple(actions))])
    return conditions.provided(clause, actions)
