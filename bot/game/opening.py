"""Taking a written state as given: an opening state, or the part of one that an officer ratifies."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, TypeVar

from msgspec import Struct, to_builtins
from msgspec.structs import force_setattr

from bot.documents import convert
from bot.errors import Mistake, suggestion
from bot.game import court
from bot.game.actions import Endorse, Value, Word
from bot.game.economy import holdings, switches
from bot.game.offices import office, roles_named
from bot.game.proposals import classify
from bot.game.state import UNDECIDED, Ballot, Case, Intent, Player, Proposal, Status
from bot.game.table import Game, Refusal
from bot.game.voting import fix_terms, take_count

Document = dict[str, Any]
S = TypeVar("S", bound=Struct)
_ITEM_FIELDS = ("id", "name", "kind")


class _PlayerExtras(Struct):
    name: str
    offices: list[str] = []
    items: list[Document] = []


class _ProposalExtras(Struct, rename={"classes": "class"}):
    classes: str | list[str] | None = None
    ballots: dict[str, str | list[Any]] = {}


def furnish(game: Game) -> None:
    """Give the state what every game of its pack has."""
    if clock := game.pack.calendar.clock:
        game.state.clock = {**clock.start, **game.state.clock}
    holdings.add_standing_owners(game)


@contextmanager
def located(where: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Mistake(f"{where}: {refusal.reason}") from None


def typed(given: Any, kind: type[S], where: str) -> S:
    record = convert(given, kind, where)
    in_utc(record)
    return record


def in_utc(value: Any) -> Any:
    """The value with every time in it in UTC, which is also what a time without a zone means."""
    if isinstance(value, datetime):
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
    if isinstance(value, Struct):
        for name in value.__struct_fields__:
            force_setattr(value, name, in_utc(getattr(value, name)))
    elif isinstance(value, dict):
        return {key: in_utc(inner) for key, inner in value.items()}
    elif isinstance(value, list):
        return [in_utc(inner) for inner in value]
    return value


def _record(given: Document, kind: type[S], where: str, old: S | None = None, **defaults: Any) -> S:
    """A record from the fields given, then the old record's, then the defaults. Null means the default."""
    fields = (to_builtins(old) if old else {}) | given
    return typed(defaults | {name: value for name, value in fields.items() if value is not None}, kind, where)


def _gather_switches(game: Game, given: Document, of: str) -> Document:
    """A switch may be written as a field of its own, as `harfy` is."""
    names = [name for name, switch in game.pack.switches.items() if switch.of == of and name in given]
    rest = {name: value for name, value in given.items() if name not in names}
    flat = {name: _plain(given[name]) for name in names if given[name] is not None}
    return rest | {"switches": flat} if flat and "switches" not in rest else rest


def _plain(value: Any) -> Any:
    return value if isinstance(value, int) else to_builtins(value)


def take_player(game: Game, given: Document, where: str) -> Player:
    extras = convert(given, _PlayerExtras, where)
    name = " ".join(extras.name.split())
    if not name:
        raise Mistake(f"{where}: name is empty. Give the player's name.")
    old, fields = game.player(name), _gather_switches(game, given, "player")
    fields.pop("offices", None)
    if "items" in given:
        fields["items"] = [_item(item) for item in extras.items]
    fields["name"] = old.name if old else name
    player = _record(
        fields, Player, where, old, registered=(old.registered if old else given.get("kind", "player") == "player")
    )
    player.active = player.active and player.registered
    player.addresses = [address.strip().lower() for address in player.addresses]
    player.switches = (old.switches if old else {}) | player.switches
    for address in player.addresses:
        if (other := game.player_at(address)) and other is not old:
            raise Mistake(f"{where}: {address} is also an address of {other.name}. Give it to one player only.")
    game.enrol(player)
    if "offices" in given:
        with located(f"{where}.offices"):
            _take_offices(game, player, [role for title in extras.offices for role in roles_named(game, title)])
    return player


def _item(given: Document) -> Document:
    attributes = {
        name: _plain(value) for name, value in given.items() if name not in _ITEM_FIELDS and value is not None
    }
    return (
        {"id": 0, "name": ""}
        | {name: given[name] for name in _ITEM_FIELDS if name in given}
        | {"attributes": attributes}
    )


def _take_offices(game: Game, player: Player, roles: list[str]) -> None:
    for role, held in game.state.offices.items():
        if held.holder == player.name and role not in roles:
            held.holder = None
    for role in roles:
        office(game, role).holder = player.name


def take_proposal(game: Game, given: Document, where: str, key: str) -> Proposal:
    extras, fields = convert(given, _ProposalExtras, where), _gather_switches(game, given, "proposal")
    old = game.proposal(given["id"]) if isinstance(given.get("id"), int) else None
    fields.pop("class", None)
    if "ballots" in given:
        fields["ballots"] = {
            name: _ballots(game, vote, f"{where}.ballots.{name}") for name, vote in extras.ballots.items()
        }
    if given.keys() & {"ballots", "strengths", "quorum"}:
        fields.setdefault("tally", None)  # so that it is counted again
    fields["key"] = old.key if old else key
    undated = Status.VOTING if given.get("opened") else Status.POOL
    proposal = _record(fields, Proposal, where, old, status=old.status if old else undated)
    if extras.classes:
        written = [extras.classes] if isinstance(extras.classes, str) else extras.classes
        proposal.classes = [word.strip().casefold() for word in written]
    with located(where):
        admit_proposal(game, proposal)
    return proposal


