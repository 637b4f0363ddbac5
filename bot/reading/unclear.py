"""The exceptions with which a meaning says that it cannot read a clause."""

from collections.abc import Iterable

from bot.game.moves import Option
from bot.text.words import Span

Repair = tuple[Span, str]  # other words for a span, with which the clause may be clear

ON_WHOSE_BEHALF = "It is not clear on whose behalf it is done."


class Unclear(Exception):
    """The clause is meant as an action, and cannot be read for certain."""

    def __init__(
        self,
        reason: str,
        *,
        repairs: Iterable[Repair] = (),
        options: Iterable[Option] = (),
        proposals: Iterable[int] = (),
        office: str | None = None,
    ) -> None:
        super().__init__(reason)
        self.reason, self.office = reason, office
        self.repairs, self.options, self.proposals = list(repairs), list(options), tuple(proposals)


class Unnamed(Exception):
    """The words name no proposal after all, so the match has no meaning."""
