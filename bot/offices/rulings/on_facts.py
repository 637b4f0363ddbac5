"""Facts that the bot cannot see, in an officer's plain words, and whose matter each is."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec import DecodeError, json
from msgspec.structs import replace

from bot.errors import Mistake
from bot.game import facts
from bot.game.actions import Action, Destroy, Transaction, Transfer, Value
from bot.game.economy.holdings import item_named
from bot.game.facts import Fact
from bot.game.game import Game, Refusal
from bot.game.moves import unplaced
from bot.game.responsibility import dealings_in, office_of, tracker_of
from bot.game.roster.registration import player_named
from bot.game.state import Poll
from bot.mail.letter import Letter
from bot.offices.rulings.forms import Forms
from bot.offices.times import parse_time
from bot.packs.calculation import identifier
from bot.packs.schema import Pack
from bot.settings import ADDRESS
from bot.text.formatting import excerpt, listing

FACTS: Forms[Game, Fact] = Forms()
# An amount stands before "to" or "from", or else last. A word elsewhere may be a player's name, such as "m5".
_PLACE_OF_AMOUNT = re.compile(
    r"(?P<before>(?:grant|revoke)(?= \S+ (?:to|from) )|(?:grant|fine|forgive) .+(?= \S+$))"
    r" (?P<amount>\S+)(?P<after>.*)",
    re.I,
)
_NOBODY = ("nobody", "none", "no one")


def in_words_of(game: Game, letter: Letter, words: str) -> tuple[Action, ...]:
    """What the letter would have done, had these been its words."""
    from bot.reading.reader import read  # slow to import, and most rulings read nothing

    reading = read(replace(letter, subject="", text=f"{words.strip()}\n", parent=None), game)
    if reading.doubts:
        raise Mistake(f"Those words cannot be read for certain: {reading.doubts[0].reason} Put them more plainly.")
    if reading.actions and (unread := [words for words in reading.unread if not words.logged]):
        raise Mistake(f"The bot cannot read {excerpt(unread[0].text)}. Give the actions and nothing else.")
    if not reading.actions:
        raise Mistake('Those words hold no action. Write them as the player would, as in "I vote FOR 9101".')
    return tuple(unplaced(reading.actions))


def offices_over(game: Game, fact: Fact) -> set[str | None]:
    """Who may enter the fact. Only the admin may if it could give anyone an officer's powers or a player's secrets."""
    match fact:
        case facts.Adjust() if pays_for_secrets(game.pack, fact.asset):
            return {"assessor"}
        case facts.Adjust(asset=asset) | facts.Fine(asset=asset) | facts.GrantItem(item_kind=asset):
            return {tracker_of(game, asset)}
        case facts.SetAttribute() if not _can_act_for_others(game.pack, fact.item_kind):
            return {tracker_of(game, fact.item_kind)}
        case facts.Happen() if waiting := game.pack.triggers.get(fact.event.casefold()):
            return {game.pack.office_behind(trigger) for trigger in waiting.values()}
        case facts.SetSwitch() if tracker := game.pack.declared_tracker(fact.name):
            return {tracker}
        case facts.Happen() | facts.SetStrength() | facts.Settle():
            return {fact.traits.office}
        case facts.SetPollStrength() | facts.SettlePollBallot():
            return {poll.collector for poll in _polls(game) if poll.key == fact.poll} or {None}
        case facts.SetSwitch() if fact.subject is not None:
            return {"promoter" if isinstance(fact.subject, int) else "registrar"}
        case facts.SetOffice() if fact.complexity is None:
            return {game.pack.roles(fact.office)[0]}
        case facts.Introduce() | facts.DropAddress() | facts.Permit() if not _bears_on_powers(game, fact):
            return {"registrar"}
        case facts.Deem():
            return offices_of(game, fact.actions)
    return {None}


def _bears_on_powers(game: Game, fact: facts.Introduce | facts.DropAddress | facts.Permit) -> bool:
    if isinstance(fact, facts.Permit):
        return fact.granted and _is_in_office(game, fact.principal)
    if isinstance(fact, facts.DropAddress):
        return _is_in_office(game, fact.name)
    return bool(fact.addresses) and (game.pack.has_secrets or _is_in_office(game, fact.name))


def _can_act_for_others(pack: Pack, kind: str) -> bool:
    """Whether such an item is an owner or may keep a deed, so that its attributes can decide who acts as whom."""
    effects = (effect for action in pack.actions.values() for effect in action.effects)
    made = [effect.create for effect in effects if effect.create and effect.deed]
    return pack.items[kind].is_owner or any(each.formulas or pack.item_named(each.text) == kind for each in made)


def offices_of(game: Game, actions: Iterable[Action]) -> set[str | None]:
    """The offices that may rule on these. What pays for secret ballots is the assessor's, as a refusal may state it."""
    offices: set[str | None] = set()
    for action in actions:
        secret = isinstance(action, Transfer | Destroy) and pays_for_secrets(game.pack, action.asset)
        offices.add("assessor" if secret else office_of(game, action))
        if isinstance(action, Transaction):
            offices |= offices_of(game, dealings_in(action))
            if game.pack.voting.secret:
                offices |= offices_of(game, action.actions) & {"assessor"}
    return offices


