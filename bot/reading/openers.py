"""Forms with no "I": rows of a ballot, labels such as "CFJ:", headings and lone verdicts. Each begins a sentence."""

from collections.abc import Iterator

from bot.reading import resending
from bot.reading.clause import Reader, reach
from bot.reading.clauses import agency, calls, docket, exhibits, intents, judgements, notices, proposals, roster, rows
from bot.reading.headers import HEADING
from bot.reading.message import Message

# How each begins, its reader, and the office that answers a question about it; in the order that they are tried.
_OPENERS: tuple[tuple[str, Reader, str | None], ...] = (
    (rows.NUMBERED_ROW, rows.read_numbered_row, "assessor"),
    (rows.VALUE_FIRST, rows.read_value, "assessor"),
    (rows.BALLOT_LABEL, rows.read_ballot_label, "assessor"),
    (rows.DITTO, rows.read_ditto, "assessor"),
    (rows.MY_VOTE, rows.read_my_vote, "assessor"),
    (resending.RESENDING, resending.read_resent, None),
    (exhibits.DRAFT_LABEL, exhibits.read_draft_label, None),
    (exhibits.EVIDENCE, exhibits.read_evidence, None),
    (exhibits.ARGUMENTS, exhibits.read_arguments, None),
    (exhibits.CASE_FILE, exhibits.read_case_file, None),
    (notices.NOTICE, notices.read_notice, None),
    (notices.CLAIM, notices.read_claim_label, None),
    (notices.LONE_ANSWER, notices.read_lone_answer, None),
    (intents.BARE_ANSWER, intents.read_bare_answer, None),
    (intents.ME_TOO, intents.read_me_too, None),
    (roster.REQUEST_TO_JOIN, roster.read_request_to_join, "registrar"),
    (agency.BEGIN_TRANSACTION, agency.read_transaction, None),
    (agency.REPEAT_LABEL, agency.read_repeat_label, None),
    (agency.BEHALF_LABEL, agency.read_behalf_label, None),
    (calls.CASE_LABEL, calls.read_case_label, "clerk"),
    (calls.BARRED_LABEL, calls.read_barred_label, "clerk"),
    (docket.NUMBERING, docket.read_numbering, "clerk"),
    (HEADING, proposals.read_heading, "promoter"),
    ("@if", rows.read_conditional_value, "assessor"),
    (judgements.LONE_VERDICT, judgements.read_lone_verdict, "clerk"),
    (rows.TITLED_ROW, rows.read_titled_row, "assessor"),
    (proposals.HEADERS, proposals.read_loose_headers, "promoter"),
)
_FIRST_OPENER = "|".join(f"(?:{start})(?P<opener{at}>)" for at, (start, _, _) in enumerate(_OPENERS))

_LABELS = "|".join(
    (HEADING, calls.CASE_LABEL, f"{notices.CLAIM}:", exhibits.EVIDENCE, exhibits.ARGUMENTS, agency.BEGIN_TRANSACTION)
)
_ROWS = (
    r"\|? ?(?:(?:@proposal)s? )?@id(?:[^\n]{0,90}?(?:[:|=\t]|\s@dash|\x20\x20)|[^\n]{0,20}?@choice(?:@end)| @vote\b)"
    r"|@id @near_vote(?:@end)|(?=(?-i:[^-:–—\n]*+).)[^\n:]{1,60}?(?::|\x20@dash)\x20+@choice|@vote:"
)
_NOT_MIDWAY = "".join(
    rf"(?<!\b{word}\n)" for word in ("and", "or", "on", "to", "of", "except", "proposal", "proposals")
)
# A line break ends a sentence only before one of these, since a paragraph may be wrapped anywhere.
_NEXT_ITEM = (
    rf"\n{_NOT_MIDWAY}(?=[\t\x20]*+(?:@bullet|[-=~/_]{{3}}|t{{2,}}pf|(?:title|judge?ment|verdict|ruling):|{_LABELS}|{_ROWS}))"
    rf"|(?:(?<=:)|{exhibits.REPORTING_VERB})[\t\x20]*+\n(?=[\t\x20]{{2}})"
    r"|(?<=[:)\]])[\t\x20]*+\n(?=[\t\x20]*+(?:@id|@loud_vote|@loud_verdict|endorse))"
)


def openers_for(message: Message, start: int, end: int) -> Iterator[tuple[Reader, str | None]]:
    """The readers of the forms that the words at `start` begin like."""
    cursor = message.cursor(start, reach(message.view, start, end))
    first = cursor.sees(_FIRST_OPENER)
    if first is None or first.lastgroup is None:
        return
    at = int(first.lastgroup.removeprefix("opener"))
    yield _OPENERS[at][1:]
    yield from ((read, office) for begins, read, office in _OPENERS[at + 1 :] if cursor.sees(begins))


def item_end(message: Message, pos: int, stop: int) -> int:
    """Where the words at `pos` end: at the sentence's stop, or at a line that begins another item."""
    view = message.view
    end, line = reach(view, pos, max(pos, stop)), pos
    while (newline := view.find("\n", line, end - 1)) >= 0:  # searching with the pattern would try every character
        words_end = line + len(view[line:newline].rstrip(" \t"))
        places = (words_end, newline) if words_end < newline else (newline,)
        end = next((at for at in places if message.cursor(at, end).touches(_NEXT_ITEM)), end)
        line = newline + 1
    message.effort.spend(end - pos)
    return end
