"""A sentence in which nothing acts becomes a question if it may be an action, or may take one back."""

from collections.abc import Sequence

from bot.game.actions import (
    Action,
    Custom,
    Other,
    Perform,
    Register,
    Stand,
    Transfer,
    Vote,
)
from bot.game.ballot_choices import Word
from bot.game.moves import Option
from bot.reading.clause import any_tracked
from bot.reading.doubts import ask, ask_about, decisions_of, withdraw
from bot.reading.gate.signs import TAKEN_BACK, another_vote, last_phrase, sweeps
from bot.reading.message import Kind, Message
from bot.reading.referents import mentioned_in, open_proposals, row_above, rows_in
from bot.reading.sentence import Words
from bot.reading.unclear import Unclear
from bot.text.words import Span

MAYBE_A_VOTE = "It may be a vote."
_KINDS: dict[str, Kind] = {"Vote": Vote, "Asset": Transfer, "Roster": Register}
_BRIEF = 12  # tokens
_BELOW = 200  # characters
_NEAR = 2  # lines between an action and a sentence that may take it back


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
        and sweeps([last])
        and (numbers & {*decisions_of(message, [last])} or words.find("Titled"))
        and words.find("leaving_out")
    ):
        return [last]
    if not words.find("taking_back") or (message.arguing and not (near and words.end - words.start < _BRIEF)):
        beside = near and message.done(Vote, message.settled) and words.end - words.start < _BRIEF
        said = words.since(min(words.end, max(words.sentence.ends("quiet_lead", words.start))))
        return [last] if beside and another_vote(message, said, [last]) and not said.find("telling") else []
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
    if sign and not last_phrase(words.until(sign.start)).find("not_now") and words.words[-1] != "?":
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
