"""What is said of a proposal besides its text: title, adoption index, coauthors and classes."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable
from decimal import Decimal

from msgspec import Struct

from bot.reading.context import Context
from bot.reading.sentence import Sentence, Words
from bot.reading.unclear import Unclear
from bot.text.near import slips
from bot.text.parser import Node
from bot.text.titles import same_title
from bot.text.words import Span, caseless, squeeze, straighten

EMPHASISED = re.compile(r"(__|\*\*)(\w[^_*]*)\1")


class Draft(Struct):
    """A proposal, or another document, as far as its layout has been read."""

    title: str | None = None
    ai: Decimal | None = None
    coauthors: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    body: Span = (0, 0)
    end: int = 0  # of all that belongs to it
    delimited: bool = False
    headed: bool = False
    doubt: Unclear | None = None  # a doubt about the headers, raised only after the whole layout is read
    unread: list[Span] = []  # headers with words in them that were not understood

    def text(self, source: str) -> str:
        """The text as it was written, less blank lines at its ends and the margin that all its lines share."""
        start, end = self.body
        text = source[start:end]
        if start and source[start - 1] != "\n" and text.partition("\n")[0].strip():
            return text.strip()
        return (textwrap.dedent(text) if text.lstrip("\n")[:1].isspace() else text).lstrip("\n").rstrip()

    def entitle(self, words: str) -> None:
        self.title = title_in(words) or self.title

    def index(self, index: Decimal) -> None:
        if self.ai not in (None, index):
            raise Unclear("The proposal is given more than one adoption index.")
        self.ai = index


def title_in(words: str) -> str | None:
    title = squeeze(words)
    if emphasised := EMPHASISED.fullmatch(title):
        return emphasised[2]
    if len(title) > 2 and straighten(title[0] + title[-1]) in ('""', "''", "{}") and title[0] not in title[1:-1]:
        title = title[1:-1].strip()
    return title.removesuffix(",") or None


def read_particulars(sentence: Sentence, draft: Draft, nodes: Iterable[Node]) -> None:
    """Fill in the draft from whichever of these nodes say something of a proposal."""
    for node in nodes:
        match node.name:
            case "Title" | "Bare_title" | "Whole_line" | "Whole_title" if node.parts:
                draft.entitle(node.parts[-1].value)
            case "Index":
                draft.index(node.of("decimal"))
            case "Coauthors":
                names = (_coauthor(sentence, each) for each in node.all("Coauthor"))
                draft.coauthors = tuple(dict.fromkeys([*draft.coauthors, *filter(None, names)]))
            case "class":
                draft.classes += (node.value,)
            case "Kinds":
                draft.classes += _classes(sentence.context, sentence.typed(node))


def _coauthor(sentence: Sentence, node: Node) -> str | None:
    """The coauthor's name.

    A coauthor need not be a player, but a name that is nearly a player's is taken for a typing slip.
    """
    known, stranger = sentence.context.names.by_key, node.get("stranger")
    if stranger and (near := slips(stranger.value, known)):
        raise Unclear(f'Nobody on the roster is called "{stranger.value}". It may be {known[near[0]]}.')
    name: str = node.of("player", "stranger")
    return None if name == sentence.context.sender_name else name


def _classes(context: Context, words: str) -> tuple[str, ...]:
    rules = context.game.pack.proposals
    kinds = [caseless(kind) for kind in re.split(r"[,/&]|\band\b", words) if kind.strip()]
    return tuple(kind for kind in kinds if rules.free_classes or kind in rules.classes)


def read_title_line(words: Words, draft: Draft, *, labelled: bool = False) -> None:
    """As in "Title (AI=2)" or "Title [Amendment]". The title is all that comes before such particulars."""
    sentence = words.sentence
    words = words.since(max(sentence.ends("heading_marks", words.start), default=words.start))
    for end in range(words.start, words.end + 1):
        after = (
            min(
                (each for each in sentence.matches("after_title", end) if each.end == words.end),
                key=lambda each: bool(each.get("Run_in")),
                default=None,
            )
            if end == words.end or sentence.is_mark(end) or sentence.ways("index", end)
            else None
        )
        kinds = after and after.get("Kinds")
        if after and not (kinds and not _classes(sentence.context, sentence.typed(kinds))):
            # Under a "Title:" label, an index is seldom on the same line. After a heading it often is, and is shown.
            runs_in = after.get("Run_in") and not words.until(end).are("Enclosed")
            if runs_in and labelled:
                raise Unclear("It is not clear whether the adoption index is part of the title.")
            read_particulars(sentence, draft, after.parts)
            title = words.until(end if after.parts or sentence.words[end] in (":", "=") else words.end)
            start, stop = title.span
            text = sentence.tokens.text
            emphasis = len(text[:start]) - len(text[:start].rstrip("_*"))
            draft.entitle(text[start - emphasis : stop + emphasis] if title else "")
            if runs_in or after.within("Afterword", "Remark"):
                raise Remarked
            return


class Remarked(Exception):
    """A header has been read, and has further words that were not understood."""


def read_field(field: Node, words: Words, draft: Draft) -> None:
    """Read a header such as "AI: 2" into the draft. `words` are its value."""
    sentence = words.sentence
    if field.name == "Title_field":
        earlier = draft.title
        read_title_line(words, draft, labelled=True)
        if earlier and not same_title(earlier, draft.title or ""):
            raise Unclear("The proposal is given more than one title.")
    elif sentence.ways("author_field", field.start):
        named, sender = sentence.context.names.within(words.typed), sentence.context.sender_name
        if named and sender not in named:
            raise Unclear(f"It gives {named[0]} as the proposal's author, and not its sender.")
        if not words.are("the_sender"):
            raise Remarked
    elif field.name == "Coauthors_field" and words.words[-1:] == [","]:
        raise Unclear("The coauthors are not clear.")
    elif field.name == "Class_field":
        draft.classes += (classes := _classes(sentence.context, words.typed))
        if words and not classes:
            raise Remarked
    elif field.name in ("Index_field", "Coauthors_field") and not words.are("no_value"):
        found = sentence.longest("attributes", field.start)
        rest = words.since(found.end if found else words.start)
        if not found or (field.name == "Index_field" and rest and not rest.begin("after_index")):
            what = (
                "The adoption index is not a number" if field.name == "Index_field" else "The coauthors are not clear"
            )
            raise Unclear(f"{what}.")
        read_particulars(sentence, draft, found.parts)
        if not rest.are("finished") or found.within("Remark"):
            raise Remarked
