"""Reads a letter against the game: its actions, the questions that it raises, and its classes."""

import re
from typing import cast

from bot.game import actions as act
from bot.game.moves import Doubt, Reading
from bot.game.table import Game
from bot.mail.letter import Letter, Nature
from bot.reading.forecasts import Answers, Glimpse, unknown_parent
from bot.reading.limits import DEEPEST_QUOTE, PastLimit
from bot.reading.message import Message, Parent
from bot.reading.posts import read_post
from bot.reading.sentences import read_message

_CHAT = Reading(classes=("chat",))
_CLASSES: dict[str, tuple[type[act.Action], ...]] = {
    "proposal": (act.Propose, act.RetractProposal),
    "vote": (act.Vote, act.RetractVote),
    "CFJ": (act.CallCase, act.RetractCase, act.Assign, act.Judge, act.Recuse, act.Motion),
    "report": (act.Distribute, act.Resolve, act.Remind, act.Report),
}
_CLASS_OF = {kind: name for name, kinds in _CLASSES.items() for kind in kinds}
_CLASS_OF_OFFICE: dict[str | None, str] = {"promoter": "proposal", "assessor": "vote", "clerk": "CFJ"}
# Ballots and judgements follow close on a distribution or assignment, so their forecasts are seldom worth making.
_ON_RECENT_MATTERS = re.compile(r"\b(?:judg|vot|ballot|re: .{0,30}(?:distribut|assign))", re.I)
_TOO_DEEP = re.compile(rf"\n(?=[> ]{{{DEEPEST_QUOTE}}})(?:>[ ]?){{{DEEPEST_QUOTE + 1}}}")


def read(letter: Letter, game: Game, parent: Parent | None = None) -> Reading:
    """Mail to the bot alone is read too: the rules judge whether it counts."""
    if letter.nature is not Nature.PERSONAL or (letter.forum is not None and not letter.public):
        return _CHAT
    try:
        actions, doubts = _read_text(letter, game, parent)
    except PastLimit as limit:
        actions, doubts = [], [Doubt(lines=(0, 0), reason=str(limit))]
    classes = [_CLASS_OF.get(type(action), "public action") for action in actions]
    classes += [_CLASS_OF_OFFICE.get(doubt.office, "public action") for doubt in doubts]
    return Reading(tuple(actions), tuple(doubts), tuple(dict.fromkeys(classes))) if classes else _CHAT


def forecast(letter: Letter, game: Game) -> tuple[Reading, Answers] | None:
    """None for a letter that must wait for its turn. If the reader fails on it, that is for then as well."""
    if _ON_RECENT_MATTERS.search(letter.subject):
        return None
    glimpse = Glimpse(game)
    try:
        reading = read(letter, cast(Game, glimpse), unknown_parent if letter.parent else lambda: None)
    except Exception:
        return None
    return reading, glimpse.answers


def _read_text(letter: Letter, game: Game, parent: Parent | None) -> tuple[list[act.Action], list[Doubt]]:
    if _TOO_DEEP.search(f"\n{letter.text}"):
        raise PastLimit(f"It has quotations more than {DEEPEST_QUOTE} deep, the limit for one message.")

    def read_as_mail(text: str) -> Message:
        message = Message(letter, text, game, parent, read_message)
        read_message(message)
        return message

    post = read_post(letter, game)
    if post is None:
        whole = read_as_mail(letter.text)
        return whole.actions, whole.doubts
    lines, start = letter.text.split("\n"), min(post.covered, default=(1, 1))[0]
    if any("ropos" in line for line in lines[: start - 1]):
        whole = read_as_mail(letter.text)
        if any(each.lines[0] < start <= each.lines[1] for each in whole.done(act.Propose)):
            return whole.actions, whole.doubts  # a post within a proposal is only its text
    for first, last in post.covered:
        lines[first - 1 : last] = [""] * len(lines[first - 1 : last])
    rest = read_as_mail("\n".join(lines))
    return sorted([*post.actions, *rest.actions], key=lambda action: action.lines[0]), [*post.doubts, *rest.doubts]
