"""The papers that set out a record: holdings and the roster."""

from collections import Counter
from collections.abc import Collection, Iterator
from datetime import datetime, timedelta

from msgspec.structs import replace

from bot.game.actions import Action, Member, Report
from bot.game.events import Event
from bot.game.history import History
from bot.game.secrecy import is_hidden, known_balance, public_draws
from bot.game.state import Item, Matter, Player
from bot.game.table import Game
from bot.reports.duties import Kind, reported
from bot.reports.paper import Paper, Sections

# However long an office has been silent, its report stays as short and as quick to make.
RECENT = timedelta(weeks=5)


def holdings(game: Game, history: History, report: Report) -> Paper:
    owners = _by_name([owner for owner in as_known(game) if _is_listed(owner)])
    currencies = game.pack.currencies
    held = {asset for owner in owners for asset, amount in owner.holdings.items() if amount}
    groups: dict[str | None, list[str]] = {}
    for asset, currency in currencies.items():
        if asset in held:
            groups.setdefault(currency.group, []).append(asset)

    def heads(assets: list[str]) -> list[str]:
        return [head[0].upper() + head[1:] for head in (currencies[asset].short or asset for asset in assets)]

    def figures(owner: Player, assets: list[str]) -> list[object]:
        amounts = ((asset, owner.holdings.get(asset, 0)) for asset in assets)
        return [game.pack.amount(asset, amount) if currencies[asset].prefix else amount for asset, amount in amounts]

    def actions(part: Sections, more: bool) -> tuple[Action, ...]:
        assets = [asset for group in groups.values() for asset in group]
        stated = {owner.name: {asset: owner.holdings.get(asset, 0) for asset in assets} for owner in part["owners"]}
        return (replace(report, holdings=stated if assets else {}, more=more),)

    since = recent(game, report.office)
    events = [e for e in public_events(game, history, since) if e.postings or e.office == report.office]
    made = history.draws(reported(game, report.office)) if game.pack.draws_for_items else []
    return Paper(
        template=f"{Kind.HOLDINGS}.txt",
        sections={"owners": owners, "events": events, "draws": public_draws(game, history, made)},
        values={
            "commitments": history.commitments() if game.pack.draws_for_items else {},
            "groups": groups,
            "heads": heads,
            "figures": figures,
            "particulars": _particulars,
            "since": since,
        },
        actions=actions,
    )


def roster(game: Game, history: History, report: Report) -> Paper:
    def actions(part: Sections, more: bool) -> tuple[Action, ...]:
        members = (Member(name=p.name, active=p.active, address=next(iter(p.addresses), None)) for p in part["players"])
        return (replace(report, roster=tuple(members), more=more),)

    players = _by_name([p for p in game.state.players.values() if p.registered and p.kind == "player"])
    holders = {game.pack.office_title(role): office.holder for role, office in game.state.offices.items()}
    since = recent(game, report.office)
    return Paper(
        template=f"{Kind.ROSTER}.txt",
        sections={
            "players": players,
            "events": [e for e in public_events(game, history, since) if e.office == report.office],
        },
        values={"holders": {title: holder for title, holder in holders.items() if holder}, "since": since},
        actions=actions,
    )


def recent(game: Game, office: str) -> datetime:
    return max(reported(game, office), game.state.now - RECENT)


def public_events(game: Game, history: History, since: datetime) -> list[Event]:
    """What changed the game, for all to see. An office's own paperwork is no news."""
    paperwork = ("report", "question", "finding", "warning", "lapsed", "ratified", "claim_of_error", "answer_claim")
    live: list[Matter] = [*game.state.proposals.values(), *game.state.cases.values()]
    hidden = {matter.key for matter in live if is_hidden(game, history, matter)}
    events = history.events(since=since)
    return [e for e in events if not (e.failed or e.secret or e.kind in paperwork or e.matter in hidden)]


def as_known(game: Game) -> Iterator[Player]:
    """Every owner, as if nothing had been spent on a ballot that is still secret."""
    bonus = game.pack.voting.bonus
    for owner in game.state.players.values():
        known = Counter(owner.holdings)
        if bonus:
            known[bonus.currency] = known_balance(game, owner, bonus.currency)
        yield replace(owner, holdings=known)


def _is_listed(owner: Player) -> bool:
    playing = owner.registered and owner.kind == "player"
    return playing or any(owner.holdings.values()) or bool(owner.items or owner.debts)


def _particulars(item: Item) -> str:
    """As in "operator /, in production"."""
    shown = ((name.replace("_", " "), value) for name, value in item.attributes.items() if value is not False)
    return ", ".join(name if value is True else f"{name} {value}" for name, value in shown)


def _by_name(players: Collection[Player]) -> list[Player]:
    return sorted(players, key=lambda player: (player.kind != "player", player.name.casefold()))