def pays_for_secrets(pack: Pack, asset: str) -> bool:
    """Whether its balance tells what secret ballots have cost."""
    return pack.voting.hides(pack.currency_named(asset))


def _is_in_office(game: Game, name: str) -> bool:
    return any(_name(game, name) in (office.holder, office.delegate) for office in game.state.offices.values())


def _name(game: Game, typed: str) -> str:
    return player_named(game, typed).name


def _switch(game: Game, of: str, typed: str) -> str:
    """An officer may call a switch by its label, as the reports do."""
    found = game.pack.switch_headings.get((of, identifier(typed.strip('"'))))
    return found[0] if found else typed.lower()


def _value(typed: str) -> Value:
    flags = {"true": True, "false": False}
    return int(typed) if re.fullmatch(r"-?\d{1,15}", typed) else flags.get(typed.lower(), typed.strip('"'))


def _count(amount: str) -> int:
    if int(amount) <= 0:
        raise Mistake("The amount must be more than zero.")
    return int(amount)


def read_fact(game: Game, words: str) -> Fact | None:
    """An amount such as "A$50" is first written out as a number and a currency, which is what the forms take."""
    found = _PLACE_OF_AMOUNT.fullmatch(words.strip().removesuffix("."))
    if found and (amount := game.pack.amount_in(found["amount"])):
        words = f"{found['before']} {amount[0]} {amount[1]}{found['after']}"
    return FACTS.read(game, words)


@FACTS("grant {n} {asset} to {name}")
def _grant_to(game: Game, amount: str, asset: str, name: str) -> Fact:
    return _grant(game, name, amount, asset)


@FACTS("grant {name} {n} {asset}")
def _grant(game: Game, name: str, amount: str, asset: str) -> Fact:
    return facts.Adjust(owner=_name(game, name), asset=asset, amount=_count(amount))


@FACTS("grant {name} (a|an) {kind} [named {title}] [with {attributes}]")
def _grant_item(game: Game, name: str, kind: str, title: str | None, attributes: str | None) -> Fact:
    pairs = [pair.partition("=") for pair in attributes.split(",")] if attributes else []
    if not all(sign for _, sign, _ in pairs):
        raise Mistake("Write an item's attributes as: with NAME = VALUE, NAME = VALUE")
    given = {key.strip(): _value(value.strip()) for key, _, value in pairs}
    return facts.GrantItem(owner=_name(game, name), item_kind=kind, name=title and title.strip('"'), attributes=given)


@FACTS("revoke {n} {asset} from {name}")
def _revoke(game: Game, amount: str, asset: str, name: str) -> Fact:
    return facts.Adjust(owner=_name(game, name), asset=asset, amount=-_count(amount))


