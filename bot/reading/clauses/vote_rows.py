"""Ballots with no verb: a value under a row, and lists and tables by number, title or value."""

from msgspec.structs import replace

from bot.game.actions import Vote
from bot.game.ballot_choices import Word
from bot.game.moves import Option
from bot.reading.clause import Candidate, Clause, Meant, meaning
from bot.reading.clauses.votes import ballots_below, cast, named_subjects
from bot.reading.clauses.which_proposals import Subjects, in_its_thread, listed, mismatch, the_one_at_a_time
from bot.reading.layout.blocks import RULE, only_greets
from bot.reading.referents import awaits_vote, by_title, open_proposals, quoted_proposals, row_above
from bot.reading.sentence import Words
from bot.reading.unclear import ON_WHOSE_BEHALF, Unclear
from bot.text.parser import Node
from bot.text.titles import title_words

_SHORT_REMARK = 16  # tokens


@meaning("Row", "My_vote", makes=Vote, more="More_votes")
def _row(clause: Clause) -> Meant:
    """As in "9101: FOR", "9101 (Quiet Hours) FOR" or "Quiet Hrs - FOR"."""
    node = clause.node
    plain_words = not (node.within("Listed") or node.get("loose_title") or _is_loud(clause) or clause.says(node, ":"))
    if not _is_sure(clause) or node.within("This") or plain_words:
        return None
    named = node.get("Listed")
    subjects = Subjects(listed(clause, named)) if named else named_subjects(clause) or _loosely_titled(clause)
    if subjects is None or not _cells_fit(clause, subjects.numbers):
        return None
    return _for_voters(clause, cast(clause, subjects))


def _loosely_titled(clause: Clause) -> Subjects | None:
    typed = clause.node.of("loose_title")
    proposal = None if clause.sentence.slot("id", clause.node.start) else by_title(clause.message, typed)
    return Subjects((proposal.id,)) if proposal and proposal.id is not None else None


def _is_loud(clause: Clause) -> bool:
    """Whether the value is anything but a vote word in small letters."""
    value = clause.node.get("Value")
    word = value and value.get("vote")
    return not word or clause.sentence.raw(word.start).isupper()


def _is_sure(clause: Clause) -> bool:
    """With no verb, a vote word in small letters may be plain English, as in "for what it's worth"."""
    node, sentence = clause.node, clause.sentence
    value = next(iter(node.within("Value")), None)
    word = value and value.get("vote", "quoted_vote", "Misspelt")
    if not word or (word.name == "vote" and sentence.raw(word.start).isupper()):
        return True
    is_idiom = any(end > word.end for end in sentence.ends("courtesy", word.start))  # as in "For now."
    lacks_object = sentence.words[word.end - 1] == "of" and not node.get("Subjects")  # "in favour of providing"
    if is_idiom or lacks_object or sentence.words[node.end] == "?":
        return False
    goes_on = node.start == word.start and not (sentence.begins_line(word.start) or node.get("Subjects"))
    if goes_on and word.name != "Misspelt":
        return bool(sentence.ways("after_vote_in_prose", word.end))
    return clause.followed_by("after_quiet_vote")


def _cells_fit(clause: Clause, numbers: tuple[int, ...]) -> bool:
    """Between a number and its vote may stand only what a distribution says of that proposal."""
    cells, message = clause.node.get("cells"), clause.message
    if cells is None:
        return True
    proposal = clause.game.proposal(numbers[0]) if len(numbers) == 1 else None
    typed = clause.typed(cells)
    if proposal is None:
        return False
    own = {*title_words(proposal.title), *title_words(" ".join((proposal.author or "", *proposal.coauthors)))}
    authors = [name for name in message.names.within(typed) if name in (proposal.author, *proposal.coauthors)]
    known = own | {*title_words(" ".join(authors))}
    if typed.strip(" :").isdecimal() or typed.strip(" :") == "+":  # a count of ballots, or "this and later ones"
        return False
    strange = [word for word in title_words(typed) if word not in known and not word.isdecimal()]
    numbered = any(node.of("live_id") not in numbers for node in clause.words(cells).search("proposal_number"))
    if numbered or any(
        clause.sentence.words[node.start] not in own for node in clause.words(cells).search("Vote_token")
    ):
        return False
    titled = by_title(message, typed) if strange else proposal
    if titled and titled.id != proposal.id:
        raise mismatch(numbers[0], titled)
    return titled is not None or _is_a_table(clause, cells)


