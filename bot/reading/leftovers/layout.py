"""Text that the layout sets aside, and that may yet be the sender's own. If it would act, it is a question."""

import re
from collections.abc import Iterator

from bot.game.actions import Lines, Other
from bot.game.moves import Option
from bot.reading.blocks import Block, Role, only_greets
from bot.reading.doubts import ask_instead
from bot.reading.leftovers.ballots import MAYBE_A_VOTE
from bot.reading.message import Message

_ITEM = re.compile(r"\n(?:\d|i |[A-Z]\w[A-Z]\b|Proposal|Title:)")  # a row, an "I" in a hurry, or a label such as "CFJ:"
_POINTING_DOWN = re.compile(r"in-?line|interleaved|interspersed|(?:vote|ballot|answer|repl|response)[\w ]{0,12} below")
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
    block, attribution = message.blocks[at], message.blocks[at - 1]
    text, reply = message.text, _own_words(message, message.blocks[:at])
    if message.pending.resent:
        return True
    if only_greets(reply):
        return text[block.start].isspace() and len(_own_words(message, message.blocks).split()) > _LONGEST_SIGN_OFF
    if not message.actions and _POINTING_DOWN.search(reply.lower()):
        return False
    # Under a header, marks may be the earlier mail's own. A client that writes "wrote:" is likelier to have made them.
    headed = "From:" in text[attribution.start : attribution.end]
    has_marks = not headed and "\n>" in text and block is _last_of(message)
    return not (has_marks or _signed_by_sender(message, block, attribution))


def _last_of(message: Message) -> Block:
    return message.blocks[-2 if message.blocks[-1].role is Role.FOOTER else -1]


def _own_words(message: Message, blocks: list[Block]) -> str:
    message.effort.spend(blocks[-1].end)
    return "".join([message.text[each.start : each.end] for each in blocks if each.role is Role.OWN])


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
