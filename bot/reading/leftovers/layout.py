"""Text that the layout sets aside, and that may yet be the sender's own. If it would act, it is a question."""

import re
from collections.abc import Iterator

from bot.game.actions import Lines, Other
from bot.game.moves import Option
from bot.reading.blocks import Block, Role, only_greets
from bot.reading.doubts import ask_instead
from bot.reading.leftovers.ballots import MAYBE_A_VOTE
from bot.reading.message import Message, remembered

_ITEM = re.compile(r"\n(?:\d|i |[A-Z]\w[A-Z]\b|Proposal|Title:)")  # a row, an "I" in a hurry, or a label such as "CFJ:"
_POINTING_DOWN = re.compile(r"in-?line|interspersed|(?:vote|ballot|answer|repl|response)[\w ]{0,12} below")
_LONGEST_SIGN_OFF = 3  # words
_SIGNATURE_LENGTH = 200


def check_closing(message: Message, at: int) -> None:
    """Two dashes may only divide a message, and an afterthought may come below the name or the list's footer."""
    block = message.blocks[at]
    start = message.text.find("\n", block.start + 1, block.end)
    words = message.text[start : block.end] if start > 0 else ""
    if "I " in words or message.lexicon.may_shout(words) or _ITEM.search(words):
        message.enter(at)
        part = message.read_part(words, message.line(start))
        part.doubts[:] = [doubt for doubt in part.doubts if doubt.reason != MAYBE_A_VOTE]  # likelier a slogan
        _ask(message, part, (block.first, block.last), f"It stands in or below a {block.role}.")


def check_unmarked(message: Message, quotations: list[int]) -> None:
    """The message is read again, without the lines that made these blocks' unmarked text seem quoted."""
    found = [each for at in quotations for each in _in_doubt(message, at)]
    if not found:
        return
    lines = message.text.split("\n")
    for (first, last), _ in found:
        lines[first - 1 : last] = [">"] * (last - first + 1)
    again = message.read_part("\n".join(lines), 1, quoted=True)
    for _, doubted in found:
        _ask(message, again, doubted, "It has no quote marks, and may be a quotation or the sender's own words.")


def _in_doubt(message: Message, at: int) -> Iterator[tuple[Lines, Lines]]:
    """The lines that make some text seem quoted, and the lines of that text."""
    block, above = message.blocks[at], message.blocks[at - 1]
    for line in block.unmarked:
        if line > block.first or above.role is not Role.ATTRIBUTION:
            yield (line - 1, line - 1), (line, line)  # it seems to have spilt from the line above
        elif not _is_a_copy(message, at):
            yield (above.first, above.last), (line, block.last)


def _is_a_copy(message: Message, at: int) -> bool:
    """Whether the unmarked text under an attribution is plainly the earlier mail, since the reply is elsewhere."""
    text, block, attribution = message.text, message.blocks[at], message.blocks[at - 1]
    reply_start, reply = _reply(message, text)
    if message.pending.resent:
        return True
    if reply_start > block.start:
        return text[block.start].isspace() and len(reply.split(None, _LONGEST_SIGN_OFF)) > _LONGEST_SIGN_OFF
    if not message.actions and _points_down(message, reply):
        return False
    # Under a header, marks may be the earlier mail's own. A client that writes "wrote:" is likelier to have made them.
    runs_to_the_end = block is message.blocks[-1] or message.blocks[at + 1].role is Role.FOOTER
    has_marks = runs_to_the_end and "From:" not in text[attribution.start : attribution.end] and "\n>" in text
    return not (has_marks or _signed_by_sender(message, block, attribution))


@remembered
def _reply(message: Message, text: str) -> tuple[int, str]:
    """Where the words that are surely the sender's begin, past any greeting, and all of them."""
    own = [each for each in message.blocks if each.role is Role.OWN and not only_greets(text[each.start : each.end])]
    return own[0].start if own else len(text), "".join([text[each.start : each.end] for each in own])


@remembered
def _points_down(message: Message, reply: str) -> bool:
    words = reply.lower()
    return ("below" in words or "line" in words or "inters" in words) and bool(_POINTING_DOWN.search(words))


def _signed_by_sender(message: Message, block: Block, attribution: Block) -> bool:
    """Not where the sender may have written the earlier mail, or one that it quotes."""
    words, name = message.text[block.start : block.end], message.sender_name
    if f"{name}\n" not in words[-_SIGNATURE_LENGTH:] + "\n" or "From:" in words or "wrote:" in words:
        return False
    lines = words[-_SIGNATURE_LENGTH:].split("\n")
    return name in [line.lstrip("-~ ") for line in lines] and message.author_in(attribution) != name


def _ask(message: Message, part: Message, within: Lines, reason: str) -> None:
    """About whatever the part does or asks in those lines."""
    first, last = within
    actions = tuple(each for each in part.actions if first <= each.lines[0] <= last and not isinstance(each, Other))
    if actions:
        ask_instead(message, (actions[0].lines[0], actions[-1].lines[1]), reason, [Option("It counts", actions)])
    for doubt in part.doubts:
        if first <= doubt.lines[0] <= last:
            message.ask(doubt.lines, f"{reason} {doubt.reason}", doubt.office, doubt.proposals, doubt.options)
