"""The one place where an action is recorded. It decides by the words that are left over.

nothing but courtesy                            record
words of no declared form before or after it    ask
a reason, an aside or a remark on a ballot      record, and keep the words as unread, unless they hold a sign
another sentence                                keep it as unread, unless it holds a sign
"""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from bot.game.actions import (
    Action,
    CallCase,
    ClaimOfError,
    Custom,
    Deactivate,
    Destroy,
    Intend,
    Judge,
    Lines,
    Object,
    Other,
    Transfer,
    Vote,
)
from bot.game.ballot_choices import Unsettled
from bot.game.decisions.conditional_votes import tests
from bot.game.moves import unplaced
from bot.reading.clause import Clause, any_tracked
from bot.reading.clauses.shown_texts import exhibit_after
from bot.reading.doubts import QUOTED_IN_REASON, ask_about, shortened, unclear_bearing, withdraw
from bot.reading.gate import idle_sentences, signs
from bot.reading.gate.antecedents import against_antecedent
from bot.reading.limits import within_limit
from bot.reading.message import Message, Passage
from bot.reading.referents import row_above
from bot.reading.sentence import Words

_SHOWN = "It may be part of the text that is brought in above it."
_INDENTED = re.compile(r"[ \t]*+\n\n++[ \t]{2}")


def enter(clause: Clause) -> None:
    """Record a clause's actions provisionally, since the next clause may refer to them. `settle` must follow."""
    message, candidate = clause.message, clause.candidate
    span = clause.start, max(clause.end, candidate.takes[1] if candidate.takes else 0)
    if candidate.replaces:
        completed = {id(old): new for old, new in zip(candidate.replaces, candidate.actions, strict=True)}
        message.actions[:] = [completed.get(id(action), action) for action in message.actions]
    else:
        candidate.actions = record(message, candidate.actions, message.lines(*span))
    if candidate.inner:
        message.doubts += candidate.inner.doubts
        message.unread += candidate.inner.unread
    if candidate.doubt:
        opening = f"I {clause.verb} " if clause.previous and clause.node.name.startswith("More") and clause.verb else ""
        start = clause.sentence.tokens.offset(clause.node.start) if opening else span[0]
        ask_about(message, candidate.doubt, (start, span[1]), clause.makes, opening)


def record(message: Message, actions: Sequence[Action], lines: Lines) -> list[Action]:
    placed = [each if each.lines[0] else replace(each, lines=lines) for each in actions]
    message.actions += placed
    for action in placed:
        if isinstance(action, Custom):
            message.foresee(action)
    within_limit(len(message.actions) + len(message.doubts))
    return placed


def settle(run: Sequence[Clause], lead: Words, tail: Words, doubt: str | None) -> str | None:
    """Keep or question the clauses that share a subject, by the words before and after them.

    Returns any doubt that also applies to the rest of the sentence.
    """
    message = run[0].message
    actions = [action for clause in run for action in clause.candidate.actions]
    remarks = [clause.words(node) for clause in run for node in clause.unread] + [tail] * (not tail.are("courteous"))
    doubt = doubt or doubt_of_lead(lead, run[0]) or _doubt_of_place(run[0])
    if lead.words[-1:] == [":"] and doubt_of_lead(lead, run[0]) and not message.arguing:
        _govern_paragraph(message, lead)
    misplaced = signs.against_quotation(run[0], tail) or against_antecedent(run[0]) or _against_restating(run)
    if not run[-1].candidate.doubt:
        message.topic.since = tail.span[1]
    reason = misplaced or doubt or doubt_of_tail(tail, run[-1]) or signs.against(run, lead, remarks)
    whole = Words(tail.sentence, lead.start, tail.end)
    if reason and any_tracked(actions):
        takes = [clause.candidate.takes[1] for clause in run if clause.candidate.takes]
        span = whole.span[0], max([whole.span[1], *takes])
        # A reading that may be the opposite of what was said is never offered.
        opposed = any(words.find("opposing") or words.find("Vote_token") for words in (lead, *remarks))
        opposed = opposed or bool(tail.before("turn").find("changing_hands"))
        withdraw(message, actions, span, reason, None if opposed or misplaced else whole.typed)
        return reason if tail.find("On_behalf") else doubt
    if (
        reason
        and not actions
        and any(clause.candidate.then for clause in run)
        and (whole.words[-1] == ":" or run[0].by)
    ):
        message.pending.doubted = reason
    if _is(run[-1], Other, Custom) and whole.find("text_above"):
        message.pending.disowned = whole.span, "It is not clear which of the words above are only a text."
    beside = actions[-1].lines if actions else None
    for words in (lead, *remarks):
        understood = not words or words.are("quiet_lead" if words is lead else "courteous")
        asked = run[-1].candidate.doubt and words is tail
        if not (understood or asked or idle_sentences.ask_if_acting(message, words, actions)):
            keep(message, words, beside, always=True)
    for clause in filter(_is_half_understood, run):
        keep(message, clause.words(clause.whole), beside, always=True)
    for free in filter(None, (clause.candidate.free for clause in run if not _is(clause, CallCase, ClaimOfError))):
        if pause := free.find("aside_in_text"):
            keep(message, free.since(pause.start), beside, always=True)
    return doubt


