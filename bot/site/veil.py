"""What the public may not know: which mail, matters, events and rulings are kept from it, and until when."""

from datetime import datetime
from functools import cache, cached_property, lru_cache

from msgspec.structs import replace

from bot.game.events import Event, Source
from bot.game.facts import AnswerInherited, Deem
from bot.game.secrecy import is_hidden, is_public
from bot.game.state import UNDECIDED, Case, Claim, Intent, Matter, Proposal, Publication, Rule
from bot.game.timeline import NEVER
from bot.game.wording import proposal_name
from bot.mail.letter import Nature
from bot.store.journal import Entry, Journal
from bot.store.rulings import Enter, Ruling, Undo
from bot.store.snapshot import Snapshot

KINDS: dict[str, type[Matter]] = {
    "proposal": Proposal,
    "case": Case,
    "intent": Intent,
    "publication": Publication,
    "claim": Claim,
    "rule": Rule,
}
PRIVATE = 0  # in a source, the number of every message whose text is not public
_AT_HAND = 500

# Kinds of event.
_FOR_OFFICERS = frozenset(("question", "lapsed", "finding", "warning"))
_BALLOTS = ("vote", "retract_vote", "cancelled")
_SUBMISSIONS = {"propose": "submitted", "revise": "revised"}
_BEFORE_TELLING = frozenset((*_SUBMISSIONS, "opened", "extended", "retract_proposal", "cfj", "overdue", "retract_cfj"))


class Veil:
    def __init__(self, journal: Journal, snapshot: Snapshot) -> None:
        self._journal, self._history, self._game = journal, snapshot, snapshot.game
        # Each is asked about the same few again and again, and an old game's mail and matters would fill a gigabyte.
        self.post, self.find = lru_cache(_AT_HAND)(self._post), lru_cache(_AT_HAND)(self._find)
        self._is_post = cache(lambda number: self.post(number) is not None)

    def _post(self, number: int) -> Entry | None:
        """None unless a person sent it to a public forum, and it is vouched for."""
        entry = self._journal.entry(number)
        letter = entry.letter if entry else None
        shown = letter and letter.public and letter.doubt is None and letter.nature is Nature.PERSONAL
        return entry if shown else None

    def source(self, source: Source) -> Source:
        return source if source.entry is None or self._is_post(source.entry) else Source(PRIVATE, ruling=source.ruling)

    def _find(self, key: str) -> Matter | None:
        """As the game has it."""
        kind = KINDS.get(key.partition(" ")[0])
        return self._history.matter(kind, key) if kind else None

    def hides(self, matter: Matter | None) -> bool:
        return is_hidden(self._game, self._history, matter)

    def lifted(self, event: Event) -> Event | None:
        """The event as it may be told now, if it may."""
        source, key = event.source, event.matter or ""
        if event.kind in _FOR_OFFICERS or (event.failed and (source.entry is None or not self.post(source.entry))):
            return None
        if event.secret:
            return self._after_the_result(event)
        state = self._game.state
        could_be_hidden = key in state.proposals or key in state.cases or event.kind in _BEFORE_TELLING
        return None if could_be_hidden and self.hides(self.find(key)) else event

    def _after_the_result(self, event: Event) -> Event | None:
        """A result tells the last ballots and the last text. Those that they replaced stay secret."""
        proposal = self.find(event.matter or "")
        if not (isinstance(proposal, Proposal) and is_public(event, proposal)):
            return None
        if event.kind in _SUBMISSIONS:
            return replace(event, text=f"{event.actor} {_SUBMISSIONS[event.kind]} {proposal_name(proposal)}.")
        standing = [ballot for ballot in proposal.ballots.get(event.actor or "", ()) if ballot.source == event.source]
        if event.kind == "bonus" and self._game.pack.voting.secret:
            spent = any(posting.change < 0 for posting in event.postings)
            return event if spent and any(ballot.bonus for ballot in standing) else None
        return None if event.kind in _BALLOTS and not standing else event

    def hides_lines(self, event: Event) -> bool:
        """Whether its lines hold a secret ballot or name a hidden author, even though they were sent to the list."""
        telling = event.secret and event.kind in (*_BALLOTS, *_SUBMISSIONS, "retract_proposal")
        return telling and self.lifted(event) is None

    def hides_words(self, ruling: Ruling) -> bool:
        """Whether its summary or reason could give away private mail, a secret ballot or a hidden author."""
        change, secrets = ruling.change, self._game.pack.has_secrets
        if self._history.is_private(ruling):
            return True
        if secrets and ruling.office in (None, "promoter", "assessor") and self._oldest_secret <= ruling.made:
            return True
        if isinstance(change, Undo):
            undone = self._journal.ruling(change.ruling)
            return undone is None or self.hides_words(undone)
        if isinstance(change, Enter):
            return secrets and any(isinstance(fact, Deem | AnswerInherited) for fact in change.facts)
        return secrets and any(map(self.hides_lines, self._history.events(entry=change.entry)))

    @cached_property
    def _oldest_secret(self) -> datetime:
        """When the oldest proposal that still awaits its result came in."""
        state = self._game.state
        waiting = (proposal for proposal in state.proposals.values() if proposal.status in UNDECIDED)
        return min((p.submitted or p.opened or state.began or state.now for p in waiting), default=NEVER)
