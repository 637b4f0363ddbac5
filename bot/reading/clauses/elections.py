"""Initiating an election, standing in it, opening its poll and giving its result."""

from collections.abc import Callable, Sequence

from bot.game.actions import (
    Action,
    CallVoters,
    Conclude,
    EndVoting,
    Initiate,
    OnPoll,
    OpenPoll,
    Stand,
)
from bot.game.elections.finding import poll_of
from bot.game.elections.polls import awaits_poll
from bot.game.elections.results import is_uncontested
from bot.game.game import Game
from bot.game.moves import Option
from bot.game.offices.holders import held_by
from bot.game.state import FAILED_QUORUM, Election, Poll, PollStatus, Status
from bot.reading.clause import Candidate, Clause, Meant, meaning
from bot.reading.clauses.shown_texts import passage_after
from bot.reading.clauses.which_poll import in_thread, naming, on_each, polls_meant
from bot.reading.poll_threads import polls_in
from bot.reading.sentence import Words
from bot.reading.unclear import Unclear, Unnamed
from bot.text.parser import Node
from bot.text.words import Span

IN = ("In_poll",)
_RECENT = 200  # characters before a clause, in which the office that it points to is looked for
_PARTICULARS = 3000  # characters after a post's first sentence, in which its terms or its outcome are looked for


def _offices(node: Node) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.value for each in node.within("office")))


def _is_election(poll: Poll) -> bool:
    return isinstance(poll, Election)


def _after(clause: Clause) -> Words:
    """The sender's further words, up to the next poll that the message opens or resolves."""
    end = min(clause.message.block.end, clause.end + _PARTICULARS)
    return clause.message.words(clause.end, max(end, clause.end)).before("next_result")


@meaning("Initiation", makes=Initiate)
def _initiation(clause: Clause) -> Meant:
    """Officers also say that they initiate an election when they open its poll, and then give the options."""
    node, game = clause.node, clause.game
    if not game.pack.selections or (clause.says(node, "poll") and not _offices(node)):
        return None
    offices, takes = _offices_below(clause) if node.get("Offices_below") else (_offices(node), None)
    if not offices:
        offices = (_office_pointed_to(clause),)
    under_way = [poll_of(game, OnPoll(office=role)) for role in offices]
    if all(under_way) and (clause.says(node, "poll") or _after(clause).find("stated_options")):
        return _opened(clause)
    by_lot, stands = bool(node.within("Lot")), bool(node.get("Also_stands"))
    return Candidate(actions=[Initiate(offices=(role,), by_lot=by_lot, stands=stands) for role in offices], takes=takes)


def _offices_below(clause: Clause) -> tuple[tuple[str, ...], Span | None]:
    """The offices that are listed after the clause, and where the list is."""
    message = clause.message
    words, takes = passage_after(message, clause.end)
    listed = message.scan(message.text[slice(*words)][:_PARTICULARS]).are("listed_offices")
    return (_offices(listed), takes) if listed else ((), None)


def _office_pointed_to(clause: Clause) -> str:
    """The one that "my office" means, or else the one that was just named, as for "it" or "that office"."""
    game, message, roles = clause.game, clause.message, []
    if clause.node.get("My_office"):
        roles = held_by(game, player) if (player := game.player(clause.actor)) else []
    elif not clause.node.get("Offices_below"):
        before = message.scan(message.behind(clause.sentence.span(clause.node)[0], _RECENT))
        # "As ADoP, I initiate an election" says only who is speaking.
        if clause.says(clause.node, "for", "of") or not before.find("As_officer"):
            roles = [each.of("office") for each in before.search("an_office")]
    if len(meant := {game.pack.roles(role)[0] for role in roles}) != 1:
        raise Unclear("It is not clear which office is meant.")
    return meant.pop()


@meaning("Notice_of_election", "Election_notice_heading", makes=Initiate)
def _notice(clause: Clause) -> Meant:
    node = clause.node
    if not clause.game.pack.selections:
        return None
    offices, takes = (_offices(node), None) if _offices(node) else _offices_below(clause)
    if not offices:
        if node.name == "Election_notice_heading":
            return None
        raise Unclear("It is not clear which offices the notice names.")
    return Candidate(actions=[Initiate(offices=offices, by_lot=bool(node.within("Lot")), notice=True)], takes=takes)


