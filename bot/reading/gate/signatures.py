"""Text that the layout sets aside, and that may yet be the sender's own. If it would act, it is a question."""

from msgspec.structs import replace

from bot.game.actions import Lines, Other
from bot.game.moves import Option
from bot.reading.doubts import ask, withdraw
from bot.reading.gate.idle_sentences import MAYBE_A_VOTE
from bot.reading.gate.signs import TAKEN_BACK
from bot.reading.layout.blocks import Role
from bot.reading.message import Message

_AFTERTHOUGHT = 300  # characters
_UNMARKED = "It has no quote marks, and may be a quotation or the sender's own words."


def check(message: Message, at: int) -> None:
    if message.blocks[at].unmarked:
        _check_unmarked(message, at)
    else:
        _check_closing(message, at)


def _check_closing(message: Message, at: int) -> None:
    """Two dashes may only divide a message, and an afterthought may come below the name or the list's footer."""
    block = message.blocks[at]
    start = message.text.find("\n", block.start + 1, block.end)
    words = message.text[start : block.end] if start > 0 else ""
    signature, _, below = message.text[block.start : block.end].strip().partition("\n\n")
    if below and message.scan(below[:_AFTERTHOUGHT]).find("taking_back"):
        withdraw(message, message.actions[-1:], (block.start, block.end), TAKEN_BACK, "It stands as first written")
    has_more = below and block.role is Role.SIGNATURE
    if has_more or (words.strip() not in ("", message.sender_name) and message.scan(words).find("may_act")):
        message.enter(at)
        part = message.read_part(words, message.line(start))
        last = block.first + signature.count("\n")  # up to there, a vote word is more likely a slogan
        part.doubts[:] = [doubt for doubt in part.doubts if doubt.lines[0] > last or doubt.reason != MAYBE_A_VOTE]
        _ask(message, part, (block.first, block.last), f"It stands in or below a {block.role}.")


def _check_unmarked(message: Message, at: int) -> None:
    """Ask about any action in text that only seems to be quoted, by reading it again without its attribution."""
    if message.pending.resent:
        return
    block, above = message.blocks[at], message.blocks[at - 1]
    if "again" not in message.memory:
        lines = message.text.split("\n")
        for index, each in enumerate(message.blocks):
            for line in each.unmarked:
                before = message.blocks[index - 1]
                first = before.first if line == each.first and before.role is Role.ATTRIBUTION else line - 1
                lines[first - 1 : line - 1] = [">"] * (line - first)
        message.memory["again"] = message.read_part("\n".join(lines), 1, quoted=True)
    for line in block.unmarked:
        introduced = line == block.first and above.role is Role.ATTRIBUTION
        _ask(message, message.memory["again"], (line, block.last if introduced else line), _UNMARKED)


def _ask(message: Message, part: Message, within: Lines, reason: str) -> None:
    """Ask about whatever the part does or asks in those lines."""
    first, last = within
    actions = tuple(each for each in part.actions if first <= each.lines[0] <= last and not isinstance(each, Other))
    if actions:
        ask(message, (actions[0].lines[0], actions[-1].lines[1]), reason, [Option("It counts", actions)])
    for doubt in part.doubts:
        if first <= doubt.lines[0] <= last:
            message.doubts.append(replace(doubt, reason=f"{reason} {doubt.reason}"))