def _is_a_table(clause: Clause, cells: Node) -> bool:
    """Columns that the bot does not know, such as a pender or a fee, are shown to the officer."""
    columns = sum(bool(clause.sentence.slot("column", at)) for at in range(cells.start, cells.end))
    if columns > 1:
        clause.remarks.append(cells)
    return columns > 1


@meaning("Bare_row", makes=Vote)
def _bare_row(clause: Clause) -> Meant:
    """A pasted row, whose vote may come on the next line or at the end of a remark."""
    message, named = clause.message, clause.node.get("Listed")
    assert named
    if clause.sentence.words[clause.whole.start - 1] == "and" or (
        clause.node.get("cells") and not named.get("Numbered")
    ):
        return None
    try:
        numbers = listed(clause, named)
    except Unclear:
        return None
    ended = named.get("Authored")
    if ended or not all(message.is_numbered(number) for number in numbers) or not _cells_fit(clause, numbers):
        return None

    def await_vote() -> None:
        message.topic.row, message.topic.remark, message.settled = numbers, None, len(message.actions)
        if not any(map(str.isalpha, clause.sentence.tokens.typed(named.start, clause.whole.end))):
            message.pending.rows += [(number, (clause.start, clause.end)) for number in numbers]

    return Candidate(closes=True, then=await_vote)


@meaning("Voted_below", makes=Vote)
def _voted_below(clause: Clause) -> Meant:
    """A line of the list under "FOR:"."""
    listing, named = clause.message.topic.listing, clause.node.get("Listed")
    assert listing and named
    numbers = listed(clause, named)
    if not all(clause.message.is_numbered(number) for number in numbers) or not _cells_fit(clause, numbers):
        return None
    votes = [replace(model, proposals=numbers) for model in listing.model]
    return _for_voters(clause, Candidate(actions=votes, closes=True))


@meaning("Value_heading", makes=Vote)
def _value_heading(clause: Clause) -> Meant:
    message, colon = clause.message, clause.says(clause.node, ":")
    if (not colon and awaits_vote(message)) or clause.node.within("Misspelt"):
        return None
    if clause.whole.start and clause.sentence.ends_a_ballot(clause.node.end):
        return None
    lines = message.text[clause.end : min(message.block.end, clause.end + 200)].strip().split("\n")
    below = message.scan(next((line for line in lines if not RULE.match(line)), ""))
    return ballots_below(clause) if below.are("listed_line") else None


@meaning("Value_first", makes=Vote, more="More_votes")
def _value_first(clause: Clause) -> Meant:
    """As in "FOR" under a row, or "FOR: 9101, 9102"."""
    message, node = clause.message, clause.node
    if not _is_sure(clause) or (node.within("Misspelt") and not _could_be_a_vote(clause)):
        return None
    wrapped = clause.whole.start and clause.sentence.raw(clause.whole.start - 1).isalpha() and not message.topic.row
    if wrapped and clause.sentence.raw(node.start).islower() and not clause.sentence.slot("vote", node.start - 1):
        return None  # a remark may be wrapped just before a "for"
    answers = message.neighbour(-1).rstrip().endswith("?") or clause.sentence.words[node.end] == ","
    if answers and not _is_loud(clause) and clause.words(node).are("Yes_or_no") and not _answers_the_ballot(clause):
        return _perhaps_awaited(clause)
    stands_alone = clause.says(node, ":") or clause.followed_by("after_quiet_ballot")
    if node.get("Subjects") and not _is_loud(clause) and (node.within("This") or not stands_alone):
        return None  # "For 9101" may begin any sentence
    subjects = named_subjects(clause)
    if subjects and not (_is_loud(clause) or node.within("Numbered", "Titled") or _is_among_ballots(clause)):
        if not Words(clause.sentence, 0, clause.whole.start).are("quiet_lead"):
            return None  # as in "Thanks, for everything."
        votes = tuple(cast(clause, subjects).actions)
        raise Unclear("It may be a vote.", options=[Option(f"I vote {clause.typed(node)}", votes)])
    on = row_above(message) or in_its_thread(message) if not message.votes_here() else ()
    return _for_voters(clause, cast(clause, subjects or Subjects(on))) if subjects or on else _perhaps_awaited(clause)


