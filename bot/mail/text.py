"""Text as its writer saw it: without invisible characters, and with soft line breaks undone."""

import re
import unicodedata

_PLAIN = {
    **dict.fromkeys(["\xa0", *map(chr, range(0x2000, 0x200B)), "\u202f", "\u205f"], " "),
    **dict.fromkeys("\x85\u2028\u2029", "\n"),
}
_ODD = re.compile(
    f"[{''.join(_PLAIN)}"
    "\x00-\x08\x0b-\x1f\x7f-\x9f"  # controls, which could also drive an officer's terminal
    "\xad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffc"  # zero-width and direction marks
    "\ud800-\udfff\ufffe\uffff]"  # not characters at all
)
_IDLE_JOINERS = re.compile("(?<![^\x00-\x7f])[\u200c\u200d]+")  # they mean something only in emoji and some scripts
_ASCII_CONTROLS = dict.fromkeys([*range(0x09), *range(0x0B, 0x20), 0x7F])
_ACCENTED = re.compile(".?[^\x00-\x7f]{1,200}")  # in short runs, since ordering a pile of accents takes quadratic time
_SIGNATURE_MARK = "-- "


def visible(text: str) -> str:
    """The only line break left is \\n, so every way of counting lines agrees."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return text.translate(_ASCII_CONTROLS)
    text = _ODD.sub(lambda odd: _PLAIN.get(odd[0], ""), text)
    if "\u200c" in text or "\u200d" in text:
        text = _IDLE_JOINERS.sub("", text)
    if unicodedata.is_normalized("NFC", text):
        return text
    return _ACCENTED.sub(lambda run: unicodedata.normalize("NFC", run[0]), text)


def visible_line(text: str) -> str:
    return " ".join((text if text.isascii() and text.isprintable() else visible(text)).split())


def quoted(line: str, depth: int) -> str:
    return f"{'>' * depth} {line}" if depth and line else ">" * depth + line


def unflowed(text: str, delete_space: bool) -> str:
    """Undo format=flowed (RFC 3676), in which a line that ends in a space goes on in the next."""
    paragraphs: list[tuple[int, list[str]]] = []
    goes_on = False
    for marked in text.splitlines():
        line = marked.lstrip(">")
        depth = len(marked) - len(line)
        line = line.removeprefix(" ")
        # Mailman appends its footer without regard to a trailing space before it.
        stands_alone = line == _SIGNATURE_MARK or not line or line.startswith("_" * 20)
        if not goes_on or stands_alone or depth != paragraphs[-1][0]:
            paragraphs.append((depth, []))
        goes_on = line.endswith(" ") and not line.isspace() and not stands_alone
        paragraphs[-1][1].append(line[:-1] if goes_on and delete_space else line)
    return "".join(quoted("".join(pieces), depth) + "\n" for depth, pieces in paragraphs)
