"""An assignment that comes with its case file."""

import re
from collections.abc import Iterator

from bot.game.actions import Assign
from bot.game.state import Case
from bot.reading.names import Names
from bot.reading.posts.post_text import DECLARES, FoundPost, Mention, PostText
from bot.reading.posts.titles import OWN_VOICE, REPLY
from bot.text.formatting import one_line, unescape
from bot.text.sentences import Sentences
from bot.text.words import Span, comparable

_BANNER = re.compile(r"^[ \t]*={3,}\s+(?:[A-Za-z]+\s+){1,3}(?P<id>\d{1,9})\s+={3,}", re.M)
_RULE = re.compile(r"(?<!\S)={20,}(?!\S)")
_FIELD = re.compile(r"(?<!\S)((?:\w+['’]s )?[A-Z][a-z]+):(?=\s)")
_ROLES = {"Initiator": "Caller", "Supplicant": "Caller", "Raiser": "Caller", "Priest": "Judge"}
_ASSIGNS = re.compile(rf"{DECLARES}(?:re)?assign\b(?!\s+\w+\s+judge?ment)", re.I)
_NOTICE = re.compile(rf"{_ASSIGNS.pattern}|\bThe\s+below\s", re.I)
_ASSIGNEE = re.compile(
    r"\bassign\s+(?:(?:it|this|them|both|(?:\w+\s+){1,3}\d+)\s+to\s+(?P<after>.{1,80}?)(?=\n\s*\n|(?<=\.)\s|\Z)"
    r"|(?P<before>.{1,80}?)\s+(?:to\s+judge|as\s+(?:the\s+|its\s+)?judge)\b)",
    re.I | re.S,
)
_CASE = r"(?:[A-Za-z]+\s+){0,3}?\#?\d{1,9}\b"
_CASES = rf"{_CASE}(?:(?:,|,?\s+and)\s+(?:[A-Za-z]+\s+)?\#?\d{{1,9}}\b)*"
# Only these places are sure to number the cases in hand: a notice may speak of earlier ones too.
_NUMBERS = re.compile(
    rf"\b(?:below|following|this)(?:\s+\w+)?\s+(?:is|are)\s+(?:[A-Za-z]+\s+)?\#?(?=\d)(?P<shown>{_CASES})(?=\s*[.,:;(]|\s*$)"
    rf"|{DECLARES}number\s+(?P<given>{_CASES})",
    re.I | re.M,
)
_PAIRS = re.compile(
    rf"\b(?:re)?assign\s+(?:(?P<cases>{_CASES})(?:\s*\([^()]{{0,200}}\))?\s+to\s+"
    rf"|(?P<judge>(?:(?!assign).){{1,80}}?)\s+(?:to(?:\s+judge)?|as\s+(?:the\s+)?judge\s+(?:of|for|in|on))\s+"
    r"(?P<case>(?:[A-Za-z]+\s+)?\#?\d{1,9}\b))",
    re.I | re.S,
)
_SUBJECT = re.compile(r"(?P<cases>\b\d{1,9})\s+(?:re-?)?assigned\b(?:\s+to\s+)?", re.I)
_PARTICULARS = re.compile(
    r"^\W{0,3}(?:[\w'’.]+ ){0,3}(?:(?:Caller|Judge):|(?:Arguments?|Evidence|Exhibits?)\b(?:.{0,80}:|\W*$))", re.I | re.M
)


def read_case_files(post: PostText) -> FoundPost | None:
    banners = list(_BANNER.finditer(post.text))
    if not banners:
        return None
    notices = sorted({post.around(notice.start()) for notice in _NOTICE.finditer(post.text, 0, banners[0].start())})
    said = "\n\n".join(post.text[start:end] for start, end in notices)
    if not _ASSIGNS.search(said) or "recuse" in said:
        return None  # a judgement, a motion or a recusal may come with the file too, and those are plain sentences
    # The rules in an earlier file, which is shown as evidence, do not end the file that shows it.
    is_shown = len(banners) > 1 and not re.search(rf"\b{banners[-1]['id']}\b", said)
    end = post.end(banners[-1].end()) if is_shown else _end(post, banners[-1])
    stops = [*(banner.start() for banner in banners[1:]), end]
    files = [(int(banner["id"]), (banner.end(), stop)) for banner, stop in zip(banners, stops, strict=True)]
    # Evidence can hold the files of earlier cases, which the notice does not name.
    files = [file for n, file in enumerate(files) if n == 0 or re.search(rf"\b{file[0]}\b", said)]
    named = {_assignee(post, said, found) for found in _ASSIGNEE.finditer(said)}
    assignments = [_assignment(post, number, span, named) for number, span in files]
    if not all(assignment.judge for assignment in assignments):
        return None  # the notice is left to be read as a sentence, or asked about
    agreed = not named or named == {assignment.judge for assignment in assignments}
    return FoundPost(
        office="clerk",
        span=(notices[0][0], stops[-1]),
        actions=tuple(assignments) if agreed else (),
        notices=tuple(notices),
        mentions=tuple(_mentions(post, post.text[: banners[0].start()], said)),
        recited=((banners[0].start(), stops[-1]),),
        remarks=tuple(_remarks(post, notices, banners[0].start())),
        left_out=None if agreed else "The case file names a different judge from the sentence that assigns it.",
    )


