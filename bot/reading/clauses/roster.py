"""Joining, leaving, going on hold and resigning."""

import re

from msgspec.structs import replace

from bot.game.actions import Action, Activate, Deactivate, Deregister, Register, Resign
from bot.game.descriptions import Offices
from bot.game.moves import Option
from bot.game.offices.holders import held_by
from bot.reading.clause import Candidate, Clause, Meant, meaning
from bot.reading.unclear import Unclear
from bot.text.parser import Node
from bot.text.words import caseless

_STATES: dict[str, Action] = {
    "active": Activate(),
    "off hold": Activate(),
    "inactive": Deactivate(),
    "on hold": Deactivate(),
    "on vacation": Deactivate(),
    "registered": Register(),
    "unregistered": Deregister(),
    "deregistered": Deregister(),
}
_OPPOSITES: dict[type[Action], Action] = {Activate: Deactivate(), Deactivate: Activate(), Register: Deregister()}
_SURNAME = re.compile(r" ((?:[A-Z]\. ){0,2}[A-Z][\w'-]++)(?=[.,!]|\s*\Z| and\b)")


def _is_player(clause: Clause) -> bool:
    actor = clause.game.player(clause.by) if clause.by else clause.message.sender
    return bool(actor and actor.registered)


@meaning("Registration", "Request_to_join", makes=Register)
def _registration(clause: Clause) -> Meant:
    """Any clear wish to be a player registers (rule 869)."""
    node = clause.node
    to_play = node.get("Game") or clause.says(node, "player", "play", "registration", "registered", "register", "join")
    if clause.verb == "request" and not to_play:
        return None
    if clause.verb not in ("register", "re-register", "reregister") and not node.get("Game"):
        alone = clause.followed_by("tail") or clause.sentence.slot("pause", node.end)
        if not alone or (_is_player(clause) and not clause.says(node, "player")):
            return None
    return _named(clause, node.get("Name"))


def _named(clause: Clause, node: Node | None) -> Candidate:
    """A registration under the given name. The stop in "as Y. Nakano" may end the sentence or be part of the name."""
    message = clause.message
    name = node.of("new_name") if node else message.pending.name or _name_after_i(clause)
    surname = _SURNAME.match(message.view, clause.end, message.block.end) if node and str(name).endswith(".") else None
    if surname is None or message.scan(surname[1]).are("small_talk"):
        return Candidate(actions=[Register(name=name if not name or len(name.split()[-1]) <= 2 else name.rstrip("."))])
    whole = f"{name} {surname[1]}"
    if whole == message.letter.name:
        return Candidate(actions=[Register(name=whole)], takes=surname.span())
    options = [Option(f"I register as {each}", (Register(name=each),)) for each in (whole, name)]
    return Candidate(doubt=Unclear("It is not clear where the name ends.", options=options), takes=surname.span())


def _name_after_i(clause: Clause) -> str | None:
    """As in "I, Pip, register", from someone whose mail gives another name."""
    inserted = clause.whole.get("Inserted")
    said = inserted and not clause.by and not _is_player(clause) and clause.words(inserted).find("own_word")
    return clause.typed(said) if said and clause.typed(said) != clause.message.letter.name else None


@meaning("Own_name", makes=Register, tentative=True)
def _own_name(clause: Clause) -> Meant:
    """A newcomer may give a name in a sentence of its own, before or after registering."""
    message = clause.message
    if _is_player(clause):
        return None
    named = _named(clause, clause.node)
    unnamed = [each for each in message.done(Register) if each.name is None]
    name = next((each.name for each in named.actions if isinstance(each, Register)), None)
    if unnamed and name:
        return replace(named, actions=[replace(unnamed[-1], name=name)], replaces=unnamed[-1:])
    return named if unnamed else Candidate(talk=True, then=lambda: setattr(message.pending, "name", name))


@meaning("Deregistration", makes=Deregister)
def _deregistration(clause: Clause) -> Meant:
    everyday = clause.verb in ("leave", "quit", "forfeit")
    return None if everyday and not clause.node.get("Game") else [Deregister()]


@meaning("Becoming", makes=Activate)
def _becoming(clause: Clause) -> Meant:
    """As in "I become active", "I flip my Activity to Inactive" or "I cease to be a player"."""
    state = clause.node.get("State")
    action = _STATES[caseless(clause.typed(state).replace("-", " "))] if state else Register()
    if clause.verb == "cease":
        return [_OPPOSITES[type(action)]] if type(action) in _OPPOSITES else None
    if isinstance(action, Register) and _is_player(clause) and clause.says(clause.node, "active"):
        return [Activate()]
    return _named(clause, clause.node.get("Name")) if isinstance(action, Register) else [action]


@meaning("Resignation", makes=Resign)
def _resignation(clause: Clause) -> Meant:
    node, pack, actor = clause.node, clause.game.pack, clause.game.player(clause.actor)
    if node.get("Every_office"):
        return [Resign(described=Offices(which="all"))]
    if offices := node.all("office"):
        return [Resign(office=office.value) for office in offices]
    if clause.verb in ("quit", "relinquish", "vacate") and not clause.words(node).find("post"):
        return None
    held = [role for role in (held_by(clause.game, actor) if actor else ()) if pack.roles(role)[0] == role]
    if len(held) == 1 and clause.followed_by("after_bare_answer") and not clause.says(node, "as", "from", "of"):
        return [Resign(described=Offices())]
    options = [Option(f"I resign as {pack.office_title(role)}", (Resign(office=role),)) for role in held]
    raise Unclear("It is not clear which office is given up.", options=options)
