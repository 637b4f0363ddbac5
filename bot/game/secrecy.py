"""What the public may know, where ballots are secret, authors are hidden or mail counts in private."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeVar

from msgspec.structs import replace

from bot.game.actions import CallCase, Propose
from bot.game.draws import Draw, draw_label
from bot.game.events import Event
from bot.game.game import Game
from bot.game.history import History
from bot.game.moves import Source
from bot.game.state import UNDECIDED, Case, Decision, Matter, Player, Poll, PollStatus, Proposal, Status
from bot.game.traits import tag_of

_DECIDED = (Status.ADOPTED, Status.REJECTED, Status.FAILED_QUORUM, PollStatus.WON, PollStatus.ENDED)
D = TypeVar("D", bound=Decision)


def ballots_are_secret(game: Game, decision: Decision) -> bool:
    return game.pack.voting.secret and decision.status not in _DECIDED


def without_secret_ballots(game: Game, decision: D) -> D:
    if not ballots_are_secret(game, decision):
        return decision
    # A quorum that is fixed at the close counts those who voted.
    quorum = decision.quorum if game.pack.voting.quorum_at == "opening" else None
    hidden = replace(decision, ballots={}, strengths={}, settled={}, standing=None, tally=None, quorum=quorum)
    return replace(hidden, losers=[]) if isinstance(hidden, Poll) else hidden


def is_unknown_to_the_public(game: Game, proposal: Proposal) -> bool:
    """Where authors are hidden, so is the very existence of a proposal until its voting opens."""
    return game.pack.proposals.anonymous and proposal.opened is None and proposal.status not in _DECIDED


def public_view(game: Game, proposal: Proposal) -> Proposal | None:
    """The proposal as anyone may see it now; None if even its existence is hidden. Only a result shows all."""
    if proposal.status in _DECIDED:
        return proposal
    if is_unknown_to_the_public(game, proposal):
        return None
    if game.pack.proposals.anonymous:
        proposal = replace(proposal, author=None, coauthors=[], submitted=None, source=Source())
    return without_secret_ballots(game, proposal)


def is_hidden(game: Game, history: History, matter: Matter | None) -> bool:
    """A proposal or case that came in private is hidden until an officer tells the players of it."""
    if isinstance(matter, Proposal):
        if is_unknown_to_the_public(game, matter):
            return True
        untold = matter.announced is None and matter.status in (*UNDECIDED, Status.RETRACTED)
    elif isinstance(matter, Case):
        untold = matter.status in ("open", "retracted") and matter.judge is None and not matter.recused
    else:
        return False
    return untold and came_in_private(game, history, matter)


def came_in_private(game: Game, history: History, matter: Proposal | Case) -> bool:
    """One from an opening state or a ruling has no message, so it is taken as private where the pack allows that."""
    if matter.source.entry is None:
        return tag_of(CallCase if isinstance(matter, Case) else Propose) in game.pack.private
    letter = history.letter(matter.source.entry)
    return letter is not None and not letter.public


def public_draws(game: Game, history: History, draws: Iterable[Draw]) -> list[Draw]:
    """Without those for the judge of a hidden case, or for a tie among ballots that are still secret."""
    secret = tuple(draw_label(poll, "") for poll in game.state.live_polls() if poll.opened and game.pack.voting.secret)
    shown = (draw for draw in draws if not draw.label.endswith(secret))
    return [draw for draw in shown if not (draw.case and is_hidden(game, history, _case(history, draw.case)))]


def _case(history: History, key: str) -> Case:
    """If a ruling has voided the case, one is made up from its key, which still names the message that called it."""
    origin = key.removeprefix("case ").partition(".")[0]
    source = Source(int(origin) or None) if origin.isdecimal() else Source()
    return history.matter(Case, key) or Case(key=key, statement="", source=source)


def spent_in_secret(game: Game, owner: Player, currency: str) -> int:
    """What the owner has spent on ballots that are still secret."""
    if not game.pack.voting.hides(currency):
        return 0
    waiting = (p for p in game.state.proposals.values() if p.status in (Status.VOTING, Status.CLOSED))
    return spent_on(waiting, owner)


def spent_on(proposals: Iterable[Proposal], owner: Player) -> int:
    """What the owner has paid for bonus votes on these proposals."""
    return sum(ballot.bonus for proposal in proposals for ballot in proposal.ballots.get(owner.name, ()))


def known_balance(game: Game, owner: Player, currency: str) -> int:
    """The balance as the public knows it. Public actions use this, as the true one would reveal secret ballots."""
    return owner.holdings.get(currency, 0) + spent_in_secret(game, owner, currency)


def as_known(game: Game, owners: Iterable[Player] | None = None) -> Iterator[Player]:
    """These owners, or all, as if nothing had been spent on a ballot that is still secret."""
    bonus = game.pack.voting.bonus
    for owner in game.state.players.values() if owners is None else owners:
        known = Counter(owner.holdings)
        if bonus:
            known[bonus.currency] = known_balance(game, owner, bonus.currency)
        yield replace(owner, holdings=known)


def is_public(event: Event, proposal: Proposal | None) -> bool:
    """`proposal` is the event's matter, if it is one. What failed in private stays private."""
    return not event.secret or (proposal is not None and proposal.status in _DECIDED and not event.failed)
