"""Claims of error and their answers, and public actions that change nothing that the bot tracks."""

from msgspec.structs import replace

from bot.game.actions import Action, AnswerClaim, ClaimOfError, Destroy, Other
from bot.reading.clause import Clause, Unclear
from bot.reading.clauses.agency import read_passed_over
from bot.reading.clauses.assets import read_destruction
from bot.reading.clauses.exhibits import skip_exhibit

CLAIM = r"(?:(?:minor|small|tiny|another|also|formal|quick|and|one)\b,? ){0,2}(?:CoE|claim of error)s?"
LONE_ANSWER = r"(?:accepted|admitted|denied|rejected)(?=@end)"
NOTICE = r"notice of \w+(?=@eol|:)"

_OF_CLAIMS = r"[?)]|is|are|was|were|has|have|would|will|should|can|must|don't|do"  # talk about them
_NOT_A_THING = (
    r"(?:it|that|this|you|myself)?(?:@end)"
    r"|that|out|up|with|by|off|back|to be|no|sure|sense|corrected|I|you|we|how|what|why|my (?:mind|case)|it|this \w+"
)
_NEXT_CLAUSE = r"[,;]? (?:(?:and|but|then|so|also),? ){1,3}(?:\w+,? )?(?=I@adverbs \w)|; |\n(?=(?-i:I )|@bullet)"
_PAYING = (
    r"(?:by )?(?:paying|spending|destroying)|for(?= (?:a|the) fee of| @goods)(?:(?<=\(for)|(?![^()]*\)))"
    r"|(?:with|at)(?= (?:a|the) (?:fee|cost) of)"
)
_SET_OUT = r"(?:[\t\x20]*+\n){1,3}(?=[\t\x20]{2}|@bullet|[-=]{3})"
_SHOWS_A_TEXT = r":(?=@eol| ?[{\"])"


def read_claim(clause: Clause) -> list[Action] | None:
    a_claim = r"(?:an? |the following |this )?(?:\w+ )?(?:CoE|claim of error)|(?:an )?error"
    if clause.verb == "claim" and clause.sees(r"that [^.]{1,80}\b(?:in error|erroneous|incorrect)"):
        return _claim(clause)
    return _claim(clause) if clause.verb == "coe" or clause.take(a_claim) else None


def read_claim_label(clause: Clause) -> list[Action] | None:
    """As in "CoE: my address has changed" or "CoE denied"."""
    clause.take(CLAIM)
    if answer := clause.take(rf"[,:]? ?(?:is )?({LONE_ANSWER})"):
        return _answer(clause, answer[1])
    return None if clause.sees(_OF_CLAIMS) else _claim(clause)


def _claim(clause: Clause) -> list[Action]:
    """What is claimed is the rest of the sentence, or the next."""
    message = clause.message
    clause.take(r"[:,.!]|@dash|that")
    rest = clause.ahead()
    rest.take(r"(?=\S)")
    clause.close(max(clause.pos, message.sentence_end(rest.pos)))
    text = clause.words(rest.pos, clause.pos)
    named = message.scan(f"{message.letter.subject} {text}").find(r"(@office)(?:'s)?")
    entry = message.answered
    reported = entry and any(each.source.entry == entry for each in clause.game.state.publications.values())
    office = clause.game.pack.roles(named[1])[0] if named else None
    return [ClaimOfError(text=text, report=entry if reported else None, office=office)]


def read_claim_answer(clause: Clause) -> list[Action] | None:
    found = clause.take(r"(?:@this|the|my|your|\S+'s)(?: \w+)? (?:CoE|claim(?: of error)?)")
    return _answer(clause, clause.verb) if found else None


def read_lone_answer(clause: Clause) -> list[Action] | None:
    """As in "Denied." next to a quoted claim."""
    message, answer = clause.message, clause.take(f"({LONE_ANSWER})")
    quoted = answer and any(message.scan(text[:2000]).find("CoE|claim of error") for text in message.quotations())
    return _answer(clause, answer[1]) if answer and quoted else None


def _answer(clause: Clause, word: str) -> list[Action]:
    """Accepting a claim does nothing in itself: the revised report answers it."""
    entry, stem = clause.message.answered, word[:3].lower()
    claims = [claim for claim in clause.game.state.claims.values() if claim.status == "open"]
    if stem in ("acc", "adm") or not claims:
        return [Other(text=clause.words(clause.start, clause.pos))]
    key = next((claim.key for claim in claims if entry and claim.source.entry == entry), None)
    return [AnswerClaim(claim=key, answer="deny" if stem in ("den", "rej") else "withdraw")]


def read_notice(clause: Clause) -> list[Action] | None:
    clause.close(clause.paragraph_end())
    return [Other(text=clause.words(clause.start, clause.pos))]


def read_pledge(clause: Clause) -> list[Action] | None:
    """What is pledged is not done, whatever its verbs."""
    noun = r"(?:an?|this|the following) (?:\w+ )?(?:pledge|promise)"
    if clause.verb != "pledge" and not clause.sees(noun if clause.verb == "make" else "to|not to|the following|:"):
        return None
    clause.take_until(_NEXT_CLAUSE)
    return _other(clause)


def read_other(clause: Clause) -> list[Action] | None:
    if clause.verb in clause.message.lexicon.everyday and clause.sees(_NOT_A_THING):
        return None
    deed = clause.part(*clause.take_until(rf"{_NEXT_CLAUSE}|:|,? (?:and|then|&)|, (?:so|(?=(?:I|@verb)\b))"))
    if fees := _fees(clause, deed, deed) or _fees(clause, clause.part(*clause.lead), deed):
        return fees
    if deed.sees("@loud_verdict"):  # an opinion
        return []
    if deed.find("@goods") or (clause.verb == "destroy" and deed.sees(r"\d\w*")):
        raise Unclear("It may move or destroy assets, in a way that is not clear.")
    if deed.find(r"(?:my|a) (?:vote|ballot)s?|@loud_vote"):
        raise Unclear("It may cast or change a vote, in a way that is not clear.")
    if clause.verb == "withdraw" and deed.find("I (?:filed|submitted|called|cast|proposed)"):
        raise Unclear("It is not clear what is withdrawn.")
    return _other(clause)


def _fees(clause: Clause, words: Clause, deed: Clause) -> list[Action]:
    """The fee that these words pay for the deed. What a fee buys is no action of its own."""
    paying = words.find(_PAYING)
    fees = words.part(paying.end(), words.end).attempt(read_destruction) if paying else None
    bought = clause.words(deed.pos, paying.start() if paying and words is deed else deed.end).rstrip(".")
    return [replace(fee, purpose=f"to {clause.verb} {bought}") for fee in fees or () if isinstance(fee, Destroy)]


def _other(clause: Clause) -> list[Action]:
    """The text that such an action brings in, such as a contract's, does nothing."""
    other = Other(text=clause.words(clause.lead[1], clause.pos).rstrip(".:"))
    sentence = clause.part(clause.lead[1], clause.end)
    shown = sentence.find(_SHOWS_A_TEXT) or sentence.find(r"(?:the following|as follows)[^:]*\Z")
    if shown is None and clause.part(clause.end, clause.message.block.end).touches(_SET_OUT):
        shown = sentence.find(r"below[^:]*\Z")
    if shown is None:
        clause.take(r":[^\x00]*")
        return [other]
    passed_over = clause.part(clause.pos, max(clause.pos, shown.end()))
    clause.pos = shown.end()
    skip_exhibit(clause)
    return [other, *read_passed_over(passed_over)]