def _is_among_ballots(clause: Clause) -> bool:
    """Whether the words follow a vote or an announcement of votes, or come first under quoted proposals."""
    message = clause.message
    if message.pending.ballot or message.done(Vote):
        return not clause.whole.start
    return bool(quoted_proposals(message)) and only_greets(message.text[message.block.start : clause.start])


def _answers_the_ballot(clause: Clause) -> bool:
    """Whether a mail such as "Yes, hats are great" can answer nothing but the one open proposal.

    Further down the thread, or under a question, the same words may answer what somebody said.
    """
    message, numbers = clause.message, the_one_at_a_time(clause.message)
    if not numbers or message.text[: clause.start].strip():
        return False
    proposal, remark = clause.game.numbered(numbers[0]), message.words(clause.end, message.block.end)
    if message.answered is None:  # only the subject tells what it answers, so it may add nothing but courtesy
        is_direct = bool(in_its_thread(message) and remark.are("courteous"))
    else:
        is_direct = message.answered in (proposal.source.entry, proposal.announced_in)
    is_asked = "?" in proposal.text or any("?" in quotation for quotation in message.quotations())
    is_plain = len(remark.words) <= _SHORT_REMARK and not remark.find("not_plainly")
    return is_direct and is_plain and not is_asked and clause.actor not in proposal.ballots


def _perhaps_awaited(clause: Clause) -> Meant:
    """Where the whole game waits for this player's vote, a mail that opens with a vote word is worth a question."""
    message, numbers = clause.message, the_one_at_a_time(clause.message)
    if not numbers or message.text[: clause.start].strip() or clause.actor in clause.game.numbered(numbers[0]).ballots:
        return None
    votes = tuple(cast(clause, Subjects(numbers)).actions)
    options = [Option(f"It is a vote on {numbers[0]}", votes), Option("It is no vote")]
    reason = f'It may be a vote. To be sure, write "I vote {clause.typed(clause.node).lower()}".'
    raise Unclear(reason, options=options, proposals=numbers)


def _could_be_a_vote(clause: Clause) -> bool:
    """Under a question, "Yes." answers that; and a word in capitals is a vote only among others."""
    message, subjects = clause.message, clause.node.get("Subjects")
    misspelt = clause.node.within("Misspelt")[0]
    asked = message.neighbour(-1).rstrip().endswith("?")
    if subjects or asked or clause.whole.start:
        return bool(subjects and misspelt.of("not_a_vote") and clause.followed_by("after_quiet_ballot"))
    is_final = clause.followed_by("finished") and not message.words(clause.end, message.block.end).find("Vote_token")
    return bool(misspelt.of("not_a_vote") and is_final)


@meaning("Ditto", makes=Vote)
def _ditto(clause: Clause) -> Meant:
    """As in "Likewise" under a row, when the row before it got a plain vote from the sender."""
    message = clause.message
    last = next(reversed(message.actions), None)
    if not (awaits_vote(message) and isinstance(last, Vote) and isinstance(last.choice, Word)):
        return None
    if message.doubts or last.scope != "listed":
        raise Unclear("It is not clear which vote is repeated.", proposals=open_proposals(message))
    return _for_voters(clause, Candidate(actions=[Vote(choice=last.choice, proposals=row_above(message))]))


@meaning("Tally")
def _tally(_: Clause) -> Meant:
    return Candidate(talk=True, closes=True)


def _for_voters(clause: Clause, candidate: Candidate) -> Candidate:
    """After "I vote as follows" on someone's behalf, or as a change, the rows are that player's, or changes."""
    pending, earlier = clause.message.pending, clause.message.done(Vote)
    if earlier and earlier[-1].by and not (pending.voters or clause.by):
        raise Unclear(ON_WHOSE_BEHALF)
    clause.by = next(iter(pending.voters), None) or clause.by
    votes = [replace(each, change=pending.changing) for each in candidate.actions if isinstance(each, Vote)]
    return replace(candidate, actions=votes)
