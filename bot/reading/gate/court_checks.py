"""The checks of a whole message's calls and judgements, and the arguments that follow a call."""

from msgspec.structs import replace

from bot.game.actions import (
    Argue,
    CallCase,
    Judge,
)
from bot.game.moves import Option
from bot.reading.clauses.shown_texts import is_draft
from bot.reading.clauses.which_case import ref_of
from bot.reading.doubts import ask, withdraw
from bot.reading.gate.unread import SHORTEST_ESSAY, may_be_an_action
from bot.reading.layout.blocks import Role, unquoted
from bot.reading.message import Message
from bot.reading.sentence import Words


def _verdicts_set_aside(message: Message) -> list[Words]:
    """Verdict words at the end of an unmarked quotation.

    Judges paste mail as evidence, headers and all, and what they write below it then seems to be part of it.
    """
    unmarked = (
        each
        for each in message.blocks
        if each.role is Role.QUOTE and not unquoted(message.text[each.start : each.end])[0]
    )
    ends = (message.words(max(each.start, each.end - SHORTEST_ESSAY), each.end) for each in unmarked)
    return [words for words in ends if words.find("Verdict_token")]


def check_judgements(message: Message) -> None:
    """A verdict may be given at the start and again at the end, but two that differ are a question."""
    judgements = [each for each in message.done(Judge) if each.verdict in message.game.pack.court.verdicts]
    own = ref_of(message.judging[0]) if message.judging else ""
    for case in dict.fromkeys(each.case or own for each in judgements):
        given = [each for each in judgements if (each.case or own) == case]
        differ = len({each.verdict for each in given}) > 1
        message.drop(given if differ or is_draft(message) else given[:-1])
        if differ or is_draft(message):
            options = {each.verdict: Option(f"I judge case {case} {each.verdict}", (each,)) for each in reversed(given)}
            reason = "It gives more than one verdict." if differ else "It may be only a draft."
            ask(message, (given[0].lines[0], given[-1].lines[1]), reason, [*options.values()])


def ask_for_verdict(message: Message) -> None:
    """Ask about a judge's words that name a verdict and give none. A verdict that they deny is not offered."""
    passages = message.pending.verdicts + (_verdicts_set_aside(message) if message.answers_own_case else [])
    if not passages or is_draft(message):
        return
    named = [
        node.of("VERDICT") for words in passages if not words.find("opposing") for node in words.search("Verdict_token")
    ]
    verdicts, cases = dict.fromkeys(reversed(named)), map(ref_of, message.judging)
    options = [Option(f"I judge case {case} {v}", (Judge(case=case, verdict=v),)) for case in cases for v in verdicts]
    ask(message, message.lines(*passages[-1].span), "It may be meant as a judgement.", options, Judge)


def take_arguments(message: Message, start: int) -> None:
    """All that follows a call is its arguments, quotations too, up to the signature or an action of another kind."""
    first = message.line(start)
    others = [each.lines[0] for each in message.actions if each.lines[0] > first and not isinstance(each, CallCase)]
    ends = [
        block.start for block in message.blocks if block.role in (Role.SIGNATURE, Role.FOOTER) and block.start >= start
    ]
    end = min([len(message.text), *ends, *(message.span_of((line, line))[0] for line in others)])
    within = [passage for passage in message.passages if start <= passage.span[0] < end and passage.words is not None]
    barring = next((each for each in within if each.words and each.words.find("barring_sign")), None)
    if barring and any(call.barred is None for call in message.done(CallCase)):
        withdraw(message, message.done(CallCase), barring.span, "It may bar a player from the case.", "It bars nobody")
    if further := next((each for each in within if each.words and each.words.begin("further_statement")), None):
        ask(message, message.lines(*further.span), "It may be the statement of a further case.", (), CallCase)
    if within:
        text = message.text[start if message.done(Argue) else min(each.span[0] for each in within) : end].strip()
        start_line = message.text.rfind("\n", start, min(each.span[0] for each in within))
        heading = message.text[start:start_line].strip(" .\n") if start_line > 0 and not message.done(Argue) else ""
        prose = {id(each) for each in within if not may_be_an_action(message, each)}
        message.passages = [passage for passage in message.passages if id(passage) not in prose]
        for at, action in enumerate(message.actions):
            if isinstance(action, CallCase):
                message.actions[at] = replace(action, arguments=f"{heading}\n{text}".strip())
            elif isinstance(action, Argue):
                message.actions[at] = replace(action, text=text, lines=message.lines(start, end))
    message.drop(each for each in message.done(Argue) if not each.text)
