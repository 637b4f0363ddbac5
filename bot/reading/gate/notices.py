"""The sentences by which an officer's post acts. Its layout gives the actions, and their words are checked here."""

from collections.abc import Iterator

from msgspec.structs import replace

from bot.game.actions import Lines
from bot.game.moves import Doubt, Unread
from bot.reading.doubts import QUOTED_IN_REASON, shortened
from bot.reading.message import Message
from bot.reading.posts.post_reading import Notice, PostReading
from bot.reading.sentence import Words
from bot.text.delimiters import outline
from bot.text.sentences import Sentences

_LONGEST = 2000  # characters; the rest of such a paragraph is the post's table


def checked(post: PostReading, message: Message) -> PostReading:
    """Ask about any condition or further deed in the post's notices, and keep their unknown words as unread."""
    doubts, unread = list(post.doubts), list(post.unread)
    beside = post.actions[0].lines if post.actions else None
    for notice in post.notices:
        for words, lines in _sentences(message, notice):
            if post.actions and (bearing := _bearing(words)):
                trouble = f'it is not clear how "{shortened(bearing.typed, QUOTED_IN_REASON)}" bears on it'
                return post.in_doubt(trouble, *(doubt.reason for doubt in post.doubts))
            if words.find("beyond_a_notice"):
                reason = "The notice in this post seems to do something else as well."
                doubts.append(Doubt(lines=lines, reason=reason, office=post.office))
            elif not words.are("notice_words"):
                unread.append(Unread(lines=lines, text=words.typed, beside=beside, office=post.office))
    return replace(post, doubts=tuple(doubts), unread=tuple(unread))


def _sentences(message: Message, notice: Notice) -> Iterator[tuple[Words, Lines]]:
    """Those of a notice, up to any colon after its deed, which brings in the post's table."""
    text = notice.text[:_LONGEST]
    whole = message.scan(text)
    deed = whole.find("posting")
    colon = text.find(":\n", whole.sentence.span(deed)[1] if deed else 0)
    text = text[:colon] if colon >= 0 else text
    for start, end in Sentences(text, outline(text, comments=False), message.names.goes_on).spans(0, len(text)):
        first = notice.line + text.count("\n", 0, start)
        yield message.scan(text[start:end]), (first, first + text[start:end].rstrip().count("\n"))


def _bearing(words: Words) -> Words | None:
    """The words that may put off the post's own deed, make it conditional or take it back."""
    deed, sign = words.find("posting"), words.find("taking_back")
    if deed and not ((lead := words.until(deed.start)).are("notice_words") or lead.are("before_posting")):
        return lead
    sign = sign or (words.find("against_posting") if deed else None)
    return words.since(sign.start) if sign else None
