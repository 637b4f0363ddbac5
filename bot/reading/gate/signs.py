"""Words beside a clause make it a question if they hold a sign from the last section of the grammar."""

from collections.abc import Sequence

from bot.game.actions import (
    Action,
    CallCase,
    ClaimOfError,
    Custom,
    Destroy,
    Intend,
    Judge,
    Object,
    Other,
    Propose,
    Register,
    Support,
    Transfer,
    Vote,
)
from bot.game.ballot_choices import Word
from bot.game.descriptions import Holder, Intents, Players
from bot.reading.clause import Clause
from bot.reading.doubts import decisions_of, unclear_bearing
from bot.reading.message import Message
from bot.reading.sentence import Words

TAKEN_BACK = "What follows may take it back or change it."


def against(run: Sequence[Clause], lead: Words, remarks: Sequence[Words]) -> str | None:
    """Why the other words of their sentence put these clauses in doubt, if they do."""
    message = run[0].message
    actions = [action for clause in run for action in clause.candidate.actions]
    if not actions:
        # Words after an announcement on another's behalf may say which of the items are for that player.
        outside = (words for remark in remarks if run[0].by for words in remark.parted()[0])
        for_whom = next((words for words in outside if not (words.are("courteous") or words.find("by_a_rule"))), None)
        return unclear_bearing(for_whom.typed) if for_whom else _bearing(lead, "qualifying") if lead else None
    for words in filter(None, remarks):
        if not words.are("courteous") and (reason := against_remark(message, words, actions)):
            return reason
    for clause in run:
        free, its = clause.candidate.free, clause.candidate.actions
        if free and its and (reason := _against_free_words(free, its)):
            return reason
        rest = Words(clause.sentence, clause.node.start, clause.sentence.count)
        if free and not clause.by and (reason := _bearing(rest, "acting_for")):
            return reason
    if not lead or lead.are("quiet_lead"):
        return None
    hesitant = run[0].meaning.tentative or run[0].node.name == "Value_first"
    return (
        _against_lead(lead, "supposed" if isinstance(actions[0], Judge) else "qualifying")
        or (
            _bearing(last_phrase(lead.until(lead.end - 1)) if run[0].node.get("Cases") else lead, "hesitating")
            if hesitant
            else None
        )
        or (_bearing(lead, "excepting") if sweeps(actions) else None)
        or (another_vote(message, lead, actions) if hesitant else None)
    )


def _against_lead(lead: Words, rule: str) -> str | None:
    opening = lead.sentence.longest("all_reason", lead.start)
    comma = lead.since(opening.end).find("comma") if opening else None
    if comma is None:
        return _bearing(lead, rule)
    return _bearing(lead.until(comma.start), "qualifying_a_reason") or _bearing(lead.since(comma.start), rule)


def against_quotation(clause: Clause, tail: Words) -> str | None:
    """An answer that names nothing is about the quotation above, unless the sender seems to write above quotations."""
    message, actions = clause.message, clause.candidate.actions
    if not actions or not message.neighbour(1) or message.topic.row:
        return None
    match actions[0]:
        case Vote(scope="listed") if not clause.whole.within("Listed") and clause.node.name != "Voted_below":
            pass
        case Support(described=Intents(quoted=str())) | Object(described=Intents(quoted=str())):
            pass
        case _:
            return None
    if not message.neighbour(-1):
        message.pending.above_quotations = True
    elif message.pending.above_quotations or (tail.words[-1:] == [":"] and not clause.says(clause.whole, "below")):
        return "It is not clear whether it is about the quotation above or the one below."
    return None


def against_remark(message: Message, remark: Words, actions: Sequence[Action]) -> str | None:
    """Why a remark puts the actions in doubt. Each stretch of it counts only up to the word that begins a reason."""
    if remark.find("taking_back"):
        return TAKEN_BACK
    if isinstance(actions[-1], Propose) and (reason := _bearing(remark, "particular_unread")):
        return reason
    if isinstance(actions[-1], Register) and remark.begin("in_some_role"):
        return _bearing(remark, "in_some_role")
    if isinstance(actions[-1], Custom) and (remark.begin("completing") or remark.find("a_count")):
        return _bearing(remark, "completing") or _bearing(remark, "a_count")
    if remark.begin("for_a_player") or (sweeps(actions) and remark.since(remark.start - 1).begin("narrowed")):
        return unclear_bearing(remark.typed)
    voting = message.game.pack.voting
    counts = isinstance(actions[-1], Vote) and (voting.second_ballot == "adds" or voting.bonus)
    if counts and (reason := _bearing(remark, "more_ballots")):
        return reason
    if _may_say_which(message, remark, actions[-1]):
        return unclear_bearing(remark.typed)
    outside, inside = remark.parted()
    rule = "supposed" if isinstance(actions[-1], Judge) else "qualifying"
    turn = outside[0].since(outside[0].start + 1).find("turn") if outside else None
    stretches = [words for words in (*outside, *inside) if not turn or words.start <= turn.start]
    for words in stretches:
        opening = words.sentence.longest("remark_opens", words.start)
        said = words.since(min(opening.end if opening else 0, words.end))
        own = words.until(said.before("turn").end)
        is_comment = isinstance(actions[-1], Vote | Support | Object) and not said.find("of_the_action")
        reason = _bearing(own.before("own_verb") if is_comment else own, rule)
        if reason := reason or (_bearing(own, "excepting") if sweeps(actions) else None):
            return reason
    return (
        _bearing(remark, "qualifying_anywhere")
        or another_vote(message, remark, actions)
        or _another_verdict(remark, actions)
    )