def _remarks(post: PostText, notices: list[Span], end: int) -> Iterator[Span]:
    """The sentences between the notices and the file that number no case. The officer's own paragraphs are mail."""
    sentences = Sentences(post.text, post.text, Names(post.game).goes_on)
    for paragraph in post.paragraphs(notices[0][0], end):
        if not (paragraph.span() in notices or OWN_VOICE.match(paragraph[0])):
            for sentence in sentences.spans(*paragraph.span()):
                text = post.text[slice(*sentence)]
                if any(map(str.isalpha, text)) and not _NUMBERS.search(text):
                    yield sentence


def _mentions(post: PostText, above: str, said: str) -> Iterator[Mention]:
    numbers = {n for found in _NUMBERS.finditer(above) for n in _numbers(found["shown"] or found["given"])}
    judges: dict[int, str] = {}
    for pair in _PAIRS.finditer(said):
        judge = Names(post.game).at(said, pair.start("judge") if pair["judge"] else pair.end())
        cases = _numbers(pair["cases"] or pair["case"]) if judge or pair["cases"] else frozenset()
        numbers |= cases
        judges |= dict.fromkeys(cases, judge[0]) if judge else {}
    yield Mention("The notice", frozenset(numbers), judges)
    if not REPLY.search(post.subject) and (titled := _SUBJECT.search(post.subject)):
        cases, judge = _numbers(titled["cases"]), Names(post.game).at(post.subject, titled.end())
        whole = judge and not post.subject[judge[1] :].strip(" .")  # with more to it, it may name several
        yield Mention("The subject", cases, dict.fromkeys(cases, judge[0]) if judge and whole else {})


def _numbers(text: str) -> frozenset[int]:
    return frozenset(map(int, re.findall(r"\d+", text)))


def _end(post: PostText, banner: re.Match[str]) -> int:
    """A file ends at its last rule, unless arguments or evidence follow that. A rule of another length is quoted."""
    rules = list(_RULE.finditer(post.text, banner.end()))
    last = max((rule.end() for rule in rules if rule[0] == rules[0][0]), default=banner.end())
    rest = post.text[last:].lstrip()
    goes_on = re.match(r"(?:[\w'’]+\s+){0,3}[\w'’]+:\s", rest) or _PARTICULARS.search(rest)
    return post.end(last) if goes_on else last


def _assignee(post: PostText, said: str, found: re.Match[str]) -> str:
    """A stop may be the sentence's or, as in "K." and "Mr. Oak", the name's own."""
    group = found.lastgroup or ""
    known = Names(post.game).at(said, found.start(group))
    return known[0] if known else post.name(found[group].rstrip(".:"))


def _assignment(post: PostText, number: int, span: Span, named: set[str]) -> Assign:
    statement, particulars, *_ = [*_RULE.split(post.text[span[0] : span[1]], maxsplit=2), ""]
    pieces = _FIELD.split(particulars)
    fields: dict[str, str] = {}
    for label, value in zip(pieces[1::2], pieces[2::2], strict=True):
        fields.setdefault(_ROLES.get(label, label), post.name(re.split(r"\n\s*\n", value)[0]))
    statement, caller = one_line(unescape(statement)), fields.get("Caller")
    case = post.game.case(number) or _called(post, statement, caller)
    return Assign(
        judge=fields.get("Judge") or min(named, default=None),
        case=case.key if case else None,
        number=number,
        statement=statement or None,
        caller=caller,
    )


def _called(post: PostText, statement: str, caller: str | None) -> Case | None:
    """The case that has yet to get a number, and has this statement but for its punctuation."""
    waiting = (case for case in post.game.state.cases.values() if case.id is None and caller in (None, case.caller))
    return next((case for case in waiting if comparable(case.statement) == comparable(statement)), None)