@FACTS("revoke {item} from {name}")
def _revoke_item(game: Game, item: str, name: str) -> Fact:
    return _revoke(game, "1", item.strip('"'), name)


@FACTS("fine {name} {n} {asset}")
def _fine(game: Game, name: str, amount: str, asset: str) -> Fact:
    return facts.Fine(owner=_name(game, name), asset=asset, amount=_count(amount))


@FACTS("forgive {name} {n} {asset}")
def _forgive(game: Game, name: str, amount: str, asset: str) -> Fact:
    return facts.Fine(owner=_name(game, name), asset=asset, amount=-_count(amount))


@FACTS("appoint {name} as [the] {office}")
def _appoint(game: Game, name: str, office: str) -> Fact:
    return facts.Appoint(office=office, holder=_name(game, name))


@FACTS("vacate [the] {office}")
def _vacate(game: Game, office: str) -> Fact:
    return facts.Appoint(office=office, holder=None)


@FACTS("settle [the] vote of {name} on {proposal} as {vote}")
def _settle(game: Game, name: str, number: str, typed: str) -> Fact:
    word = next((word for word in game.pack.voting.words if word.casefold() == typed.casefold()), typed)
    return facts.Settle(proposal=int(number), voter=_name(game, name), value=word)


@FACTS("set [the] strength of {name} on {proposal} to {n}")
def _strength(game: Game, name: str, number: str, strength: str) -> Fact:
    return facts.SetStrength(proposal=int(number), voter=_name(game, name), strength=int(strength))


@FACTS("settle [the] vote of {name} (in|on) [the] {election} as {ranking}")
def _settle_in_poll(game: Game, name: str, election: str, typed: str) -> Fact:
    poll = _poll_named(game, election)
    word = next((word for word in game.pack.voting.words if word.casefold() == typed.casefold()), None)
    options = {option.casefold(): option for option in poll.options}
    entries = [game.spelling(entry.strip()).casefold() for entry in typed.strip("[]").split(",")]
    if word is None and not options.keys() >= {*entries}:
        raise Mistake(f"Give a vote word, or options with commas between. The options are {listing(poll.options)}.")
    ranking = word or tuple(options[entry] for entry in entries)
    return facts.SettlePollBallot(poll=poll.key, voter=_name(game, name), value=ranking)


@FACTS("set [the] strength of {name} (in|on) [the] {election} to {n}")
def _strength_in_poll(game: Game, name: str, election: str, strength: str) -> Fact:
    return facts.SetPollStrength(poll=_poll_named(game, election).key, voter=_name(game, name), strength=int(strength))


def _polls(game: Game) -> list[Poll]:
    """Those that have had ballots and are still in play, the ones under way first."""
    return [poll for poll in (*game.state.live_polls(), *reversed(game.state.decided_polls())) if poll.opened]


def _poll_named(game: Game, typed: str) -> Poll:
    """By the words of its title in any order, as in "Herald election", or as in "poll 3"."""
    said, polls = {*typed.casefold().split()} - {"for", "of", "the"}, _polls(game)
    for poll in polls:
        by_number = said in ({"election", str(poll.id)}, {"poll", str(poll.id)})
        if by_number or said == {*poll.title.casefold().split()} - {"for", "of", "the"}:
            return poll
    titles = listing((f"the {poll.title}" for poll in polls), "or")
    raise Mistake(
        f"No vote on {excerpt(typed)} is in play. Give a proposal's number{f', or {titles}' if polls else ''}."
    )


@FACTS("set [the] complexity of [the] {office} to {n}")
def _complexity(game: Game, office: str, complexity: str) -> Fact:
    return facts.SetOffice(office=office, complexity=int(complexity))


@FACTS("set [the] delegate of [the] {office} to {name}")
def _delegate(game: Game, office: str, name: str) -> Fact:
    return facts.SetOffice(office=office, delegate="" if name.lower() in _NOBODY else _name(game, name))


