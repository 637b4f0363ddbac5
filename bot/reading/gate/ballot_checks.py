"""The checks on ballots that need the whole message, such as for two that clash."""

from collections import Counter

from msgspec.structs import replace

from bot.game.actions import Action, CastBallot, RetractVote, Vote
from bot.game.moves import Option
from bot.reading.doubts import ask, unclear_bearing, withdraw
from bot.reading.message import Message
from bot.reading.referents import mentioned_in, open_proposals
from bot.text.words import comparable


def leave_out_doubted(message: Message) -> None:
    """A proposal whose own vote is in doubt is not among "the rest"."""
    doubted = dict.fromkeys(number for doubt in message.doubts for number in doubt.proposals)
    for at, action in enumerate(message.actions if doubted else ()):
        if isinstance(action, Vote) and action.scope in ("rest", "unvoted"):
            message.actions[at] = replace(action, proposals=tuple(dict.fromkeys(action.proposals) | doubted))


def check_the_rest(message: Message) -> None:
    """A proposal that unread words have dealt with may not be among "the rest"."""
    votes = message.done(Vote)
    if sweeps := [vote for vote in votes if vote.scope in ("rest", "all")]:
        named = {number for vote in votes for number in vote.proposals}
        for span, words, _ in message.passages:
            bears = words and (sweeps[0].scope == "rest" or words.find("leaving_out"))
            if words and bears and {*mentioned_in(message, words.typed)} - named:
                withdraw(message, sweeps, span, unclear_bearing(words.typed))
                break


def check_earlier_ballots(message: Message) -> None:
    """Whether "the rest" takes in the proposals on which the voter has cast a ballot in earlier mail."""
    votes = message.done(Vote)
    for rest in (vote for vote in votes if vote.scope == "rest" and not vote.change and not message.nesting):
        unvoted, own = replace(rest, scope="unvoted"), [vote for vote in votes if vote.by == rest.by]
        named = {number for vote in own for number in vote.proposals}
        voter, proposals = rest.by or message.sender_name, open_proposals(message)
        earlier = [number for number in proposals.keys() - named if proposals[number].ballots.get(voter)]
        if len(own) == 1 and not message.done(RetractVote):  # it can only mean other than the earlier ones
            message.actions[message.actions.index(rest)] = unvoted
        elif len(own) == 1:
            retracted = [n for each in message.done(RetractVote) if each.scope == "listed" for n in each.proposals]
            message.actions[message.actions.index(rest)] = replace(rest, proposals=(*rest.proposals, *retracted))
        elif earlier and message.game.pack.voting.second_ballot != "fails" and not message.done(RetractVote):
            message.drop([rest])
            options = [Option("The earlier ballots stand", (unvoted,)), Option("It is on those too", (rest,))]
            ask(message, rest.lines, f"It is not clear whether it takes in {earlier[0]}, which has a ballot.", options)


def keep_titles(message: Message) -> None:
    """A ballot that gives only titles is stored by them, so that it follows a proposal whose number is corrected."""
    said, proposals = comparable(message.text), open_proposals(message)
    titles = Counter(comparable(each.title) for each in proposals.values())
    by_title = {
        number: each.title
        for number, each in proposals.items()
        if each.title
        and str(number) not in message.text
        and titles[(key := comparable(each.title))] == 1
        and key in said
    }
    for at, action in enumerate(message.actions):
        if (
            isinstance(action, Vote | RetractVote)
            and action.scope == "listed"
            and by_title.keys() >= {*action.proposals}
        ):
            message.actions[at] = replace(action, proposals=(), titles=tuple(by_title[n] for n in action.proposals))


def repeat_rows(message: Message) -> None:
    """The rows under "I vote as follows, and act on behalf of Larch to vote the same way" are cast for each."""
    voters, announced = message.pending.voters, message.pending.ballot
    if len(voters) > 1:
        below = (each for each in message.actions if not announced or each.lines[0] >= message.line(announced[0]))
        cast = [each for each in below if isinstance(each, Vote | CastBallot) and each.by == voters[0]]
        message.actions += [replace(vote, by=voter) for voter in voters[1:] for vote in cast]


def check_ballots(message: Message) -> None:
    """Two different votes on one proposal, with no word of a change, are a slip in one of them."""
    if len(message.actions) < 2 or message.game.pack.voting.second_ballot == "adds":
        return
    cast: dict[tuple[str | None, int], Vote] = {}
    for action in list(message.actions):
        for number in _numbers(message, action):
            earlier = cast.pop((action.by, number), None)
            if not isinstance(action, Vote):
                continue
            if earlier and earlier.choice != action.choice and not (action.change or action.bonus):
                _ask_which(message, number, earlier, action)
            else:
                cast[action.by, number] = action


def _numbers(message: Message, action: Action) -> tuple[int, ...]:
    if not isinstance(action, Vote | RetractVote) or action.scope not in ("listed", "all"):
        return ()
    if action.scope == "all":
        kind = action.of_class if isinstance(action, Vote) else None
        proposals = open_proposals(message).items()
        return tuple(n for n, each in proposals if n not in action.proposals and kind in (None, *each.classes))
    return action.proposals


def _ask_which(message: Message, number: int, first: Vote, second: Vote) -> None:
    kept = (
        _without(each, number) if isinstance(each, Vote) and each.by == first.by else each for each in message.actions
    )
    message.actions[:] = filter(None, kept)
    options = [
        Option(f"The {which} vote stands", (replace(vote, proposals=(number,), scope="listed", of_class=None),))
        for which, vote in (("first", first), ("second", second))
    ]
    ask(message, (first.lines[0], second.lines[1]), f"It gives two different votes on {number}.", options)


def _without(vote: Vote, number: int) -> Vote | None:
    if vote.scope != "listed":
        return replace(vote, proposals=tuple(dict.fromkeys((*vote.proposals, number))))
    others = tuple(each for each in vote.proposals if each != number)
    return replace(vote, proposals=others) if others else None
