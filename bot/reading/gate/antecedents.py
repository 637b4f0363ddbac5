"""A clause that names no matter is about the one in hand, unless unread words may have turned to another."""

from itertools import takewhile

from bot.game.actions import (
    Action,
    Assign,
    Intend,
    Motion,
    Object,
    Perform,
    Recuse,
    RetractCase,
    RetractVote,
    Support,
    Vote,
)
from bot.game.intents.referents import intents_that_fit, telling_words
from bot.reading.clause import Clause
from bot.reading.clauses.which_case import cases_in
from bot.reading.doubts import QUOTED_IN_REASON, shortened
from bot.reading.message import Message
from bot.reading.referents import named_in, row_above
from bot.reading.sentence import Words

_ON_ONE_MATTER = ("Ballot", "Endorsing", "Support", "Objection")
_RECENT = 600  # characters before the clause


def against_antecedent(clause: Clause) -> str | None:
    """Why the clause may be about another matter than the one that it was taken to mean."""
    message, actions = clause.message, clause.candidate.actions
    if actions and clause.node.name in _ON_ONE_MATTER and _follows_several(clause) and not _names_its_matter(clause):
        return "It names nothing, and follows actions on several matters."
    start = max(message.block.start, message.topic.since, clause.start - _RECENT)
    if not (actions and message.view[start : clause.start].strip()) or _names_its_matter(clause):
        return None
    for words in (message.words(*span) for span in reversed([*message.sentences.spans(start, clause.start)])):
        if words and (is_another := _names_another(message, words, actions[0])) is not None:
            said = shortened(words.typed, QUOTED_IN_REASON)
            return f'It names nothing, and may be about what "{said}" speaks of.' if is_another else None
    return None


def _follows_several(clause: Clause) -> bool:
    message, own = clause.message, clause.candidate.actions[0]
    earlier = list(takewhile(lambda each: each is not own, message.actions[message.settled :]))
    if isinstance(own, Vote):
        return own.scope == "listed" and len({each.proposals for each in earlier if isinstance(each, Vote)}) > 1
    return len({each.described for each in earlier if isinstance(each, Support | Object)}) > 1


def _names_its_matter(clause: Clause) -> bool:
    intents = clause.node.get("Intents")
    described = intents and telling_words(intents.of("description") or "")
    return bool(described or clause.words(clause.whole).find("naming_a_matter"))


def _names_another(message: Message, words: Words, action: Action) -> bool | None:
    """Whether the words speak of another matter than the action's own. None if they speak of none."""
    match action:
        case Vote(scope="listed") | RetractVote(scope="listed"):
            if words.find("unknown_row"):
                return True
            named = {*named_in(message, words.typed)}
            # Under a row, "This is superseded by 703" is a remark on the row's own proposal.
            is_remark = (
                action.proposals == row_above(message) and words.find("telling") and not words.find("turning_to")
            )
            return named.isdisjoint(action.proposals) if named and not is_remark else None
        case Assign() | Recuse() | Motion() | RetractCase() if action.case is not None:
            cases = cases_in(message, words.typed)
            return action.case not in cases if cases else None
        case Support() | Object() | Perform():
            return _names_another_intent(message, words, action)
    return None


def _names_another_intent(message: Message, words: Words, answer: Support | Object | Perform) -> bool | None:
    """Any intent may share a word with a remark by chance, so a single word counts only once this one is dealt with."""
    meant = intents_that_fit(message.game, answer.described) if answer.described else []
    said = telling_words(words.typed)
    shared = {each.key: len(said & telling_words(each.text)) for each in message.game.state.intents.values()}
    own = max((shared.pop(each.key) for each in meant), default=0)
    is_dealt_with = any(isinstance(each, Support | Object | Intend) for each in message.actions[message.settled : -1])
    return max(shared.values(), default=0) > max(own, not is_dealt_with) or None
