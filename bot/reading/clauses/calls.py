"""Calling a case, barring a judge from it and retracting it."""

import re

from msgspec.structs import replace

from bot.game.actions import CallCase, RetractCase
from bot.game.descriptions import Cases
from bot.game.moves import Option
from bot.reading.clause import Candidate, Clause, Meant, meaning
from bot.reading.clauses.which_case import cases_in_context, implied_case, named_cases, open_cases
from bot.reading.message import Message, Passage
from bot.reading.sentence import Words
from bot.reading.unclear import Unclear
from bot.text.delimiters import COMMENT, COMMENTS
from bot.text.parser import Node
from bot.text.words import Span, squeeze

_PARAGRAPH = re.compile(r"\s*+(?:[-=~*`]{3,}+\s*+)?((?s:.+?))(?=\n[ \t]*+(?:\n|[-=~*`]{3})|\s*\Z)")
_CLOSING_FENCE = re.compile(r"[ \t]*+\n[ \t]*+[-=~*`]{3,}+[ \t]*+(?=\n|\Z)")
_COMMENT_FIRST = re.compile(f": ?{COMMENT}")
_GOES_ON_BELOW = re.compile(r"\n++(?>(?:[ \t>].*\n++)+)[a-z]")  # past a quotation that is set out in it
_MOST_STATEMENTS = 30
_ABOVE = 900  # characters


@meaning("Call", "Case_label", makes=CallCase, fronted=("Barring",))
def _call(clause: Clause) -> Meant:
    node, message = clause.node, clause.message
    noun = node.of("case", "case_label") or (clause.verb if message.scan(clause.verb).are("case_noun") else None)
    replaces = message.done(RetractCase) and not clause.says(node, "that", "whether")
    if not (noun or replaces or clause.says(node, "judgement", "judgment", "ruling", "cfj")):
        return None
    in_an_essay = message.answers_own_case and not message.text.endswith("\n\n", 0, clause.start)
    if node.name == "Case_label" and (_cites_a_case(clause) or (in_an_essay and clause.start)):
        return None
    statements, takes = _statements(clause)
    if statements is None:
        return None
    if not _are_clear(clause, statements):
        clause.unclear_end |= not statements or any(each.endswith(":") for each in statements)
        return Candidate(doubt=Unclear("The statement of the case is not clear."), takes=takes)
    barred = {clause.person(each) for each in clause.whole.within("Barred")}
    barred |= {*(message.pending.barred or ())[:1]}
    if len(barred) > 1 or (clause.whole.within("Barred") and clause.followed_by("another_player")):
        raise Unclear("A caller bars one player.")
    defendant = node.get("Defendant")
    call = CallCase(
        statement="",
        barred=next(iter(barred), None),
        procedure=node.of("procedure") or message.lexicon.procedures.get(noun or ""),
        defendant=clause.person(defendant) if defendant else None,
    )

    def argue() -> None:
        message.pending.barred = None
        message.topic.case, message.pending.arguments = None, takes[1] if takes else clause.end
        message.passages += _comments_between(message, takes, statements) if takes else []

    calls, bare = [replace(call, statement=each) for each in statements], node.get("statement")
    if more := _going_on(clause):
        longer = replace(call, statement=squeeze(f"{statements[0]} {message.text[slice(*more)]}").rstrip(".") + ".")
        options = [Option("The statement is the first sentence", (*calls,)), Option("It is the paragraph", (longer,))]
        return Candidate(doubt=Unclear("It is not clear where the statement ends.", options=options), takes=more)
    if which := next(iter(clause.whole.within("Which_calls")), None):
        chosen = _which(clause, which, calls)
        calls = [each if each in chosen else replace(each, barred=None) for each in calls]
    return Candidate(actions=calls, takes=takes, free=clause.words(bare) if bare else None, then=argue)


def _comments_between(message: Message, span: Span, statements: list[str]) -> list[Passage]:
    comments = (found.span() for found in COMMENTS.finditer(message.view, *span))
    stated = "".join(statements)
    return [Passage(each) for each in comments if squeeze(message.text[slice(*each)]) not in stated]


