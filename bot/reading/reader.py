"""Reads a letter against the game: its actions, the questions that it raises, its unread words and its classes."""

import re
from importlib import import_module
from pkgutil import iter_modules
from typing import get_args

from msgspec.structs import replace

from bot.game import actions as act
from bot.game.game import Game
from bot.game.moves import Doubt, Reading
from bot.game.responsibility import office_of
from bot.mail.letter import Letter, Nature
from bot.reading import clauses, slots
from bot.reading.gate import notices
from bot.reading.gate.logged import logged_in
from bot.reading.lexicon import lexicon_of
from bot.reading.limits import DEEPEST_QUOTE, PastLimit
from bot.reading.message import Message, Parent
from bot.reading.message_body import read_message
from bot.reading.posts import read_post
from bot.reading.subject_line import titled_by_subject
from bot.text.parser import TooTangled

_CHAT = Reading(classes=("chat",))
_TOO_DEEP = re.compile(rf"\n(?=[> ]{{{DEEPEST_QUOTE}}})(?:>[ ]?){{{DEEPEST_QUOTE + 1}}}")

# Each of these modules registers what fills some of the grammar's slots, or what some of its phrases mean.
for _package in (slots, clauses):
    for _module in iter_modules(_package.__path__, f"{_package.__name__}."):
        import_module(_module.name)


def read(letter: Letter, game: Game, parent: Parent | None = None) -> Reading:
    """Read a letter. Private mail to the bot is read too, and the rules decide whether it counts."""
    if letter.nature is not Nature.PERSONAL or (letter.forum is not None and not letter.public):
        return _CHAT
    try:
        reading = _read_text(letter, game, parent)
    except PastLimit as limit:
        reading = Reading(doubts=(Doubt(lines=(0, 0), reason=str(limit)),))
    except TooTangled as tangle:
        reading = Reading(doubts=(Doubt(lines=(0, 0), reason=f"It has a sentence that {tangle}."),))
    classes = [action.traits.message_class for action in reading.actions]
    classes += [_class_of(doubt) for doubt in reading.doubts]
    unread = (*reading.unread, *logged_in(game, reading.actions))
    return Reading(reading.actions, reading.doubts, tuple(dict.fromkeys(classes)) or _CHAT.classes, unread)


def _class_of(doubt: Doubt) -> str:
    """The class of message for a question: that of the first kind of action which its office answers for."""
    kinds = (kind for kind in get_args(act.Action) if doubt.office and kind.traits.office == doubt.office)
    return next(kinds, act.Other).traits.message_class


def _read_text(letter: Letter, game: Game, parent: Parent | None) -> Reading:
    if _TOO_DEEP.search(f"\n{letter.text}"):
        raise PastLimit(f"It has quotations more than {DEEPEST_QUOTE} deep, the limit for one message.")

    def read_as_mail(text: str, *, round_a_post: bool = False) -> Message:
        message = Message(letter, text, game, parent, read_message)
        message.round_a_post = round_a_post
        read_message(message)
        return message

    post = read_post(letter, game)
    if post is None:
        return _reading(titled_by_subject(read_as_mail(letter.text)))
    lines, start = letter.text.split("\n"), min(post.covered, default=(1, 1))[0]
    if lexicon_of(game.pack).grammar.may_match("Proposal_noun", "\n".join(lines[: start - 1])):
        whole = read_as_mail(letter.text)
        if any(each.lines[0] < start <= each.lines[1] for each in whole.done(act.Propose)):
            return _reading(whole)  # a post within a proposal is only its text
    for first, last in post.covered:
        lines[first - 1 : last] = [""] * len(lines[first - 1 : last])
    rest = read_as_mail("\n".join(lines), round_a_post=bool(post.actions))
    post = notices.checked(post, rest)
    actions = sorted([*post.actions, *rest.actions], key=lambda action: action.lines[0])
    unread = [
        replace(each, beside=post.actions[0].lines, office=office_of(game, post.actions[0]))
        if post.actions and not each.beside
        else each
        for each in rest.unread
    ]
    return Reading(
        tuple(actions),
        (*post.doubts, *rest.doubts),
        unread=tuple(sorted([*post.unread, *unread], key=lambda each: each.lines)),
    )


def _reading(message: Message) -> Reading:
    return Reading(tuple(message.actions), tuple(message.doubts), unread=tuple(message.unread))
