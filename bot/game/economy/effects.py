"""Carrying out what a pack's event or custom action says: its costs, its effects and the count of its uses."""

import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from bot.game.calendar import next_time
from bot.game.economy import counters, flips
from bot.game.economy.deal import Deal
from bot.game.economy.holdings import checked_name, create, currency_named, kind_named, owner_named
from bot.game.economy.scope import evaluate, holds, number, shown, worded
from bot.game.economy.subjects import owner_of
from bot.game.economy.switches import kept, storable, switch_named
from bot.game.offices import vacate
from bot.game.state import Item, Occasion, Player, Proposal, State, Status
from bot.game.table import Game, Refusal
from bot.packs.formula import Formula, Wording
from bot.packs.procedures import ONE, PERIODS, PLAYER, Cost, Effect, Loop, Procedure

Names = dict[str, Any]
T = TypeVar("T")
_SUM = re.compile(r"([\w.]+) ?[+-] ?[\w.]+")


def rounds(game: Game, loop: Loop | None, names: Names) -> Iterator[Names]:
    if loop is None:
        yield names
        return
    things = evaluate(game, loop.over, **names) or []
    if not isinstance(things, list):
        raise Refusal(f"The formula {loop.over.text!r} comes to {shown(things)}, where a list is needed.")
    for thing in things:
        yield names | {loop.name: thing}


def with_lets(game: Game, procedure: Procedure, names: Names) -> Names:
    names = dict(names)
    for name, formula in procedure.let.items():
        names[name] = evaluate(game, formula, **names)
    return names


def earlier(game: Game, name: str, procedure: Procedure, names: Names) -> int:
    return counters.times(game.state, counters.key_of(name, map(names.get, procedure.per)))


def carry_out(deal: Deal, name: str, procedure: Procedure, names: Names) -> None:
    game = deal.game
    for effect in procedure.effects:
        for each in rounds(game, effect.for_each, names):
            if holds(game, effect.if_, **each):
                _VERBS[effect.verb](_Doing(deal, each), effect)
    if procedure.counted:
        subjects = [names.get(subject) for subject in procedure.per]
        ends = next_time(game, PERIODS[procedure.each], game.state.now) if procedure.each else None
        used = counters.once_more(game.state, counters.key_of(name, subjects), subjects, ends, game.scoring)
        deal.assign(game.state, "counters", used)


def bill(game: Game, costs: tuple[Cost, ...], names: Names) -> dict[tuple[str, str | None], int]:
    """What the player must pay, by currency and recipient's name."""
    due: dict[tuple[str, str | None], int] = {}
    for cost in costs:
        for each in rounds(game, cost.for_each, names):
            if holds(game, cost.if_, **each):
                doing = _Doing(Deal(game), each)
                to = doing.owner(cost.to) if cost.to else None
                for currency, amount in _in_kind(game, names["player"], doing.text(cost.of), doing.amount(cost.amount)):
                    key = (currency, to.name if to else None)
                    due[key] = due.get(key, 0) + amount
    return due


def _in_kind(game: Game, payer: Player, word: str, amount: int) -> list[tuple[str, int]]:
    if game.pack.currency_named(word) or not (kinds := game.pack.currencies_in(word)):
        return [(currency_named(game, word), amount)]
    held = [(kind, payer.holdings[kind]) for kind in kinds if payer.holdings.get(kind, 0) > 0]
    total = sum(balance for _, balance in held)
    if amount > total:
        raise Refusal(f"{payer.name} has {total} {word}, and this takes {amount}.")
    if len(held) > 1 and 0 < amount < total:
        raise Refusal(f"This takes {amount} {word}, and {payer.name} has several kinds. Say which to pay.")
    return [(kind, min(balance, amount)) for kind, balance in held]


