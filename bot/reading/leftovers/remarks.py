"""The words before and after a clause that acted, in which a further action must not be lost."""

import re
from collections.abc import Iterator, Sequence

from bot.game.actions import (
    Action,
    CallCase,
    Custom,
    Destroy,
    Intend,
    Judge,
    Object,
    Other,
    Propose,
    RetractProposal,
    RetractVote,
    Support,
    Transaction,
    Transfer,
    Vote,
)
from bot.reading.clause import Clause, Unclear
from bot.reading.leftovers.talk import TALK, ask_about
from bot.reading.referents import open_proposals

CLAIM = r"(?-i:CoE)(?:, \w+)?:"

_AND = r"[,;]? ?(?:and|plus|then|also|but|[&,;])"
_ITEMS = (
    r"(?:@goods|@number)(?: \w+)? to \w+",  # 3 to Elm
    r"@goods",  # after a verb that is not known
    r"@loud_vote (?:on|for|@id|the)",
    r"(?:on|for) @id(?:@end| too| as well)",
    r"@id (?:@vote|(?-i:[A-Z]{3,}))|@id ?(?::|@dash) ?[a-z]+(?:@end)",  # 9102 AGAINT
    r"(?!@case)(?-i:[A-Z]{3,}) (?:on )?@id",
)
_FURTHER_ITEM = (
    rf"{_AND}(?: \S+){{0,2}}? (?:{'|'.join(_ITEMS)})"
    rf"|[,;]? ?(?:and|plus|then|but|where|on which)(?: \S+){{0,5}}? @loud_vote"
)
_ANYWHERE = rf"@goods to (?-i:[A-Z])\w*|@loud_vote (?:on |for )?(?:@proposal )?@id|@id:? @loud_vote|bonus vote|{CLAIM}"
_AS_IN_A_BALLOT = (
    r"(?:and|but|[,;]|(?<=\n)) ?@loud_vote (?:on |for )?(?:(?:@proposal)s? )?P?(\d{1,7})"
    r"|(?:and|plus|also|[&,;])(?: (?:on|for|also))? (?:(?:@proposal)s? )?P?(\d{1,7})(?=@end| (?:and|too|as well|@vote))"
)
_AND_TO = r",? ?(?:and|plus|then) (?:\S+ ){0,4}?to"
_PAYING = r"(?:paying|spending|(?:for|with) a fee of) (?:\w+ ){0,3}?@goods"
_FURTHER_VERB = r"(?:[,;&\n]|and|then) ?(?:@bullet )?(?P<subject>I\b)?@adverbs ?(?=(?!number)(?P<verb>@word))"
_PAST_THE_INTENT = r"I|[;,&](?! ?and\b)|then|also"  # a plain "and" goes on with what is intended
_AND_A_VERB = r"(?:and|then)@adverbs (?=(?P<verb>@word))"
_AFTER_A_REASON = f", {_AND_A_VERB}"
_IN_PASSING = r",(?: thereby| while)?@adverbs (?=(?P<verb>[a-z]+ing))"
# Nobody asks leave for these, so after "I intend to ... and" they may be done now.
_NEEDING_NO_INTENT = (Vote, RetractVote, Propose, RetractProposal, CallCase, Judge, Support, Object, Transfer)
_MOST_TRIED = 3  # further verbs in one clause; it keeps the cost linear


def swallows_action(clause: Clause, actions: Sequence[Action]) -> bool:
    """Whether free words that the clause took in, such as a claim's, hold what would be an action by itself."""
    first, start = actions[0], clause.lead[1]
    if isinstance(first, Vote | Transfer | Transaction):
        return False
    words = clause.part(start, min(clause.pos, clause.message.sentence_end(start)))
    if isinstance(first, Propose) and not words.take(r"[^{\n]*\{\x00*+\}"):
        return False
    joints = words.find_all(_FURTHER_VERB)
    if isinstance(first, Intend):
        joined = words.find_all(_AND_A_VERB) if words.has("and") and not words.has(":") else []
        if any(isinstance(each, _NEEDING_NO_INTENT) for each in _done_after(words, joined)):
            return True
        joints = [joint for joint in joints if words.part(*joint.span()).find(_PAST_THE_INTENT)]
    return _acts_after(words, joints, {type(action) for action in actions})


def _acts_after(words: Clause, joints: list[re.Match[str]], read: set[type[Action]]) -> bool:
    """Whether the words after one of these joints, given an "I", are an action of a kind that has not been `read`."""
    return any(type(action) not in {Other, *read} for action in _done_after(words, joints))


def _done_after(words: Clause, joints: list[re.Match[str]], subject: str = "I") -> Iterator[Action]:
    message = words.message
    verbs = [joint for joint in joints if not message.nesting and message.lexicon.verb(joint["verb"], subject != "I")]
    for joint in verbs[:_MOST_TRIED]:
        yield from message.read_part(f"{subject} {message.text[joint.end() : words.end]}", 1, quoted=True).actions


def check_remark(rest: Clause) -> None:
    last = next(reversed(rest.message.actions), None)
    uncast = _uncast(rest) if isinstance(last, Vote) else []
    another_case = isinstance(last, CallCase) and rest.sees(",? ?and(?: also)? on")
    if uncast or another_case or _has_further_verb(rest) or (_goes_on(rest, last) and not rest.find(TALK)):
        doubt = Unclear("The rest of the sentence may be a further action.", proposals=uncast)
        ask_about(rest, "assessor" if uncast or rest.find("@loud_vote") else None, doubt)


def _has_further_verb(rest: Clause) -> bool:
    """Only where it comes at once, or after a comma: elsewhere in a remark, a verb may have another subject."""
    joint = rest.sees(rf",? ?{_FURTHER_VERB}")
    if joint and _acts_after(rest, [joint], set()):
        return True
    if "," not in rest.rest:
        return False
    later = (*_done_after(rest, rest.find_all(_AFTER_A_REASON)), *_done_after(rest, rest.find_all(_IN_PASSING), "I am"))
    return not all(isinstance(action, Other) for action in later)


def _goes_on(rest: Clause, last: Action | None) -> bool:
    payee = rest.part(rest.pos, rest.end).attempt(Clause.name, after=_AND_TO)
    if payee and isinstance(last, Transfer):
        return True
    return bool(rest.sees(_FURTHER_ITEM) or (rest.find(_ANYWHERE) and not rest.find(r"\w+ing|\w+ed")))


def _uncast(rest: Clause) -> list[int]:
    """The open proposals that the remark names as a ballot would, and that have no vote."""
    message = rest.message
    cast = {number for vote in message.done(Vote) if vote.scope == "listed" for number in vote.proposals}
    named = [int(found[1] or found[2]) for found in rest.find_all(_AS_IN_A_BALLOT)]
    return [number for number in named if number in open_proposals(message) and number not in cast]


def check_lead(lead: Clause, actions: Sequence[Action]) -> None:
    paid = any(isinstance(action, Destroy | Custom | Transfer) for action in actions)
    if (lead.find(_ANYWHERE) or (not paid and lead.find(_PAYING))) and not lead.find(TALK):
        ask_about(lead, None, Unclear("The start of the sentence may be a further action."))