def _cites_a_case(clause: Clause) -> bool:
    """In "CFJ 2:", the number may only count the message's own calls."""
    numbers = [int(word) for word in clause.words(clause.node).words[:4] if word.isdecimal()]
    labelled = numbers and clause.words(clause.node).begin("numbered_label")
    return bool(labelled) and numbers[0] != len(clause.message.done(CallCase)) + 1


def _are_clear(clause: Clause, statements: list[str]) -> bool:
    """Whether there are as many as were announced, and none seems to be cut short or to run on."""
    node, message, sentence = clause.node, clause.message, clause.sentence
    fewest = 2 if _is_plural(clause) or node.get("Statements") else 1
    if len(statements) < fewest or node.of("number") not in (None, len(statements)):
        return False
    if any(
        len(each.split()) < 2
        or each.endswith(":")
        or message.scan(each[-80:]).find("bar_in_statement")
        or message.scan(each[:40]).begin("not_a_statement")
        for each in statements
    ):
        return False
    if not node.get("Quoted") and _COMMENT_FIRST.search(message.view, clause.start, clause.end + 3):
        return False
    if bare := node.get("statement"):
        clause.unclear_end = bool(_GOES_ON_BELOW.match(message.text, sentence.span(bare)[1]))
        return not clause.unclear_end and not clause.words(bare).since(bare.start + 1).find("running_on")
    return not (sentence.words[node.end] == "," and len(statements[-1].split()) < 3)


def _going_on(clause: Clause) -> Span | None:
    """The rest of the paragraph, if it could be more of a statement that has no marks round it."""
    message, bare = clause.message, clause.node.get("statement")
    if not bare or clause.sentence.words[bare.end] not in ".!?" or bare.end + 1 < clause.sentence.count:
        return None
    start = clause.sentence.tokens.offset(clause.sentence.count)
    paragraph = message.view[start : min(message.block.end, start + _ABOVE)].partition("\n\n")[0]
    begins, end = start + len(paragraph) - len(paragraph.lstrip()), start + len(paragraph)
    following = message.words(begins, message.sentences.end(begins, end))
    if not following or (both := message.words(clause.start, end).sentence).follows_short_line(
        both.tokens.place(begins)
    ):
        return None
    if following.are("small_talk") or following.begin("after_the_statement") or following.find("of_the_case"):
        return None
    if following.find("first_person") and not clause.words(bare).find("first_person"):
        return None
    return start, message.words(begins, end).before("after_statement_below").span[1]


def _is_plural(clause: Clause) -> bool:
    return any(clause.sentence.words[each.end - 1].endswith("s") for each in clause.node.all("case"))


def _statements(clause: Clause) -> tuple[list[str] | None, Span | None]:
    """The statements, and the text beyond the clause that they take up. They are None if the clause brings in none."""
    node, message, sentence = clause.node, clause.message, clause.sentence
    plural = _is_plural(clause)
    several = (
        plural or bool(node.get("Statements")) or (not node.get("statement") and clause.says(node, "both", "each"))
    )
    if bare := node.get("statement"):
        if sentence.words[bare.start - 1] == "for" and not node.get("Defendant"):
            return None, None
        return [bare.value + "." * (sentence.words[bare.end] == "." and bare.end + 1 == sentence.count)], None
    if node.get("Statement_above"):
        above = message.words(max(message.block.start, clause.start - _ABOVE), clause.start)
        at = above.end - 1 - (above.words[-1:] == ["."])
        is_one = at >= 0 and not any(each.end == at for each in above.search("after_statements"))
        return [squeeze(above.sentence.tokens.enclosed(at) or "") if is_one else ""], None
    quoted = [squeeze(each.of("enclosed")) for each in node.all("Quoted")]
    if quoted and not (several and sentence.ways("finished", node.end)):
        return quoted, None
    announced = clause.says(node, ":", "following", "follows", "below", "statement", "statements")
    announced = announced or (sentence.words[node.end - 1] == "on" and message.sets_out_a_text(clause.end))
    below, end = _statements_below(message, clause.end, several, bare=announced and not quoted)
    if not below and not quoted and announced:
        return [squeeze(message.neighbour(1))] if not message.view[clause.end : message.block.end].strip() else [], None
    return quoted + below, (clause.end, end) if below else None