@FACTS("send [the] {office} on vacation until {time}")
def _vacation(game: Game, office: str, until: str) -> Fact:
    return facts.SetOffice(office=office, vacation_until=parse_time(until))


@FACTS("set [the] {switch} of [the] game to {value}")
def _set_for_game(game: Game, switch: str, value: str) -> Fact:
    return facts.SetSwitch(subject=None, name=_switch(game, "game", switch), value=_value(value))


@FACTS("set [the] {switch} of {proposal} to {value}")
def _set_for_proposal(game: Game, switch: str, number: str, value: str) -> Fact:
    return facts.SetSwitch(subject=int(number), name=_switch(game, "proposal", switch), value=_value(value))


@FACTS("set [the] {switch} of {name} to {value}")
def _set_for_player(game: Game, switch: str, name: str, typed: str) -> Fact:
    """A currency is set like a switch, and so is an attribute of an item."""
    value, unquoted = _value(typed), name.strip('"')
    owner = game.player(unquoted)
    if owner is None or (owner.kind in game.pack.items and not game.currency(switch)):
        try:
            item = item_named(game, unquoted, None)
            return facts.SetAttribute(item=unquoted, item_kind=item.kind, name=switch.lower(), value=value)
        except Refusal as refusal:
            if "#" in name:
                raise Mistake(refusal.reason) from None
    if not game.currency(switch):
        return facts.SetSwitch(subject=_name(game, name), name=_switch(game, "player", switch), value=value)
    if (amount := game.pack.amount_in(typed)) and amount[1] == game.pack.currency_named(switch):
        value = amount[0]
    if type(value) is not int:
        raise Mistake(f"A balance is a whole number, and {typed} is not.")
    return facts.Adjust(owner=_name(game, name), asset=switch, amount=value, exactly=True)


@FACTS("introduce {name} [as (a|an) {kind}]")
def _introduce(game: Game, name: str, kind: str | None) -> Fact:
    return facts.Introduce(name=name.strip('"'), owner_kind=kind and kind.lower())


@FACTS("add [the] alias {alias} for {name}")
def _alias(game: Game, alias: str, name: str) -> Fact:
    return facts.Introduce(name=_name(game, name), aliases=(alias.strip('"'),))


@FACTS("add [the] address {address} for {name}")
def _address(game: Game, typed: str, name: str) -> Fact:
    if not ADDRESS.fullmatch(address := typed.strip("<>").lower()):
        raise Mistake(f"{typed} is not an address. Write it bare, like name@example.org.")
    return facts.Introduce(name=_name(game, name), addresses=(address,))


@FACTS("drop [the] address {address} (for|of) {name}")
def _drop_address(game: Game, typed: str, name: str) -> Fact:
    return facts.DropAddress(name=_name(game, name), address=typed.strip("<>").lower())


@FACTS("let {agent} act for {name}")
def _permit(game: Game, agent: str, name: str) -> Fact:
    return facts.Permit(agent=_name(game, agent), principal=_name(game, name))


@FACTS("stop {agent} acting for {name}")
def _forbid(game: Game, agent: str, name: str) -> Fact:
    return facts.Permit(agent=_name(game, agent), principal=_name(game, name), granted=False)


@FACTS("record {event} for {subject}")
def _happen(game: Game, event: str, subject: str) -> Fact:
    return facts.Happen(event=event, subject=subject)


@FACTS("deem {name}: {words}")
def _deem(game: Game, name: str, words: str) -> Fact:
    actor = player_named(game, name)
    address = next(iter(actor.addresses), "")
    letter = Letter(message_id="", at=game.state.now, address=address, name=actor.name, public=True)
    return facts.Deem(actor=actor.name, actions=in_words_of(game, letter, words))


@FACTS("ratify {words}")
def _ratify(game: Game, document: str) -> Fact:
    try:
        return facts.Ratify(state=json.decode(document, type=dict[str, Any]))
    except DecodeError as error:
        raise Mistake(f"A state is ratified as JSON, in the form that `export` gives: {error}.") from None
