"""What the public may know, where ballots are secret or authors are hidden."""

from msgspec.structs import replace

from bot.game.events import Event, Source
from bot.game.state import Player, Proposal, Status
from bot.game.table import Game

_DECIDED = (Status.ADOPTED, Status.REJECTED, Status.FAILED_QUORUM)


def public_view(game: Game, proposal: Proposal) -> Proposal | None:
    """The proposal as anyone may see it now; None if even its existence is hidden. Only a result unveils it."""
    if proposal.status in _DECIDED:
        return proposal
    if game.pack.proposals.anonymous:
        if proposal.opened is None:
            return None
        proposal = replace(proposal, author=None, coauthors=[], submitted=None, source=Source())
    if game.pack.voting.secret:
        # A quorum that is fixed at the close counts those who voted.
        quorum = proposal.quorum if game.pack.voting.quorum_at == "opening" else None
        proposal = replace(proposal, ballots={}, strengths={}, settled={}, standing=None, tally=None, quorum=quorum)
    return proposal


def staked(game: Game, owner: Player, currency: str) -> int:
    """What the owner has spent on ballots that are still secret."""
    if not game.pack.voting.hides(currency):
        return 0
    waiting = (p for p in game.state.proposals.values() if p.status in (Status.VOTING, Status.CLOSED))
    return sum(ballot.bonus for proposal in waiting for ballot in proposal.ballots.get(owner.name, ()))


def known_balance(game: Game, owner: Player, currency: str) -> int:
    """As the public knows it. Whatever is done in public goes by this, or it would tell what was staked."""
    return owner.holdings.get(currency, 0) + staked(game, owner, currency)


def is_public(event: Event, proposal: Proposal | None) -> bool:
    """`proposal` is the event's matter, if it is one. What failed in private stays private."""
    return not event.secret or (proposal is not None and proposal.status in _DECIDED and not event.failed)