def _statements_below(message: Message, pos: int, several: bool, *, bare: bool) -> tuple[list[str], int]:
    """The statements below a call, in marks or in a list. If they may be `bare`, the first paragraph is one."""
    statements: list[str] = []
    unmarked = False
    while len(statements) < _MOST_STATEMENTS and (found := _PARAGRAPH.match(message.view, pos, message.block.end)):
        words = message.words(*found.span(1))
        mark = words.sentence.longest("statement_mark", 0)
        rest = words.since(mark.end) if mark else words
        awaited = bare and not statements and message.view[pos - 1] == ":" and not rest.begin("own_action")
        if not rest or (rest.begin("after_statements") and not (awaited and rest.words[0] == "i")):
            break
        enclosed = words.sentence.tokens.enclosed(rest.start)
        if enclosed is not None and words.sentence.slot("statement", rest.start) == []:
            if unmarked and not several:
                return [], pos
            statements.append(squeeze(enclosed))
            rest = rest.until(rest.start + 1)
        elif mark or (bare and (not statements or (several and unmarked))):
            in_prose = not statements and "\n" not in message.view[pos : found.start(1)]
            rest = _bare_statement(message, rest, one_sentence=several or in_prose)
            if rest.since(rest.start + 1).find("beyond_a_statement"):
                return [], pos
            statements.append(rest.typed)
            unmarked = not mark
        else:
            break
        pos = rest.span[1]
    fence = _CLOSING_FENCE.match(message.view, pos, message.block.end) if statements else None
    return statements, fence.end() if fence else pos


def _bare_statement(message: Message, words: Words, one_sentence: bool) -> Words:
    sentence = words.sentence
    end = next((node.start for node in words.since(words.start + 1).search("after_statement_below")), words.end)
    stop = sentence.tokens.place(message.sentences.end(words.span[0], words.span[1])) if one_sentence else words.end
    return words.until(min(end + (sentence.words[end] in ".?!" and end < words.end), stop, words.end))


@meaning("Bar", "Barred_label", makes=CallCase)
def _bar(clause: Clause) -> Meant:
    """A bar in a later sentence is still part of the call."""
    calls, [barred] = clause.message.done(CallCase), clause.node.all("Barred")
    if not calls and clause.node.name == "Barred_label":
        return None
    name = clause.person(barred)
    if clause.says(clause.node, "following"):
        return Candidate(then=lambda: setattr(clause.message.pending, "barred", (name, (clause.start, clause.end))))
    chosen = _which(clause, clause.node.get("Which_calls"), calls)
    if not chosen or any(call.barred not in (None, name) for call in chosen) or clause.followed_by("another_player"):
        raise Unclear("A caller bars one player, in the message that calls the case.")
    return Candidate(actions=[replace(call, barred=name) for call in chosen], replaces=chosen)


def _which(clause: Clause, which: Node | None, calls: list[CallCase]) -> list[CallCase]:
    if which is None:
        return [call for call in calls if call.lines == calls[-1].lines and call.barred is None] or calls[-1:]
    if clause.says(which, "first", "former"):
        return calls[:1]
    return calls[-1:] if clause.says(which, "second", "latter", "last") else calls


@meaning("Case_retraction", makes=RetractCase)
def _retraction(clause: Clause) -> Meant:
    message, case = clause.message, clause.node.get("Case")
    own = [each for each in open_cases(message) if each.caller == clause.actor]
    quoted = any(message.game.case(ref) in own for ref in cases_in_context(message))
    numbered = any(message.game.case(ref) in own for ref in named_cases(clause, case))
    means_the_quoted = quoted and clause.verb in ("retract", "withdraw") and not (case and case.parts)
    if not (numbered or (case and case.get("case")) or means_the_quoted):
        return None
    clause.remarks += clause.node.all("About_it")
    if refs := named_cases(clause, case):
        return [RetractCase(case=refs[0])]
    if message.done(CallCase) and case and clause.words(case).find("an_earlier_one"):
        raise Unclear("It is not clear which case is meant.")
    if message.done(CallCase) and not cases_in_context(message):
        return [RetractCase()]
    if case and clause.says(case, "latest", "recent", "last"):
        return [RetractCase(described=Cases(which="latest"))]
    ref = implied_case(clause, own)
    if ref is not None and case and clause.says(case, "my") and message.game.case(ref) not in own:
        raise Unclear("It is not clear which case is meant.")
    return [RetractCase(described=Cases()) if ref is None else RetractCase(case=ref)]