@meaning("Candidacy", "Standing_down", makes=Stand, fronted=IN)
def _candidacy(clause: Clause) -> Meant:
    node, withdrawn = clause.node, clause.node.name == "Standing_down"
    plainly = clause.says(node, "candidate", "candidacy", "candidature", "nominate", "nomination") or node.within(
        "Contest"
    )
    if not clause.game.pack.selections or not (plainly or naming(clause) or _stands_alone(clause)):
        return None
    if (
        withdrawn
        and not plainly
        and not (clause.says(node, "withdraw", "out") and (node.get("Poll") or in_thread(clause)))
    ):
        return None  # "I stand down" resigns, and "I retract" is about anything
    try:
        return on_each(clause, _is_election, lambda on: Stand(office=on.office, withdrawn=withdrawn))
    except Unnamed:  # the same message may be about to begin the election
        return [Stand(withdrawn=withdrawn)] if plainly else None


def _stands_alone(clause: Clause) -> bool:
    """As in "I stand" in an election's thread."""
    return in_thread(clause) and clause.followed_by("after_standing")


@meaning("Poll_opening", makes=OpenPoll, fronted=IN)
def _opening(clause: Clause) -> Meant:
    poll, pack = clause.node.get("Poll"), clause.game.pack
    is_vote = poll.get("Its_vote", "Vote_to_fill") if poll else naming(clause) or in_thread(clause)
    return _opened(clause) if is_vote and (pack.selections or pack.court.appeals.poll) else None


def _opened(clause: Clause) -> Sequence[Action]:
    game, after = clause.game, _after(clause)
    quorum, options = after.find("stated_quorum"), after.find("stated_options")
    if quorum and (
        "was" in after.sentence.words[quorum.start : quorum.end]
        or len({each.of("number") for each in after.search("stated_quorum")}) > 1
    ):
        raise Unclear("It is not clear which quorum is this vote's.")
    named = tuple(each.of("player", "verdict") for each in options.all("An_option")) if options else ()

    def make(on: OnPoll) -> Action:
        return OpenPoll(office=on.office, case=on.case, options=named, quorum=quorum.of("number") if quorum else None)

    appealed = [case.key for case in game.state.cases.values() if awaits_poll(game, case)]
    if clause.node.within("An_appeal") and not clause.node.within("case_id") and len(appealed) == 1:
        return [make(OnPoll(case=appealed[0]))]
    return on_each(clause, lambda poll: poll.status == PollStatus.NOMINATING, make)


@meaning("Poll_terms", "Poll_outcome", tentative=True)
def _particulars(clause: Clause) -> Meant:
    """They were read with the sentence that opened or resolved the poll."""
    return Candidate() if clause.message.done(OpenPoll if clause.node.name == "Poll_terms" else Conclude) else None


def _outcome(clause: Clause, node: Node) -> str | None:
    if node.within("Failed_quorum"):
        return FAILED_QUORUM
    if node.within("No_winner"):
        return None
    said = node.get("Outcome", "Victor", "Winner")
    if said and said.get("Pronoun"):
        return clause.person(said)
    return str(said.of("player", "verdict") or clause.actor) if said else None


@meaning("Voting_ended", makes=EndVoting, fronted=IN)
def _ending(clause: Clause) -> Meant:
    if not (naming(clause) or (in_thread(clause) and clause.followed_by("finished"))):
        return None
    return on_each(
        clause, lambda poll: poll.status == Status.VOTING, lambda on: EndVoting(office=on.office, case=on.case)
    )