def _against_restating(run: Sequence[Clause]) -> str | None:
    """The same action in other words, as in "I'm sending Bo 2 coins: I transfer 2 coins to Bo", may be meant once."""
    topic, first, last = run[0].message.topic, run[0], run[-1]
    if first.candidate.inner:
        return None
    (latest, words), topic.latest = topic.latest, (last.candidate.actions, last.words(last.node).words)
    if not (latest and _is(first, Transfer, Destroy, Custom, Intend)):
        return None
    before, now, said = unplaced(latest), unplaced(first.candidate.actions), first.words(first.node).words
    is_same = before == now or (words[:1] != said[:1] and _may_be_one(before[-1], now[0]))
    is_reworded = words != said and not first.words(first.whole).find("once_more")
    return "It may only say again what is done before it." if is_same and is_reworded else None


def _may_be_one(first: Action, second: Action) -> bool:
    """Whether one of two pack actions only says more: by a further blank, or by "Ada stamps" for "stamps"."""
    if not (isinstance(first, Custom) and isinstance(second, Custom)) or first.by != second.by:
        return False
    fewer, more = sorted((first.values, second.values), key=len)
    return first.name == second.name and all(f" {more.get(key)}".endswith(f" {said}") for key, said in fewer.items())


def doubt_from_above(message: Message, start: int) -> str | None:
    """Why the words above put in doubt whatever begins at this offset."""
    end, words = message.topic.introduced
    return unclear_bearing(words) if start < end else _SHOWN if message.topic.shown else None


def _doubt_of_place(clause: Clause) -> str | None:
    """A judge's or a caller's own verdict or call is no part of a text that their essay brings in."""
    message = clause.message
    if message.answers_own_case and _is(clause, Judge):
        return None
    indented = message.text.endswith(("  ", "\t"), 0, clause.start)
    is_own = message.arguing and not indented and _is(clause, Judge, CallCase) and clause.node.name != "Lone_verdict"
    return None if is_own and not message.topic.shown else doubt_from_above(message, clause.start)


def _is_half_understood(clause: Clause) -> bool:
    """Whether the clause is recorded but must also be shown.

    That is so if it has a condition that an officer must settle, a verb that the bot does not know, or another action's
    words inside it.
    """
    actions, node = clause.candidate.actions, clause.node
    if _is(clause, Other):
        has_subject = "i" in clause.sentence.words[clause.whole.start : node.start]
        borrows_subject = not has_subject and (clause.previous or clause.whole.get("Subjectless"))
        is_unsure = (
            node.name in ("Unknown_deed", "On_a_thing", "Announcement", "Declaration")
            or borrows_subject
            or clause.condition is not None
        )
        return bool(is_unsure or clause.words(node).since(node.start + 1).find("within_a_deed"))
    return any(isinstance(test, Unsettled) for each in actions if isinstance(each, Vote) for test in tests(each.choice))


def doubt_of_lead(lead: Words, clause: Clause) -> str | None:
    if not lead or lead.are("quiet_lead") or lead.are("lead"):
        return None
    if _is(clause, Judge) and _is_a_judges_reason(lead, clause):
        return None
    # A judge reasons up to the verdict, and a voter muses up to the vote under a row.
    musing = _is(clause, Judge) or clause.node.name == "Value_first"
    # Without "I judge", the words before a verdict may only suppose it, unless they lead to it as a conclusion.
    joints = lead.search("concluding" if clause.node.name == "Stated_verdict" else "musing_ends")
    if musing and (lead.sentence.follows_short_line(lead.end) or any(each.end == lead.end for each in joints)):
        return None
    return f'It is not clear what "{shortened(lead.typed, QUOTED_IN_REASON)}" does before it.'