def _ballots(game: Game, vote: str | list[Any], where: str) -> Any:
    if not isinstance(vote, str):
        return vote
    words, (verb, _, name) = game.pack.voting.words, vote.strip().partition(" ")
    if verb.upper() == "ENDORSE" and name:
        return to_builtins([Ballot(choice=Endorse(player=game.spelling(name.strip())))])
    if word := next((word for word in words if word.casefold() == vote.strip().casefold()), None):
        return to_builtins([Ballot(choice=Word(value=word))])
    raise Mistake(f"{where} cannot be {vote!r}. {suggestion(vote, [*words, 'ENDORSE a player'])}")


def admit_proposal(game: Game, proposal: Proposal) -> None:
    """Put a proposal into the state, with the rules' values for whatever it lacks."""
    state, index = game.state, game.pack.proposals.index
    proposal.status = _status(game, proposal)
    if proposal.ai is not None and not proposal.ai.is_finite():
        raise Refusal('ai must be a number, such as "1.0".')
    proposal.ai = proposal.ai or (index.default if index else None)
    proposal.author = game.spelling(proposal.author) if proposal.author else None
    if not proposal.classes:
        classify(game, proposal, ())
    written, proposal.switches = proposal.switches, {}
    for name, value in written.items():
        switches.flip(game, proposal, name, value)
    state.proposals[proposal.key] = proposal
    state.next_proposal = max(state.next_proposal, (proposal.id or 0) + 1)
    if proposal.status in (Status.VOTING, Status.CLOSED):
        _resume_voting(game, proposal)


def _status(game: Game, proposal: Proposal) -> str:
    status, known = proposal.status.strip().casefold(), [*Status, *game.pack.proposals.statuses]
    if status not in known:
        raise Refusal(f"status cannot be {proposal.status!r}. {suggestion(status, map(str, known))}")
    if proposal.id is None and status in UNDECIDED and status != Status.POOL:
        raise Refusal(f"a proposal that is {status} needs an id. Add it.")
    return status


def _resume_voting(game: Game, proposal: Proposal) -> None:
    status, now = proposal.status, game.state.now
    proposal.ballots = {holdings.owner_named(game, name).name: cast for name, cast in proposal.ballots.items()}
    proposal.strengths = {game.spelling(name): strength for name, strength in proposal.strengths.items()}
    proposal.eligible = [holdings.owner_named(game, name).name for name in proposal.eligible]
    proposal.status = Status.VOTING
    fix_terms(game, proposal)
    if status == Status.CLOSED:
        proposal.status, proposal.closes = status, min(proposal.closes or now, now)
        if proposal.tally is None:
            take_count(game, proposal)
    else:
        proposal.tally = proposal.standing = None


def take_case(game: Game, given: Document, where: str, key: str) -> Case:
    state = game.state
    old = game.case(given["id"]) if isinstance(given.get("id"), int) else None
    case = _record(given | {"key": old.key if old else key}, Case, where, old, statement="")
    for role in ("caller", "judge", "barred", "defendant"):
        setattr(case, role, getattr(case, role) and game.spelling(getattr(case, role)))
    if case.verdict and case.status == "open":
        case.status, case.due = "judged", None
    state.cases[case.key] = case
    state.next_case = max(state.next_case, (case.id or 0) + 1)
    if case.status == "open" and (case.due is None or (old and old.judge != case.judge)):
        court.set_deadline(game, case, case.assigned if case.judge else case.called)
    if case.judge and case.judge not in state.bench:
        state.bench.append(case.judge)
    if case.status == "retracted":
        court.drop(game, case)
    return case


def take_intent(game: Game, given: Document, where: str, key: str) -> Intent:
    state = game.state
    old = next((intent for intent in state.intents.values() if intent.id == given.get("id")), None)
    fields = given | {"key": old.key if old else key}
    intent = _record(fields, Intent, where, old, id=state.next_intent, tabled=state.now, text="")
    intent.sponsor = game.spelling(intent.sponsor)
    state.intents[intent.key] = intent
    state.next_intent = max(state.next_intent, intent.id + 1)
    if intent.status != "open":
        game.file(state.intents, intent)
    return intent


def set_clock(game: Game, counters: dict[str, Value], where: str) -> None:
    start = game.pack.calendar.clock.start if game.pack.calendar.clock else {}
    for name, value in counters.items():
        if name not in start:
            raise Mistake(f"{where}: this game's clock has no {name!r}. {suggestion(name, start)}")
        if type(value) is not type(start[name]) or (value is not False and int(value) < 1):
            sort = "true or false" if isinstance(start[name], bool) else "a whole number from 1"
            raise Mistake(f"{where}: {name} must be {sort}.")
    game.state.clock.update(counters)
