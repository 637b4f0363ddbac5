"""Reading a letter before its turn, against the game as it stood a little earlier.

A reading depends only on the letter, the pack and what the reader asks of the game. So a
forecast notes each answer that it got, and is the true reading if the game later gives the same answers. The reader
sees only a `Glimpse`, and to reach for anything that would not be noted ends the forecast.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, NoReturn, TypeVar, cast

from bot.game.table import Game

Query = TypeVar("Query", bound=Callable[..., Any])
Answers = dict[tuple[Callable[..., Any], tuple[Hashable, ...]], Any]


class Unforeseeable(Exception):
    """The letter must wait for its turn."""


class Glimpse:
    """Stands in for a game, and shows nothing of it but the pack and the answers to queries."""

    def __init__(self, game: Game) -> None:
        self.pack, self._game = game.pack, game
        self.answers: Answers = {}

    def __getattr__(self, name: str) -> NoReturn:
        raise Unforeseeable(name)


def unknown_parent() -> NoReturn:
    raise Unforeseeable("parent")


def query(answer: Query) -> Query:
    """Marks a function of the game that a forecast may call. The less it gives, the likelier that is to stay true."""

    @wraps(answer)
    def noted(game: Game | Glimpse, *about: Hashable) -> Any:
        if type(game) is not Glimpse:
            return answer(game, *about)
        found = game.answers[noted, about] = answer(game._game, *about)
        return found

    return cast(Query, noted)


def still_true(answers: Answers, game: Game) -> bool:
    return all(ask(game, *about) == answer for (ask, about), answer in answers.items())
