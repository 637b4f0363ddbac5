"""What can be told about elections and polls only at the end of a message."""

from itertools import pairwise

from msgspec.structs import replace

from bot.game.actions import CallVoters, CastBallot, Conclude, OnPoll, OpenPoll, Other, Stand, Vote
from bot.game.ballot_choices import Ranking
from bot.game.elections.finding import poll_of
from bot.game.moves import Doubt, Option, unplaced
from bot.game.responsibility import office_of, usual_office
from bot.game.wording import spell
from bot.reading.clauses.shown_texts import passage_after
from bot.reading.clauses.which_poll import NO_CLEAR_BALLOT
from bot.reading.doubts import ask, shortened, withdraw
from bot.reading.gate.recording import record
from bot.reading.layout.blocks import Role
from bot.reading.message import Message, Passage
from bot.reading.poll_threads import clues, is_any_poll_voting, likeliest
from bot.reading.referents import mentioned_in
from bot.text.words import Span

_LONGEST_BALLOT = 300  # characters


def account_for_ballots(message: Message) -> None:
    """Ballots in a poll make good an "I vote as follows" above them."""
    ballots, announced = [each for each in message.done(CastBallot) if each.choice], message.pending.ballot
    if ballots and announced and ballots[-1].lines[0] > message.line(announced[0]):
        message.pending.ballot = None
    if ballots:
        _forget_rankings(message)
    for first, second in pairwise(message.done(CastBallot)):
        is_same_poll = (first.office, first.case, first.by) == (second.office, second.case, second.by)
        if is_same_poll and first.choice and second.choice not in (None, first.choice) and not second.change:
            withdraw(message, [first, second], message.span_of(second.lines), "It gives two ballots in one poll.")


def check_thread(message: Message) -> None:
    has_ballot = bool(message.done(CastBallot))
    polls = message.game.state.live_polls()
    if message.outer or not polls or not (clues(message, message.block.end) or has_ballot):
        return
    is_post = any(isinstance(action, OpenPoll | Conclude | CallVoters) for action in message.actions)
    if not (is_post or has_ballot) and is_any_poll_voting(message.game):
        _read_bare_ballots(message)
    if not is_post:
        _ask_about_further_choices(message)
        _ask_about_signs(message)
    _readdress(message, is_post=is_post)


def _forget_rankings(message: Message) -> None:
    """A list in square brackets looks like a comment, and so was also kept as unread."""
    lines = {line for each in message.done(CastBallot) for line in range(each.lines[0], each.lines[1] + 2)}
    message.passages = [
        passage
        for passage in message.passages
        if not (message.text[passage.span[0]] == "[" and message.line(passage.span[0]) in lines)
        or not message.scan(message.text[slice(*passage.span)]).are("listed_ranking")
    ]


def _read_bare_ballots(message: Message) -> None:
    """A reply may open with the ranking alone. One name could be anything, so that is a question."""
    for at, block in enumerate(message.blocks):
        if block.role is not Role.OWN:
            continue
        message.enter(at)
        span = passage_after(message, block.start)[1]
        if message.words(*span).are("small_talk") and message.words(*span).find("greeting"):
            span = passage_after(message, span[1])[1]
        text = message.text[slice(*span)].strip()
        found = message.scan(text).are("listed_ranking") if 0 < len(text) < _LONGEST_BALLOT else None
        if not found or found.within("stranger") or message.scan(text).are("small_talk"):
            continue
        ballots = message.read_part(f"I vote:\n{text}", message.lines(*span)[0] - 1).done(CastBallot)
        if not ballots or any(action.lines[0] == message.lines(*span)[0] for action in message.actions):
            continue
        _forget(message, span)
        if text[0].isalpha() and found.within("player") and not (found.within("Endorsee") or found.all("Entry")[1:]):
            ask(message, message.lines(*span), "It may be a vote.", [Option(f"I vote {text}", tuple(ballots))])
        else:
            record(message, unplaced(ballots), message.lines(*span))


def _forget(message: Message, span: Span) -> None:
    first, last = message.lines(*span)
    message.passages = [each for each in message.passages if not span[0] <= each.span[0] < span[1]]
    message.doubts[:] = [doubt for doubt in message.doubts if not first <= doubt.lines[0] <= last]


def _ask_about_further_choices(message: Message) -> None:
    """Unread words just after a ranking may go on with it, as in "I vote Gil. Hal second"."""
    for ballot in message.done(CastBallot):
        poll, (first, last) = poll_of(message.game, ballot), ballot.lines
        if not (poll and isinstance(ballot.choice, Ranking)):
            continue
        unranked = {*poll.options} - {*ballot.choice.entries}
        beside = (each.span for each in message.passages if first <= message.line(each.span[0]) <= last + 1)
        if further := next((span for span in beside if unranked & _further_choices(message, span)), None):
            span, label = (message.span_of(ballot.lines)[0], further[1]), spell(message.game.pack, ballot.choice)
            withdraw(message, [ballot], span, "The words after it may rank further options.", f"I vote {label}")


def _further_choices(message: Message, span: Span) -> set[str]:
    words = message.scan(message.text[slice(*span)][:_LONGEST_BALLOT])
    return {each.value for found in words.search("further_choice") for each in found.within("player")}


def _ask_about_signs(message: Message) -> None:
    """Unread words that may be a ballot or a candidacy, and logged actions that speak of an election."""
    passages, message.passages = message.passages, []
    for passage in passages:
        words = message.scan(message.text[slice(*passage.span)][:_LONGEST_BALLOT])
        sign = None if message.done(CastBallot) or "?" in words.words else words.find("poll_sign")
        if sign and not words.until(sign.start).find("telling"):
            ask(message, message.lines(*passage.span), "It may be a vote or a candidacy.", (), CastBallot)
        else:  # whatever names an option is shown, even in a message that does nothing
            message.passages.append(passage._replace(words=None) if words.find("An_option") else passage)
    for logged in message.done(Other):
        if message.scan(logged.text).find("of_an_election"):
            message.drop([logged])
            ask(message, logged.lines, f'It is not clear what "{shortened(logged.text, 80)}" does.', (), Stand)


def _readdress(message: Message, *, is_post: bool) -> None:
    """In a poll's thread, a doubtful vote is for the poll's collector. In the collector's own post, it is recited."""
    game, doubts = message.game, list(message.doubts)
    likely = likeliest(message, message.block.end, game.state.live_polls())[0]
    collector = office_of(game, CastBallot(office=likely.office, case=likely.case, choice=None))
    names_no_proposal = not mentioned_in(message, f"{message.letter.subject}\n{message.text}")
    message.doubts.clear()
    for doubt in doubts:
        if any(isinstance(action, OnPoll | Stand) for option in doubt.options for action in option.actions):
            doubt = replace(doubt, proposals=())
        elif doubt.office == usual_office(game, CastBallot) and not doubt.options:
            doubt = replace(doubt, office=collector)
        elif doubt.office == Vote.traits.office and names_no_proposal:
            if is_post:
                message.passages.append(Passage(message.span_of(doubt.lines)))
                continue
            doubt = Doubt(lines=doubt.lines, reason=NO_CLEAR_BALLOT, office=collector)
        message.doubts.append(doubt)
