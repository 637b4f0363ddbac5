"""Finds the clause that begins at a place: the longest match of the grammar that has a meaning."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from bot.game.actions import Destroy, Other
from bot.game.moves import Option
from bot.reading import qualifiers
from bot.reading.clause import MEANINGS, WAVERING, Candidate, Clause, any_tracked
from bot.reading.clauses import pack_actions, which_poll
from bot.reading.doubts import label_of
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
    apart = fronted if MEANINGS[deed.name].makes is Other else fronted & {"Barring"}
    if apart and any(sentence.follows_short_line(n.end) and not sentence.is_mark(n.end - 1) for n in whole.all(*apart)):
        return None  # a line such as "FOR 701" or "Barred: Bo" is no part of the action below it
    clause = Clause(message, sentence, deed, whole, previous)
    try:
        qualifiers.check_scope(clause)
        meant = qualifiers.for_principal(clause)
        if meant is None:
            return None
        clause.candidate = meant if isinstance(meant, Candidate) else Candidate(actions=meant)
        if not clause.candidate.talk:
            clause.candidate.actions = qualifiers.as_said(clause)
            which_poll.keep_off_proposals(clause)
            _check_text(clause)
    except Unnamed:
        return None
    except Unclear as doubt:
        clause.candidate = Candidate(doubt=doubt, takes=clause.candidate.takes)
    return clause


def _check_text(clause: Clause) -> None:
    """A text below a sentence belongs to one of its clauses. With no marks round it, it holds no later action."""
    message, candidate = clause.message, clause.candidate
    takes, taken = candidate.takes, clause.previous.candidate.takes if clause.previous else None
    if not ((takes or candidate.free) and any_tracked(candidate.actions)):
        return
    if takes and taken and takes[0] < taken[1]:
        raise Unclear("It is not clear which of the actions the text below belongs to.")
    unmarked = message.words(*takes) if takes and clause.unclear_end and not candidate.inner else None
    free = candidate.free and candidate.free.since(candidate.free.start + 1)
    if (unmarked and unmarked.since(1).find("later_action")) or (free and free.find("action_below")):
        raise Unclear("It is not clear where its text ends.")