class _Doing:
    """One effect, with the names that its formulas have."""

    def __init__(self, deal: Deal, names: Names) -> None:
        self.deal, self.game, self.names = deal, deal.game, names

    def value(self, formula: Formula | None) -> Any:
        return formula and evaluate(self.game, formula, **self.names)

    def text(self, wording: Wording | None) -> str:
        return worded(self.game, wording, **self.names) if wording else ""

    def amount(self, formula: Formula | None) -> int:
        return math.ceil(number(self.game, formula or ONE, **self.names))  # as Agora's rule 2577 rounds

    def currency(self, wording: Wording | None) -> str:
        return currency_named(self.game, self.text(wording))

    def owner(self, formula: Formula | None) -> Player | None:
        """None where the formula comes to nothing, as the author of an archived proposal does."""
        value = self.value(formula or PLAYER)
        if isinstance(value, str):
            return owner_named(self.game, value)
        return value and self.must_be(Player, value, formula or PLAYER)

    def must_be(self, kind: type[T], value: object, formula: Formula | None) -> T:
        if not isinstance(value, kind):
            raise Refusal(f"The formula '{formula}' comes to {shown(value)}, which is no {kind.__name__.lower()}.")
        return value

    def grant(self, effect: Effect) -> None:
        if owner := self.owner(effect.to):
            self.deal.grant(owner, self.currency(effect.grant), self.amount(effect.amount))

    def revoke(self, effect: Effect) -> None:
        if owner := self.owner(effect.from_):
            self.deal.grant(owner, self.currency(effect.revoke), -self.amount(effect.amount))

    def transfer(self, effect: Effect) -> None:
        if (giver := self.owner(effect.from_)) and (taker := self.owner(effect.to)):
            self.deal.pay(giver, self.currency(effect.transfer), self.amount(effect.amount), taker)

    def fine(self, effect: Effect) -> None:
        if owner := self.owner(effect.to):
            add_debt(self.deal, owner, self.currency(effect.fine), self.amount(effect.amount))

    def create(self, effect: Effect) -> None:
        if owner := self.owner(effect.to):
            given = effect.name and all(self.value(formula) is not None for formula in effect.name.formulas)
            attributes = {name: self.value(formula) for name, formula in (effect.attributes or {}).items()}
            kind = kind_named(self.game, self.text(effect.create))
            create(self.deal, owner, kind, self.text(effect.name) if given else None, attributes)

    def give(self, effect: Effect) -> None:
        item = self.must_be(Item, self.value(effect.give), effect.give)
        if taker := self.owner(effect.to):
            self.deal.check_gain(taker, item.name, self.game.pack.items[kind_named(self.game, item.kind)])
            self.deal.hand(item, owner_of(self.game, item), taker)
            self.deal.notes.append(f'"{item.name}" goes to {taker.name}')

    def destroy(self, effect: Effect) -> None:
        item = self.must_be(Item, self.value(effect.destroy), effect.destroy)
        if owner := owner_of(self.game, item):
            self.deal.hand(item, owner, None)
            self.deal.notes.append(f'{owner.name} loses "{item.name}"')

    def set(self, effect: Effect) -> None:
        assert effect.set
        subject, word, value = self.value(effect.set.bearer), effect.set.word, self.value(effect.to)
        if isinstance(subject, Item) and word == "name":
            self.deal.assign(subject, "name", checked_name(shown(value)))
        elif isinstance(subject, Player) and word == "active":
            self.deal.assign(subject, "active", bool(value))
        elif isinstance(subject, Proposal) and word == "classes":
            self.deal.assign(subject, "classes", [shown(each) for each in self.must_be(list, value, effect.to)])
        elif isinstance(subject, State) and word in subject.clock:
            self.deal.put(subject.clock, word, bool(value) if word == "on" else self.amount(effect.to))
            self.game.wake()
        elif isinstance(subject, Player | Proposal | Item | State):
            bearer = None if isinstance(subject, State) else subject
            name, switch = switch_named(self.game, bearer, word)
            if switch.random:
                raise Refusal(f"The {name} is drawn once, and cannot be changed.", switch.rule)
            table = kept(self.game, bearer)
            stored = switch.default if value is None else storable(name, switch, _plain(value))
            if stored != (before := table.get(name, switch.default)):
                self.deal.put(table, name, stored)
            flips.note(self.deal, bearer, name, before, stored, added=_adds(effect))
        elif subject is not None:
            raise Refusal(f"{shown(subject)} has no {word} to set.")

    def open(self, effect: Effect) -> None:
        assert effect.open and effect.lasts is not None
        state, subject = self.game.state, self.text(effect.subject) or None
        key, ends = f"{effect.open} {subject or ''} {state.now.isoformat()}", state.now + effect.lasts
        count = str(self.value(effect.number))  # a rule's id is text, and need not be a number
        known = int(count) if count.isdecimal() and len(count) < 19 else None
        occasion = Occasion(key=key, kind=effect.open, at=state.now, ends=ends, subject=subject, number=known)
        self.deal.put(state.occasions, key, occasion)
        self.game.wake(ends)

    def close(self, effect: Effect) -> None:
        subject = self.text(effect.subject)
        for key, occasion in list(self.game.state.occasions.items()):
            if occasion.kind == effect.close and subject in ("", occasion.subject):
                self.deal.put(self.game.state.occasions, key, None)

    def strip(self, effect: Effect) -> None:
        from bot.game import roster, voting  # they fire the pack's events, and so import this module

        game, player = self.game, self.owner(effect.from_)
        if player is None:
            return
        if effect.strip == "agencies":
            for owner in game.state.players.values():
                self.deal.assign(owner, "agents", [agent for agent in owner.agents if agent != player.name])
        elif effect.strip == "offices":
            self.deal.afterwards.append(partial(vacate, game, player))
        elif effect.strip == "ballots":
            self.deal.afterwards.append(partial(voting.cancel_ballots, game, player))
        elif effect.strip == "activity":
            self.deal.afterwards.append(partial(roster.flip_activity, game, player, active=False))
        elif player.registered:
            self.deal.afterwards.append(partial(roster.remove, game, player, f"{player.name} is no longer a player."))

    def strike(self, effect: Effect) -> None:
        from bot.game import proposals

        proposal = self.must_be(Proposal, self.value(effect.strike), effect.strike)
        self.deal.afterwards.append(partial(proposals.strike, self.game, proposal, Status.INVALID))

    def end_voting(self, effect: Effect) -> None:
        from bot.game import results, voting

        proposal = self.must_be(Proposal, self.value(effect.end_voting), effect.end_voting)
        if proposal.status != Status.VOTING:
            raise Refusal(f"Proposal {shown(proposal)} is not in its voting period.")
        results.require_ended(self.game, proposal)
        self.deal.afterwards.append(partial(voting.close_early, self.game, proposal))


