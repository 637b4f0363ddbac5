"""Goes through the sender's own text, block by block, and cuts it into the sentences that are to be read."""

import re

from bot.reading import notated_moves
from bot.reading.clause_finder import ClauseFinder, end_listing
from bot.reading.clauses import shown_texts
from bot.reading.clauses.which_case import names_own_case
from bot.reading.doubts import ask, withdraw
from bot.reading.gate import idle_sentences, signatures, signs, unclear_replies
from bot.reading.gate.final_checks import check_message
from bot.reading.layout.blocks import Role
from bot.reading.limits import LONGEST_SENTENCE
from bot.reading.message import Message, Passage
from bot.reading.sentence import Sentence, Words
from bot.text.delimiters import COMMENTS

_NEXT_WORD = re.compile(r"\S")
_CLOSING = (Role.SIGNATURE, Role.FOOTER)
_WRAPPED_LABEL = "It may be only the end of the sentence on the line above."


def read_message(message: Message) -> None:
    if message.judging and not message.nesting:
        quoted = (message.text[block.start : block.end] for block in message.blocks if block.role is Role.QUOTE)
        message.answers_own_case = names_own_case(message, message.letter.subject, *quoted)
        message.arguing = message.answers_own_case or names_own_case(message, message.text)
    for at, block in enumerate(message.blocks):
        start = _past_taken(message, block.start)
        if block.role is Role.OWN and start < block.end:
            message.enter(at)
            _read_block(message, start)
        elif start == block.start and not message.nesting and (block.unmarked or block.role in _CLOSING):
            signatures.check(message, at)
    check_message(message)


def _past_taken(message: Message, offset: int) -> int:
    for start, end in message.taken[-3:]:
        if start <= offset < end:
            offset = end
    return offset


def _read_block(message: Message, pos: int) -> None:
    end = message.block.end
    made = len(message.actions), len(message.doubts)
    moves = notated_moves.moves_in(message)
    while (pos := _past_taken(message, pos)) < end:
        word = _NEXT_WORD.search(message.view, pos, end)
        move = next((each for each in moves if each.span[0] >= pos), None)
        next_move = move.span[0] if move else end
        start = min(word.start() if word else end, next_move)
        _read_comments(message, pos, start)
        if start == end or _past_taken(message, start) > start:
            pos = start
        elif move and start == next_move:
            notated_moves.take(message, move, moves)
            pos = move.span[1]
        elif quotation_end := shown_texts.end_of_block_quote(message, start):
            message.passages.append(Passage((start, pos := quotation_end), message.words(start, quotation_end)))
        else:
            limit = min([next_move, *(taken for taken, _ in message.taken[-3:] if taken > start)])
            pos = _read_sentences(message, start, message.sentences.end(start, limit))
    end_listing(message)
    unclear_replies.check(message, quiet=made == (len(message.actions), len(message.doubts)))


def _read_sentences(message: Message, start: int, end: int) -> int:
    """Read up to a full stop, where each line may be a sentence of its own.

    Returns the offset at which reading stopped.
    """
    whole = message.words(start, end).sentence
    breaks = _line_breaks(whole) if "\n" in message.view[start:end].rstrip() else []
    made = len(message.actions)
    for first, last in zip([0, *breaks], [*breaks, whole.count], strict=True):
        if first and shown_texts.end_of_block_quote(message, whole.tokens.offset(first)):
            return whole.tokens.offset(first)
        sentence = Sentence(message, whole.tokens.part(first, last)) if breaks else whole
        taken, before = len(message.taken), len(message.actions)
        doubt = _WRAPPED_LABEL if first and before == made and _may_be_wrapped_label(whole, first) else None
        stop = (
            ClauseFinder(message, sentence, doubt).read()
            if sentence.count <= LONGEST_SENTENCE
            else _pass_over(message, sentence)
        )
        stopped = whole.tokens.offset(last) if last < whole.count else end
        if len(message.taken) > taken or stop < sentence.count:
            stopped = sentence.tokens.offset(stop)
        _read_comments(message, sentence.tokens.offset(0), stopped, before)
        if len(message.taken) > taken or stop < sentence.count:
            message.effort.spend(end - stopped)
            return max(stopped, start + 1)
    return end