def _may_say_which(message: Message, remark: Words, action: Action) -> bool:
    """Whether the remark may give the kind of a currency, or the person, that the action leaves open."""
    if isinstance(action, Custom):
        said = {part for value in action.values.values() for part in (value if isinstance(value, tuple) else (value,))}
        if any(node.of("player") not in {*said, message.sender_name} for node in remark.search("only_names")):
            return True
    else:
        said = {action.asset} if isinstance(action, Transfer | Destroy) else set()
    if isinstance(action, Transfer) and isinstance(action.described, Holder) and (named := remark.find("only_names")):
        holder = message.game.officer(action.described.office)
        return not holder or holder.name != named.of("player")
    pack = message.game.pack
    groups = {*pack.personal_currencies, *(each.group for each in pack.currencies.values() if each.group)}
    return bool(said & groups and remark.find("a_kind"))


def _against_free_words(free: Words, actions: Sequence[Action]) -> str | None:
    action = actions[0]
    if free.until(free.sentence.count).find("taking_back"):
        return TAKEN_BACK
    further = free.find("any_further_deed" if isinstance(action, CallCase | ClaimOfError) else "further_deed")
    if further and not isinstance(action, Other) and (isinstance(action, Intend) or not free.find("modal")):
        return "It seems to run on into a further action."
    if isinstance(action, CallCase):
        return _bearing(free, "barring_sign")
    if isinstance(action, Custom):
        return unclear_bearing(free.typed) if free.begin("denying") else _bearing(free, "beyond_free_words")
    own = free.since(free.start + 1).before("turn")
    return _bearing(own, "putting_off") or _bearing(free, "beyond_a_purpose") if isinstance(action, Destroy) else None


def _bearing(words: Words, rule: str) -> str | None:
    found = words.find(rule)
    return unclear_bearing(words.since(found.start).typed) if found else None


def sweeps(actions: Sequence[Action]) -> bool:
    """Whether any of them takes in all of something, so that further words may make an exception."""
    return any(
        (isinstance(each, Vote) and (each.scope != "listed" or len(each.proposals) > 2))
        or (isinstance(each, Transfer | Destroy) and each.amount == "all")
        or (isinstance(each, Transfer) and isinstance(each.described, Players))
        or (isinstance(each, Support | Object) and each.described is not None and each.described.which == "all")
        for each in actions
    )


def another_vote(message: Message, words: Words, actions: Sequence[Action]) -> str | None:
    """Why the words put a vote in doubt: they have another vote word, or name a proposal that "all" would take in."""
    votes = [action for action in actions if isinstance(action, Vote)]
    if not votes:
        return None
    numbers = {node.of("live_id") for node in words.search("proposal_number")}
    swept = numbers & {*decisions_of(message, votes)} if sweeps(votes) else ()
    adds = message.game.pack.voting.second_ballot == "adds"  # in such a game, the same word again is a further ballot
    cast = {vote.choice.value for vote in votes if isinstance(vote.choice, Word) and not adds}
    others = [node for node in words.search("Vote_token") if node.of("VOTE") not in cast]
    supposed = others and words.until(others[0].start).find("counterfactual")
    left_out = swept and (words.find("leaving_out") or not words.find("telling") or len(words.words) < 4)
    if left_out or (others and not supposed and not numbers - {*votes[-1].proposals}):
        return unclear_bearing(words.typed)
    return None


def _another_verdict(words: Words, actions: Sequence[Action]) -> str | None:
    given = {action.verdict for action in actions if isinstance(action, Judge)}
    found = (node for node in words.search("another_verdict") if node.of("VERDICT") not in given) if given else ()
    return "It gives more than one verdict." if any(found) else None


def last_phrase(words: Words) -> Words:
    commas = [at + 1 for at in range(words.start, words.end) if words.sentence.words[at] in (",", ":")]
    return words.since(max(commas, default=words.start))
