"""Slots for currencies, among them those that have a kind for each person."""

from collections.abc import Iterator

from bot.reading.sentence import Sentence
from bot.reading.slots import slot
from bot.text.parser import Fillings
from bot.text.tokens import words_of


@slot
def _currency(sentence: Sentence, at: int) -> Fillings:
    common = ((kind_meant(sentence, str(name), at), end) for name, end in sentence.fill("common_currency", at))
    return dict.fromkeys([*common, *_personal(sentence, at)])


def kind_meant(sentence: Sentence, name: str, at: int) -> str:
    """In "my own stamps" they are those of the actor's own kind, and not whichever they happen to hold."""
    context = sentence.context
    model = context.game.pack.personal_currencies.get(name)
    if model and at and sentence.words[at - 1] == "own":
        return model.of_kind(context.by or context.sender_name, name)[0]
    return name


def _personal(sentence: Sentence, at: int) -> Iterator[tuple[str, int]]:
    """As in "Ada stamps" or "stamp of my own type", by the names that the pack gives."""
    present = {*sentence.words, "'s"}
    for group, model in sentence.context.game.pack.personal_currencies.items():
        for name in model.names:
            before, _, after = name.partition("{}")
            if present.issuperset(words_of(before + after)) and (start := _past(sentence, before, at)) is not None:
                for person, place in persons(sentence, group, start, owning=after.startswith("'s")):
                    if (end := _past(sentence, after.removeprefix("'s"), place)) is not None:
                        yield model.of_kind(person, group)[0], end


def persons(sentence: Sentence, group: str, at: int, *, owning: bool = False) -> list[tuple[str, int]]:
    """Each person who is named here and has a kind in that group. The sender may hold that of a stranger."""
    context, game = sentence.context, sentence.context.game
    named = [(str(name), end) for name, end in sentence.fill("player", at) if game.named(str(name)).kind == "player"]
    held = game.pack.currencies_among(context.sender.holdings, group) if context.sender and not named else []
    shorts = (str(game.pack.currencies[key].short) for key in held)
    named += [(name, end) for name in shorts if (end := _past(sentence, name, at)) is not None]
    if not owning:
        return named
    own = [(context.by or context.sender_name, end) for end in sentence.ends("my", at) if sentence.words[at] == "my"]
    return own + [(name, end + 1) for name, end in named if sentence.words[end] == "'s"]


def _past(sentence: Sentence, phrase: str, at: int) -> int | None:
    words = list(words_of(phrase))
    return at + len(words) if sentence.words[at : at + len(words)] == words else None