@meaning("Poll_result", makes=Conclude, fronted=IN)
def _result(clause: Clause) -> Meant:
    node, after = clause.node, _after(clause)
    if node.get("It_again"):  # as in "I end the voting period of the Herald election and resolve it"
        if not (clause.previous and clause.previous.node.name == "Voting_ended"):
            return None
    elif not (node.get("Poll") or (in_thread(clause) and clause.followed_by("finished"))):
        return None
    if not (clause.game.pack.selections or clause.game.pack.court.appeals.poll):
        return None
    stated = [node] if node.get("Outcome", "No_winner") else list(after.search("stated_outcome"))
    outcomes = list(dict.fromkeys(_outcome(clause, each) for each in stated))
    if FAILED_QUORUM in outcomes and None in outcomes:  # the one follows from the other
        outcomes.remove(None)
    voters = counted.of("number") if (counted := after.find("stated_voters")) else None

    def concluding(outcome: str | None) -> Callable[[OnPoll], Action]:
        def make(on: OnPoll) -> Action:
            poll = poll_of(clause.game, on)
            declared = poll is not None and is_uncontested(clause.game, poll)
            return Conclude(office=on.office, case=on.case, outcome=outcome, voters=voters, declared=declared)

        return make

    polls, _ = polls_meant(clause, _is_decided)
    if len(outcomes) == 1 and (len(polls) < 2 or not naming(clause)):
        return on_each(clause, _is_decided, concluding(outcomes[0]))
    options = [
        Option(f"The outcome is {outcome or 'no winner'}", (concluding(outcome)(on),))
        for on in polls[:1]
        for outcome in outcomes or _possible(clause.game, poll_of(clause.game, on))
    ]
    raise Unclear("It is not clear what the outcome is.", options=options)


def _is_decided(poll: Poll) -> bool:
    return poll.status != PollStatus.NOMINATING or len(poll.options) < 2


def _possible(game: Game, poll: Poll | None) -> list[str]:
    """The outcomes that a question offers. Its sender may see them, so they tell nothing of secret ballots."""
    if poll is None or poll.tally is None or game.pack.voting.secret:
        return poll.options if poll else []
    return poll.tally.tied or [poll.tally.winner or poll.tally.outcome]


@meaning("Winner_declared", makes=Conclude, fronted=IN)
def _declaration(clause: Clause) -> Meant:
    """The words could be about any contest, so they must name an office or a poll, or fit one that is under way."""
    node = clause.node
    named = [poll for each in naming(clause) for poll in polls_in(clause.message, each)]
    is_clear = node.within("Contest") or any(poll_of(clause.game, on) for on in named) or in_thread(clause)
    is_clear = is_clear or _names_the_only_candidate(clause)
    if not (clause.game.pack.selections and is_clear) or node.within("An_appeal"):
        return None
    if clause.words(node).begin("Voting_ended"):
        return None
    winner = _outcome(clause, node)
    if winner is None and not node.within("No_winner"):
        if found := _after(clause).find("stated_outcome"):
            winner = _outcome(clause, found)
        elif any(
            poll and poll.options for poll in (poll_of(clause.game, on) for on in polls_meant(clause, _is_election)[0])
        ):
            raise Unclear("It ends an election that has candidates, and does not say who wins.")

    def make(on: OnPoll) -> Action:
        poll = poll_of(clause.game, on)
        if clause.says(node, "select", "choose", "draw") and poll and poll.method != "lot" and not poll.tally:
            raise Unnamed  # a voter's way of speaking
        is_anyones = poll is None or poll.status == PollStatus.NOMINATING or is_uncontested(clause.game, poll)
        return Conclude(office=on.office, outcome=winner, declared=is_anyones)

    return on_each(clause, lambda poll: _is_election(poll) and (winner is None or winner in poll.options), make)


def _names_the_only_candidate(clause: Clause) -> bool:
    """As in "I declare Hal the winner", when an election waits for just that."""
    game, winner = clause.game, clause.node.get("Winner")
    waiting = [poll.options for poll in game.state.live_polls() if is_uncontested(game, poll)]
    return bool(winner and waiting and clause.followed_by("finished") and [clause.person(winner)] in waiting)


@meaning("Voters_called", makes=CallVoters)
def _call(clause: Clause) -> Meant:
    return on_each(clause, lambda poll: poll.extended, lambda on: CallVoters(office=on.office, case=on.case))
