"""Whoever a message acts for, with only what bears on reading it. Balances change too often for a forecast."""

from msgspec import Struct

from bot.game.state import Item, Player
from bot.game.table import Game
from bot.reading.forecasts import query


class Actor(Struct, frozen=True):
    name: str
    registered: bool
    active: bool
    items: list[Item]


@query
def actor_at(game: Game, address: str) -> Actor | None:
    return _actor(game.player_at(address))


@query
def actor_named(game: Game, name: str) -> Actor | None:
    return _actor(game.state.players.get(name))


def _actor(player: Player | None) -> Actor | None:
    return Actor(player.name, player.registered, player.active, player.items) if player else None
