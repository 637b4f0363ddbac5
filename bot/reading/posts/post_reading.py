"""What a post comes to for the reader of its message: actions, doubts, and the lines that need no more reading."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from bot.game.actions import Action, Lines, Resolve
from bot.game.moves import Doubt, Option, Unread
from bot.reading.posts.contradictions import disputes, parted
from bot.reading.posts.own_words import own_words
from bot.reading.posts.post_text import FoundPost, PostText
from bot.text.formatting import how_many
from bot.text.words import Span, squeeze

_UNFINISHED = r"(?:draft|proto|unofficial|provisional|preliminary)\b"
_TENTATIVE = re.compile(
    rf"^(?>(?:\[[^\[\]\n]*+\]|[^\w\n]|(?:BUS|OFF|Fwd?):){{0,12}}){_UNFINISHED}"
    rf"|\bthis\s+is\s+(?:only\s+|just\s+)?an?\s+{_UNFINISHED}|[(\[]{_UNFINISHED}",
    re.I | re.M,
)
_RECAP = re.compile(
    r"\b(?:for\s+reference|recap|history|(?:already|was|were)\s+resolved|last\s+(?:week|month))\b", re.I
)
_MOST_FLAWS = 3  # that are asked about; a table that is beyond the reader would otherwise be a question for each row
_AS_READ = Option("Go by the rows that were read")  # a question with no likely answer would hold up the results
_OPENING = 200  # characters of a post, in which it may say that it only shows old results again
_EXHIBIT = re.compile(
    r"\bI\s+(?:submit|propose|create|CFJ|call|intend|pledge)\b"
    r"|^(?:\w+'s\s)?(?:Title|Proposal|CFJ|Evidence|Arguments?):",
    re.I | re.M,
)


class Notice(NamedTuple):
    """A paragraph by which the officer acts."""

    line: int
    text: str


class PostReading(Struct, frozen=True, kw_only=True):
    office: str
    lines: Lines
    covered: tuple[Lines, ...]  # these lines are accounted for; the rest is ordinary mail
    title: str  # the office's
    notices: tuple[Notice, ...] = ()
    actions: tuple[Action, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    unread: tuple[Unread, ...] = ()

    def in_doubt(self, trouble: str, *more: str) -> "PostReading":
        """The whole post as one question."""
        reason = " ".join([f"This looks like a post by the {self.title}, but {trouble}.", *more])
        options = (Option("Count it as published", self.actions), Option("It does nothing"))
        doubt = Doubt(lines=self.lines, reason=reason, options=options, office=self.office)
        return replace(self, actions=(), doubts=(doubt,), unread=())


def reading_of(post: PostText, found: FoundPost) -> PostReading:
    lines, own = post.range(found.span), own_words(post, found)
    covered, title = tuple(_covered(post, found, own.mail)), post.game.pack.office_title(found.office)
    reading = PostReading(office=found.office, title=title, lines=lines, covered=covered)
    if _is_recap(post, found):
        return reading
    where = post.range(found.notices[0]) if found.notices else lines
    actions = tuple(replace(action, lines=where) for action in found.actions)
    held, disagreements = disputes(post, found)
    if actions and (trouble := _uncertainty(post, found)):
        return replace(reading, actions=actions).in_doubt(trouble, *disagreements)
    doubts = tuple(_leftovers(post, found))
    if disagreements:
        actions, waiting = parted(actions, held)
        doubts = (_dispute(found, lines[1], waiting, disagreements), *doubts)
    unread = (
        Unread(lines=post.range(span), text=squeeze(post.text[slice(*span)]), beside=where, office=found.office)
        for span in own.unread
    )
    notices = (Notice(post.line(start), post.text[start:end]) for start, end in found.notices)
    return replace(reading, notices=tuple(notices), actions=actions, doubts=doubts, unread=tuple(unread))


def _dispute(found: FoundPost, line: int, waiting: tuple[Action, ...], disagreements: list[str]) -> Doubt:
    reason = " ".join(["This post disagrees with itself.", *disagreements])
    options = (Option("Go by what the post has", waiting), Option("Leave that part out")) if waiting else ()
    return Doubt(lines=(line, line), reason=reason, options=options, office=found.office)


def _is_recap(post: PostText, found: FoundPost) -> bool:
    """Old results that are shown again, with no word of resolving, publish nothing."""
    numbers = [result.id for action in found.actions if isinstance(action, Resolve) for result in action.results]
    opening = f"{post.subject}\n{post.text[: found.span[0] + _OPENING]}"
    if not numbers or found.notices or not _RECAP.search(opening):
        return False
    return not any((proposal := post.game.proposal(number)) and not proposal.resolved for number in numbers)


def _uncertainty(post: PostText, found: FoundPost) -> str | None:
    before, first = post.text[: found.span[0]], post.text[slice(*post.around(found.span[0]))]
    if _TENTATIVE.search(f"{post.subject}\n{before}\n{first}"):
        return "it is called a draft"
    if not found.announced:
        return "nothing in it says so"
    if _EXHIBIT.search(before.rpartition("}")[2]):
        return "it may be part of the text above it"
    return None


def _leftovers(post: PostText, found: FoundPost) -> Iterator[Doubt]:
    if found.left_out:
        last = post.range(found.span)[1]
        yield Doubt(lines=(last, last), reason=found.left_out, office=found.office)
    flaws = sorted(found.flaws, key=lambda flaw: (not flaw.missing, flaw.line))
    for n, flaw in enumerate(flaws[:_MOST_FLAWS], 1):
        more = f" The report has {how_many(len(flaws) - n, 'more fault')}." * (n == _MOST_FLAWS < len(flaws))
        yield Doubt(lines=(flaw.line, flaw.line), reason=flaw.text + more, options=(_AS_READ,), office=found.office)


def _covered(post: PostText, found: FoundPost, mail: list[Span]) -> Iterator[Lines]:
    """All of the post, except the officer's own paragraphs within it."""
    first, last = post.range(found.span)
    for start, end in map(post.range, mail):
        if start > first:
            yield first, start - 1
        first = end + 1
    if first <= last:
        yield first, last
