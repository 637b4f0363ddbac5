"""Claims of error, and the answers to them."""

from bot.game.actions import Action, AnswerClaim, ClaimOfError, Other
from bot.game.elections.finding import decided_poll
from bot.reading.clause import Candidate, Clause, Meant, meaning
from bot.reading.clauses.shown_texts import passage_after
from bot.reading.poll_threads import clues
from bot.reading.unclear import Unclear
from bot.text.words import squeeze


@meaning("Claim", "Claim_label")
def _claim(clause: Clause) -> Meant:
    """What is claimed is the rest of the sentence, or the next."""
    node, message, sentence = clause.node, clause.message, clause.sentence
    if answered := node.get("Claim_answered"):
        return _answer(clause, sentence.words[answered.start])
    if not (clause.words(node).find("claim") or clause.says(node, "error", "erroneous")):
        return None
    if node.name == "Claim_label" and sentence.ways("about_claims", node.end):
        return None
    if node.name == "Claim_label" and not sentence.ways("after_claim", node.end):
        raise Unclear("It may make a claim of error, or only speak of one.")
    start = sentence.tokens.offset(max(sentence.ends("claim_begins", node.end)))
    if start >= sentence.tokens.offset(sentence.count):
        start = passage_after(message, start)[0][0]
    end = max(start, message.sentences.end(start, max(start, message.block.end)))
    text, words = squeeze(message.text[start:end]), message.words(start, end)
    clause.unclear_end = text.endswith(":")
    office = message.scan(f"{message.letter.subject} {text}").find("an_office")
    claim = ClaimOfError(text=text, report=_post_doubted(clause, end), office=office.of("office") if office else None)
    return Candidate(
        actions=[claim], takes=(clause.end, end), free=words, then=lambda: setattr(message, "arguing", True)
    )


def _post_doubted(clause: Clause, end: int) -> int | None:
    """The message of the post that the claim answers, or else that of the result of the election that it names."""
    game, posts = clause.game, list(reversed(clause.game.state.publications.values()))
    if (entry := clause.message.answered) and any(post.source.entry == entry for post in posts):
        return entry
    named = (on for clue in clues(clause.message, end)[:1] for on in clue) if game.state.decided_polls() else ()
    numbers = {poll.id for on in named if (poll := decided_poll(game, on))}
    return next((post.source.entry for post in posts if numbers.intersection(post.polls)), None)


@meaning("Claim_answer")
def _claim_answer(clause: Clause) -> Meant:
    return _answer(clause, clause.verb)


@meaning("Lone_claim_answer", tentative=True)
def _lone_answer(clause: Clause) -> Meant:
    """As in "Denied." next to a quoted claim."""
    quoted = any(clause.message.scan(text[:2000]).find("claim") for text in clause.message.quotations())
    return _answer(clause, clause.sentence.words[clause.node.start]) if quoted else None


def _answer(clause: Clause, word: str) -> list[Action]:
    """Accepting a claim does nothing in itself: the revised report answers it."""
    entry, stem = clause.message.answered, word[:3]
    claims = [claim for claim in clause.game.state.claims.values() if claim.status == "open"]
    if stem in ("acc", "adm") or not claims:
        return [Other(text=clause.typed(clause.whole))]
    key = next((claim.key for claim in claims if entry and claim.source.entry == entry), None)
    return [AnswerClaim(claim=key, answer="deny" if stem in ("den", "rej") else "withdraw")]
