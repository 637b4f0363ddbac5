"""The two cases in which a quotation counts: "TTttPF" (this time to the public forum), and copying a ballot."""

import re

from bot.reading.layout.blocks import Role, unquoted
from bot.reading.message import Message

_SIGNED = re.compile(r"^> ?(?:-{1,2}|~) ?(\w.{0,30})\s*\Z", re.M)
_DEEPEST = 3  # under a reminder from someone else, the sender's words are two levels down


def read_quoted(message: Message, author: str | None) -> Message | None:
    """Read the uppermost quoted message that does anything and that `author` may have written.

    With no author, it may be anyone's.
    """
    outer = message
    for _ in range(_DEEPEST):
        inner = message.read_part(_peeled(outer, author), message.line(0), quoted=True)
        if inner.actions or inner.doubts:
            return inner
        text = _peeled(outer, None)
        if ">" not in text:
            break
        outer = Message(message.letter, text, message.game, None, lambda _: None)
        outer.effort = message.effort
    return None


def _peeled(message: Message, author: str | None) -> str:
    """The quotations that are not someone else's, with one level of marks taken off, each on its own line."""
    message.effort.spend(len(message.text))
    lines: list[str] = []
    kept = True
    for block in message.blocks:
        if block.role is Role.ATTRIBUTION:
            kept = author is None or message.author_in(block) in (None, author)
        text = message.text[block.start : block.end]
        signer = _SIGNED.search(text) if author and block.role is Role.QUOTE else None
        kept = kept and (not signer or message.names.find(signer[1]) in (None, author))
        own_marks = min(1, unquoted(text)[0])  # a copy under a header has none, so any in it are of earlier mail
        for line in text.split("\n")[: block.last - block.first + 1]:
            depth, words = unquoted(line)
            lines.append("> " * (depth - own_marks) + words if kept and block.role is Role.QUOTE else "")
    return "\n".join(lines)
