"""Which of the words that were not understood people are shown, and beside which action."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain

from bot.game.actions import Argue, Judge, Other, Vote
from bot.game.moves import Unread
from bot.game.responsibility import office_of
from bot.reading.clause import any_tracked
from bot.reading.doubts import decisions_of
from bot.reading.layout.blocks import Role, without_marks
from bot.reading.message import Message, Passage
from bot.reading.referents import mentioned_in
from bot.reading.sentence import Words
from bot.text.words import squeeze

SHORTEST_ESSAY = 200  # characters; fewer beside a verdict are a remark
_ANSWERED = 600  # characters, at the end of a quotation


def unread_in(message: Message) -> Iterator[Unread]:
    """The unread words to show, with passages that follow one another in a paragraph joined."""
    acts = [each for each in message.actions if not isinstance(each, Argue)]
    starts = [action.lines[0] for action in acts]
    merged: list[Passage] = []
    for passage in sorted(_shown(message), key=lambda each: each.span):
        gap = message.text[merged[-1].span[1] : passage.span[0]] if merged else "."
        if gap.strip() or gap.count("\n") > 1:
            merged.append(passage)
        else:
            merged[-1] = merged[-1]._replace(span=(merged[-1].span[0], max(merged[-1].span[1], passage.span[1])))
    for span, _, beside in merged:
        lines, text = message.lines(*span), squeeze(message.text[slice(*span)]).strip(" ,;")
        if not text:
            continue
        near = [each for each in acts if each.lines == beside] or acts[max(0, bisect_right(starts, lines[0]) - 1) :][:1]
        proposals = decisions_of(message, near) or tuple(mentioned_in(message, text))
        about = Vote if proposals else Argue if message.arguing else Other
        office = office_of(message.game, near[-1]) if near else about.traits.office
        yield Unread(
            lines=lines, text=text, beside=near[-1].lines if near else None, office=office, proposals=proposals
        )


def _shown(message: Message) -> list[Passage]:
    """The passages that people are shown.

    A judge's essay mostly belongs to the judgement, and a message with no action shows only what may concern the game.
    """
    certain = [passage for passage in message.passages if passage.words is None]
    others = [passage for passage in message.passages if passage.words is not None]
    is_essay = sum(end - start for (start, end), _, _ in others) > SHORTEST_ESSAY
    if not others or (is_essay and message.done(Judge)):
        return certain + [each for each in others if may_be_an_action(message, each)]
    acted = message.round_a_post or message.doubts or any(not isinstance(action, Argue) for action in message.actions)
    if acted or message.sender is None or message.nesting or message.answers_own_case:
        return message.passages
    if not is_essay and _answers_a_matter(message):
        return message.passages
    return certain + [each for each in others if each.words and _concerns_the_game(message, each.words)]


def may_be_an_action(message: Message, passage: Passage) -> bool:
    """Whether a sentence of an essay or of a case's arguments would act, or be asked about, in a mail of its own.

    A verdict does not count, since the essay may well name one. A long sentence is not read again, to bound the work.
    """
    start, end = passage.span
    if passage.words and passage.words.find("later_action"):
        return True
    if message.nesting or end - start > SHORTEST_ESSAY:
        return False
    alone = message.read_part(message.text[start:end], message.line(start), quoted=True)
    acts = any_tracked(action for action in alone.actions if not isinstance(action, Judge | Argue))
    return acts or (bool(alone.doubts) and not (passage.words and passage.words.find("verdict_sign")))


def _answers_a_matter(message: Message) -> bool:
    """A terse reply, such as "Here you go", takes its meaning from the words that it answers."""
    quotations = (message.text[block.start : block.end] for block in message.blocks if block.role is Role.QUOTE)
    ends = (without_marks(quotation[-_ANSWERED:]) for quotation in quotations)
    return any(message.scan(text).find("matter") for text in chain([message.letter.subject[:_ANSWERED]], ends))


def _concerns_the_game(message: Message, words: Words) -> bool:
    cases = (message.game.case(node.of("case_id")) for node in words.search("any_number"))
    return bool(words.find("tracked") or mentioned_in(message, words.typed) or any(cases))