def _pass_over(message: Message, sentence: Sentence) -> int:
    """The work on a sentence grows faster than its length, so an endless one is only searched for signs of action."""
    words = Words(sentence, 0, sentence.count)
    if words.find("may_be_acting"):
        ask(
            message, message.lines(*words.span), f"It is in a sentence of more than {LONGEST_SENTENCE} words and marks."
        )
    else:
        message.passages.append(Passage(words.span))
    return sentence.count


def _line_breaks(sentence: Sentence) -> list[int]:
    """The places where a new line begins a new sentence."""
    starts = [0]
    for at in filter(sentence.begins_line, range(1, sentence.count)):
        if _begins_item(sentence, at) or _parts_actions(sentence, starts[-1], at):
            starts.append(at)
    return starts[1:]


def _parts_actions(sentence: Sentence, start: int, at: int) -> bool:
    """Whether an action that lacks its full stop ends here, above a line with another."""
    is_open = sentence.is_mark(at - 1) and sentence.words[at - 1] != ")"
    if is_open or not sentence.raw(at)[:1].isupper() or sentence.joins(at):
        return False
    fronted = sentence.raw(at).istitle() and sentence.ways("fronted_action", at)
    acts = fronted or (sentence.follows_short_line(at) and sentence.ways("action_opener", at))
    return bool(acts and Words(sentence, max(start, at - LONGEST_SENTENCE), at).find("first_action"))


def _begins_item(sentence: Sentence, at: int) -> bool:
    """A paragraph may be wrapped anywhere, so a line break ends a sentence only after a colon or before an item."""
    if sentence.words[at - 1] == ":":
        return True
    if sentence.tokens.gap(at).endswith(("  ", "\t")) and sentence.ways("reporting_verb", at - 1):
        return True
    if sentence.words[at] == sentence.words[0] and sentence.is_mark(at) and sentence.ways("bullet", at):
        return True
    return not sentence.joins(at) and bool(sentence.ways("new_item", at)) and not _continues_a_list(sentence, at)


def _may_be_wrapped_label(sentence: Sentence, at: int) -> bool:
    """Whether "CFJ:" or the like may begin its line only because a mail program wrapped some talk about one."""
    unfinished = sentence.raw(at - 1).islower() and not sentence.follows_short_line(at)
    return unfinished and bool(sentence.ways("acting_label", at))


def _continues_a_list(sentence: Sentence, at: int) -> bool:
    """Whether a "2)" begins its line only because a sentence with "1)" in it was wrapped."""
    if sentence.words[at + 1] != ")" or not sentence.slot("list_number", at):
        return False
    before = [str(int(sentence.words[at]) - 1), ")"]
    return any(sentence.words[n : n + 2] == before and not sentence.begins_line(n) for n in range(at))


def _read_comments(message: Message, start: int, end: int, since: int | None = None) -> None:
    """[Comments] never act. One within a sentence is a remark on the actions that the sentence has recorded."""
    for comment in COMMENTS.finditer(message.view, start, end):
        if _past_taken(message, comment.start()) > comment.start():
            continue
        words = message.scan(message.text[comment.start() + 1 : comment.end() - 1][:1000])
        actions = message.actions[since:] if since is not None else message.actions[-1:]
        if words and actions and not message.arguing:
            bears = signs.against_remark(message, words, actions) if since is not None else None
            if reason := bears or (words.find("taking_back") and signs.TAKEN_BACK):
                withdraw(message, actions, comment.span(), reason, "It stands as first written")
        idle_sentences.note_disowning(message, words, comment.span())
        if words:
            message.passages.append(Passage(comment.span(), words))
