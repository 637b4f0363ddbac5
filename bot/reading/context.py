"""What the slots of the grammar may consult: the letter, its sender and the game."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

from msgspec.structs import replace

from bot.game.actions import Custom
from bot.game.game import Game
from bot.game.secrecy import is_unknown_to_the_public
from bot.game.state import Player, Proposal, Status
from bot.mail.letter import Letter
from bot.reading.lexicon import NAME, TITLE, lexicon_of
from bot.reading.limits import Effort
from bot.reading.names import Names
from bot.text.tokens import words_of
from bot.text.words import straighten

_LIVE = frozenset({Status.POOL, Status.VOTING})


@lru_cache(maxsize=256)
def _by_first_word(phrases: tuple[str, ...]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for phrase in phrases:
        if first := next(filter(str.isalnum, words_of(straighten(phrase))), None):
            found.setdefault(first, []).append(phrase)
    return found


class Context:
    def __init__(self, letter: Letter, game: Game, effort: Effort) -> None:
        self.letter, self.game, self.effort = letter, game, effort
        self.lexicon = lexicon_of(game.pack)
        self.sender, self.names = game.player_at(letter.address), Names(game)
        self.sender_name = self.sender.name if self.sender else letter.name
        self.by: str | None = None  # the principal, if the whole text is on another's behalf

    @cached_property
    def first_words(self) -> list[tuple[Mapping[str, object], set[str]]]:
        """The words with which a name or a title may begin, and the kind that such a token has."""
        others = _by_first_word((*self.lexicon.offices, *self.game.state.offices, self.letter.name))
        return [(self.names.first_words, {NAME}), (others, {NAME}), (self.titles, {TITLE})]

    @cached_property
    def live_proposals(self) -> list[Proposal]:
        """The open and pooled proposals that the sender may know of, so that no answer reveals a hidden pool."""
        live = [p for p in self.game.state.proposals.values() if p.status in _LIVE]
        return [p for p in live if p.author == self.sender_name or not is_unknown_to_the_public(self.game, p)]

    @cached_property
    def titles(self) -> dict[str, list[str]]:
        return _by_first_word(tuple([proposal.title or "" for proposal in self.live_proposals]))

    def foresee(self, action: Custom) -> None:
        """If the action makes a new owner, such as a contract, the rest of the message may name it."""
        pack, state, name = self.game.pack, self.game.state, action.values.get("name")
        written = (effect.create.text for effect in pack.actions[action.name].effects if effect.create)
        made = (str(action.values.get(kind.strip("{}"), kind)) for kind in written)  # a blank may give the kind
        kind = next((kind for kind in made if kind in pack.items and pack.items[kind].is_owner), None)
        if kind and isinstance(name, str) and self.names.find(name) is None:
            owner = Player(name=name, kind=kind, registered=False, active=False)
            self.game = self.game.with_state(replace(state, players=state.players | {name: owner}))
            self.names = Names(self.game)
            vars(self).pop("first_words", None)

    def is_numbered(self, number: int) -> bool:
        """Whether a proposal in play has this number."""
        return self.game.proposal(number) is not None