def _is_a_judges_reason(lead: Words, clause: Clause) -> bool:
    """It may take in the sentence's earlier clauses, and before a final "I judge" it needs no comma."""
    if lead.since(0).are("reason_given"):
        return True
    is_final = lead.sentence.words[lead.end] == "i" and lead.sentence.ways("finished", clause.whole.end)
    return bool(is_final and lead.are("bare_reason") and not lead.since(lead.end - 1).find("embedding"))


def doubt_of_tail(tail: Words, clause: Clause) -> str | None:
    """Why the words after a clause put it in doubt.

    After any brackets, they must begin in a form that the grammar lists.
    """
    candidate, sentence = clause.candidate, tail.sentence
    if not tail or (candidate.doubt and not candidate.actions) or candidate.closes or _is(clause, Other):
        return None
    remarks = _is(clause, Vote, Judge) or clause.node.name == "Resending"
    allowed = {"tail": True, "remark": remarks, "grounds": _is(clause, Judge), "until": _is(clause, Deactivate, Object)}
    rest = tail
    while rest and (closer := sentence.closer(rest.start)):
        rest = rest.since(min(closer, rest.end))
    if not rest or rest.are("courteous") or any(rest.begin(form) for form in allowed if allowed[form]):
        return None
    return f'It is not clear what "{shortened(rest.typed, QUOTED_IN_REASON)}" adds.'


def _is(clause: Clause, *kinds: type[Action]) -> bool:
    return bool(clause.candidate.actions) and isinstance(clause.candidate.actions[-1], kinds)


def leave(message: Message, words: Words, *, always: bool = False) -> None:
    """Deal with a sentence in which nothing acts: drop courtesy, ask about a sign, and keep the rest as unread."""
    if words and not words.are("small_talk") and not idle_sentences.ask_if_meant(message, words):
        _note_what_is_introduced(message, words)
        message.topic.remark = message.topic.remark or words
        keep(message, words, None, always=always)


def note_final_colon(clause: Clause, tail: Words) -> None:
    """A sentence that acts may also bring in a text that its last clause does not take, as in "..., who wrote:"."""
    candidate = clause.candidate
    announces_a_list = candidate.then and not candidate.actions
    if tail.sentence.words[tail.end - 1] != ":" or candidate.takes or announces_a_list:
        return
    if not tail.are("courteous"):
        _note_what_is_introduced(clause.message, tail)
    elif not candidate.then:
        _note_what_is_introduced(clause.message, Words(tail.sentence, clause.whole.start, tail.end))


def _note_what_is_introduced(message: Message, words: Words) -> None:
    """Words that end in a colon, point below or break off above an indented text may govern what is under them.

    A supposition governs the rest of its paragraph.
    """
    sentence = words.sentence
    end = words.span[1]
    if end < message.topic.introduced[0]:
        return
    if words.begin("supposition"):
        _govern_paragraph(message, words)
    if words.end < sentence.count:
        return
    colon = words.words[-1] == ":" or (message.view.startswith("\n\n", end) and words.find("pointing_below"))
    breaks_off = words.end - words.start > 2 and not sentence.is_mark(words.end - 1) and not row_above(message)
    reports = words.since(words.end - 1).are("reporting_verb")
    colon = colon or (words.words[-1] == "," and words.find("reporting"))
    if not (colon or (breaks_off and (reports or _INDENTED.match(message.view, end)))):
        return
    if not (words.are("leading_in") or words.find("announcing")) or words.find("governing_below"):
        message.topic.introduced = exhibit_after(message, end)[0][1], words.typed


def _govern_paragraph(message: Message, words: Words) -> None:
    gap = message.view.find("\n\n", words.span[1], message.block.end)
    message.topic.introduced = gap if gap >= 0 else message.block.end, words.typed


def keep(message: Message, words: Words, beside: Lines | None, *, always: bool) -> None:
    """Keep words as unread.

    Unless they are `always` shown, they may yet prove to be a judge's essay, a case's arguments or chat.
    """
    message.passages.append(Passage(words.span, None if always else words, beside))