_VERBS: dict[str, Callable[[_Doing, Effect], None]] = {
    "grant": _Doing.grant,
    "revoke": _Doing.revoke,
    "transfer": _Doing.transfer,
    "fine": _Doing.fine,
    "create": _Doing.create,
    "give": _Doing.give,
    "destroy": _Doing.destroy,
    "set": _Doing.set,
    "open": _Doing.open,
    "close": _Doing.close,
    "strip": _Doing.strip,
    "strike": _Doing.strike,
    "end_voting": _Doing.end_voting,
}


def add_debt(deal: Deal, owner: Player, currency: str, amount: int) -> None:
    before = owner.debts.get(currency, 0)
    if (owed := max(before + amount, 0)) != before:
        deal.put(owner.debts, currency, owed or None)
        deal.notes.append(f"{owner.name} now owes {deal.game.pack.amount(currency, owed) if owed else 'no fine'}")


def _adds(effect: Effect) -> bool:
    """Whether it sets a number to itself plus or minus one term, as a count of failures does."""
    assert effect.set
    found = _SUM.fullmatch(effect.to.text) if effect.to else None
    return found is not None and found[1] == f"{effect.set.bearer.text}.{effect.set.word}"


def _plain(value: Any) -> Any:
    """A switch that is set to a player or an item keeps the name."""
    return shown(value) if isinstance(value, Player | Item | Proposal) else value
