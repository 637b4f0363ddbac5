"""Unread words that hold a sign from the last section of the grammar become a question. Nothing here can act."""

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
    Perform,
    Propose,
    Register,
    Stand,
    Support,
    Transfer,
    Vote,
)
from bot.game.ballot_choices import Word
from bot.game.descriptions import Holder, Intents, Players
from bot.game.moves import Option
from bot.reading.clause import Clause, any_tracked
from bot.reading.doubts import ask, ask_about, decisions_of, unclear_bearing, withdraw
from bot.reading.message import Kind, Message
from bot.reading.referents import mentioned_in, open_proposals, row_above, rows_in
from bot.reading.sentence import Words
from bot.reading.unclear import Unclear
from bot.text.words import Span

MAYBE_A_VOTE = "It may be a vote."
TAKEN_BACK = "What follows may take it back or change it."
_KINDS: dict[str, Kind] = {"Vote": Vote, "Asset": Transfer, "Roster": Register}
_BRIEF = 12  # tokens
_BELOW = 200  # characters
_NEAR = 2  # lines between an action and a sentence that may take it back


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
        _bearing(lead, "supposed" if isinstance(actions[0], Judge) else "qualifying")
        or (
            _bearing(_last_phrase(lead.until(lead.end - 1)) if run[0].node.get("Cases") else lead, "hesitating")
            if hesitant
            else None
        )
        or (_bearing(lead, "excepting") if _sweeps(actions) else None)
        or (_another_vote(message, lead, actions) if hesitant else None)
    )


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
    if remark.begin("for_a_player") or (_sweeps(actions) and remark.since(remark.start - 1).begin("narrowed")):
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
        own = words.until(words.since(min(opening.end if opening else 0, words.end)).before("turn").end)
        if reason := _bearing(own, rule) or (_bearing(own, "excepting") if _sweeps(actions) else None):
            return reason
    return (
        _bearing(remark, "qualifying_anywhere")
        or _another_vote(message, remark, actions)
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


def _sweeps(actions: Sequence[Action]) -> bool:
    """Whether any of them takes in all of something, so that further words may make an exception."""
    return any(
        (isinstance(each, Vote) and (each.scope != "listed" or len(each.proposals) > 2))
        or (isinstance(each, Transfer | Destroy) and each.amount == "all")
        or (isinstance(each, Transfer) and isinstance(each.described, Players))
        or (isinstance(each, Support | Object) and each.described is not None and each.described.which == "all")
        for each in actions
    )


def _another_vote(message: Message, words: Words, actions: Sequence[Action]) -> str | None:
    """Why the words put a vote in doubt: they have another vote word, or name a proposal that "all" would take in."""
    votes = [action for action in actions if isinstance(action, Vote)]
    if not votes:
        return None
    numbers = {node.of("live_id") for node in words.search("proposal_number")}
    swept = numbers & {*decisions_of(message, votes)} if _sweeps(votes) else ()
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


def note_disowning(message: Message, words: Words, span: Span) -> None:
    if words.are("draft_mark") or (not message.arguing and words.find("disowning")):
        message.pending.disowned = (
            span,
            "The message says that some of it is not meant to count, or not as its sender's.",
        )


def ask_if_meant(message: Message, words: Words) -> bool:
    """Whether a sentence in which nothing acts has become a question."""
    note_disowning(message, words, words.span)
    if (
        words.are("lone_value")
        and not (message.actions or row_above(message))
        and rows_in(message, f"{message.text[words.span[1] : message.block.end][:_BELOW]}\n{message.neighbour(1)}")
    ):
        message.pending.disowned = words.span, "Its votes may stand above their rows, and not below."
    touched = _touched(message, words) if message.actions else []
    if any_tracked(touched):
        withdraw(message, touched, words.span, TAKEN_BACK, "It stands as first written")
        return True
    if words.find("presenting") or (words.words[-1] == ":" and not message.arguing and words.find("showing")):
        message.topic.shown = True
    if message.judging and words.find("verdict_sign") and (message.answers_own_case or not words.find("modal")):
        message.pending.verdicts.append(words)
    sender = message.sender
    if not (sender and sender.active) and (found := words.find("joining_sign")):
        if words.find("not_yet"):
            message.pending.not_joining = True
        elif not (sender and sender.registered) or words.sentence.words[found.start] == "i":
            message.pending.joining = message.pending.joining or words.span
    return _ask_if_promised(message, words) or ask_if_acting(message, words, message.votes_here())


def _ask_if_promised(message: Message, words: Words) -> bool:
    """Whether it is a whole bid, move or candidacy but for its "I'll". Such things cannot wait, so it is a question."""
    may_be_one = (words.sentence.sayings or message.game.state.elections) and not (message.nesting or message.arguing)
    promise = words.sentence.longest("promising", words.start) if may_be_one else None
    if not promise or promise.end >= words.end or words.span[0] < message.topic.example:
        return False
    plainly = f"I {words.since(promise.end).typed}"
    part = message.read_part(plainly, message.line(words.span[0]))
    is_whole = part.actions and not (part.doubts or part.passages)
    if not (is_whole and all(isinstance(each, Custom | Stand) for each in part.actions)):
        return False
    options = [Option(plainly, tuple(part.actions))]
    ask(message, message.lines(*words.span), f'It speaks of the future. To do it now, write "{plainly}"', options)
    return True


def _touched(message: Message, words: Words) -> list[Action]:
    """The earlier actions that a sentence may take back: those that it names, or else the one just before."""
    last, votes = message.actions[-1], message.done(Vote)
    near = message.line(words.span[0]) - last.lines[1] <= _NEAR or words.begin("afterthought")
    numbers = {node.of("live_id") for node in words.search("proposal_number")}
    if (
        near
        and _sweeps([last])
        and (numbers & {*decisions_of(message, [last])} or words.find("Titled"))
        and words.find("leaving_out")
    ):
        return [last]
    if not words.find("taking_back") or (message.arguing and not (near and words.end - words.start < _BRIEF)):
        beside = near and message.done(Vote, message.settled) and words.end - words.start < _BRIEF
        said = words.since(min(words.end, max(words.sentence.ends("quiet_lead", words.start))))
        return [last] if beside and _another_vote(message, said, [last]) and not said.find("telling") else []
    paragraph = message.view[words.span[1] : message.block.end].partition("\n\n")[0]
    if message.scan(paragraph[:300]).find("done_properly"):
        return []
    if named := [vote for vote in votes if vote.scope == "listed" and numbers.intersection(vote.proposals)]:
        return list(named)
    if isinstance(last, Vote) and words.find("several"):
        return list(votes)
    is_in_reach = near or message.line(message.block.start) <= last.lines[1]
    return [action for action in message.actions if action.lines == last.lines] if is_in_reach else []


def ask_if_acting(message: Message, words: Words, beside: Sequence[Action]) -> bool:
    """Whether the words may be an action of their own, and have become a question."""
    if message.arguing or words.span[0] < message.topic.example:
        return False
    sign = words.find("acting")
    if sign and not _last_phrase(words.until(sign.start)).find("not_now") and words.words[-1] != "?":
        kind = sign.parts[0].name
    elif beside and words.start and (words.find("Comma_deed") or _has_another_object(words, beside[-1])):
        kind = "Deed"
    else:
        cast = {each.choice for each in beside if isinstance(each, Vote)}
        tokens = [node.parts[0] for node in words.search("token")]
        tokens += [node for node in words.search("Number_token") if cast and not _is_among(node.of("live_id"), beside)]
        tokens += words.search("Deed_token") if message.actions else ()
        tokens += words.search("Elliptical_token") if any_tracked(message.actions) else ()
        numbered = any(node.name == "Number_token" for node in tokens)
        tokens = [node for node in tokens if numbered or Word(value=node.of("VOTE") or "") not in cast]
        if not tokens or words.find("telling"):
            return False
        kind = tokens[0].name.replace("Number", "Vote")
    about = _KINDS.get(kind.partition("_")[0], Other)
    ask_about(message, _as_a_vote(message, words) if about is Vote else _as_an_action(words, about), words.span, about)
    return True


def _has_another_object(words: Words, action: Action) -> bool:
    """As in "for the hat, and Ada for the soup", but not in "thanks to Bo and Ada"."""
    found = None if isinstance(action, Other | Perform) else words.find("another_object")
    return bool(found and not words.until(found.start).find("in_a_list") and not words.since(found.end).find("telling"))


def _last_phrase(words: Words) -> Words:
    commas = [at + 1 for at in range(words.start, words.end) if words.sentence.words[at] in (",", ":")]
    return words.since(max(commas, default=words.start))


def _is_among(number: int, actions: Sequence[Action]) -> bool:
    return any(isinstance(each, Vote) and number in each.proposals for each in actions)


def _as_a_vote(message: Message, words: Words) -> Unclear:
    """A question about words that may be a vote. Its options have only a vote word that was said and not denied."""
    named = tuple(mentioned_in(message, words.typed)) or row_above(message)
    said = dict.fromkeys(node.of("VOTE") for node in words.search("Vote_token"))
    likely = said if named and len(said) == 1 and not words.find("opposing") else {}
    listing = ", ".join(map(str, named))
    options = [Option(f"I vote {w} on {listing}", (Vote(choice=Word(value=w), proposals=named),)) for w in likely]
    return Unclear(MAYBE_A_VOTE, options=options, proposals=named or open_proposals(message))


def _as_an_action(words: Words, about: Kind) -> Unclear:
    amount = words.find("Asset_token")
    if about is Transfer and amount:
        before = words.span[0], words.sentence.tokens.offset(amount.start)
        repairs = [] if words.find("opposing") else [(before, "I transfer ")]
        return Unclear("It may be a transfer or a payment.", repairs=repairs)
    return Unclear("It may change the sender's place on the roster." if about is Register else "It may be an action.")
