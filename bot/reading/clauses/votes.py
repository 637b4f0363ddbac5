"""Ballots in sentences, as in "I vote FOR 9101 and AGAINST the rest"."""

from msgspec.structs import replace

from bot.game.actions import Action, Choice, Endorse, Vote, Word
from bot.game.moves import Option
from bot.reading.clause import Clause, Unclear, nearest
from bot.reading.clauses.agency import read_enclosed_actions
from bot.reading.clauses.choices import Stated, misspelt, read_endorsed, read_plain, read_stated, with_condition
from bot.reading.clauses.subjects import Subjects, read_listed, read_subjects, this_proposal
from bot.reading.doubts import attempt_further
from bot.reading.referents import is_numbered, open_proposals, row_above, rows_in
from bot.reading.resending import read_quoted

ON = r"on|upon|for|in|regarding|re:?|as (?:for|to)|with (?:respect|regard) to"
THE_VOTES = (
    r"(?:(?:any and all|all|any|both|each)(?: of)? )?(?:(?:@my|the|this|that|these|those|\S+'s) )?"
    r"(?:(?!(?:on|and|then|but|to)\b)\w+ ){0,2}?(?:votes?|ballots?)(?:\(s\))?"
    r"(?: (?:that )?I (?:may |might )?(?:have )?(?:cast|made))?"
)

_A_VOTE = (
    r"(?:(?:an?|my|eir|the following|this|these|the|@number)(?: (?!same)\w+)? (?:vote|ballot)s?|votes|ballots)(?: of)?"
)
_AS_FOLLOWS = (
    rf"(?:(?:{ON}) (?:\w+'?s? ){{1,6}}?)?"
    r"(?:as follows|as below|thus(?:ly)?|like (?:so|this)|the following(?: way)?|in the following \w+|below|inline"
    r"|(?:as |according to |per )?(?:(?:shown|marked|indicated|listed|noted|set out|given)\b|in)? ?"
    r"(?:(?:in )?th(?:e|is)(?: \w+)? (?:table|list)(?: below)?|below|inline|(?<=ed|wn)))"
)
_COLON = r"(?:on (?:the|these|this)(?: [\w']+){1,4} ?)?:"
_THE_SAME = (
    r"(?:exactly )?(?:the same(?: (?:way|votes?|ballots?))?|identically|likewise|(?=as (?:\S+ ){1,2}(?:does|did"
    r"|votes)))"
)
_SEPARATOR = r"(?:[:=,]|[-=]+>|→|@dash)"
_A_LIST = r"(?:(?:each of |all of )?(?:the following|these)(?: \w+){0,2} ?)?:"
_NEXT_ROW = r"@eol ?(?:@bullet )?(?:@proposal )?@id(?:(?!\b(?:and|but|I)\b)[^\n,;]){0,80}?(?:@loud_vote|endorse)"
_UNKNOWN_SUBJECT = (
    r"(?:on |for )?(?:(?:@proposal)s? )?(?:@id|@enclosed)"
    r"|on (?!(?:the )?(?:grounds|principle|balance|(?:\S+ ){0,2}behalf))"
)
_MULTIPLIED = r"(@number) times|[x×] ?(\d{1,9})"
_TO_THE_LIMIT = r",? ?(?:as many times as (?:I can|possible|I am (?:able|allowed))|(?:up )?to my (?:voting )?limit)"
_BONUS = (
    r"[,.]? ?\(?(?:(?:and|then) )?(?:I )?(?:add(?:ing)?|us(?:e|ing)|spend(?:ing)?|cast(?:ing)?|with|plus|\+)"
    r" ?(?:(?:an?|one|my) )?bonus(?: vote)?(?: to it)?\)?"
)
_NEXT_ITEM = (
    r"[,;]? ?(?:(?:and|but|then|also)\b,? ?){0,2}(?P<which>on which |where |which (?:(?:is|are|gets?) )?)?"
    r"(?:(?:I )?@adverbs ?vote\b|I(?= endorse)|I(?:'m| am)(?= @loud_vote)|(?:(?:a|one) (?:vote"
    r"|ballot)(?: of)?|one of)\b)?"
)
_EXCEPTING = r"(?:except|but|other than|apart from|save)\b\s*[^\n]*\s*\Z"
_INTERPOSED = (
    r",? ?(?:which|because|since|as|though|being|for|who)\b(?:(?!\b(?:@if|@loud_vote)\b)[^.;]){1,150}?"
    r"(?=[,;] (?:and |but )?@loud_vote (?:on |for )?(?:(?:@proposal)s? )?(?:@id|the rest))"
)
_ENDORSED_ON = r"(?=(?!@vote|I\b|@endorse)(?:\S+ ){1,3}?on (?:@id|@proposal|the rest|every|all))"
_OPINION = (
    r"(?:this|that|the|these|your|(?:\S+ )?\S+'s)(?: \w+)?"
    r" (?:sentiment|idea|view|message|approach|plan|suggestion|remark|comment|point|word|argument)s?"
)


def read_vote(clause: Clause) -> list[Action] | None:
    voting = clause.verb.endswith("vote")
    if not voting and not clause.sees(f"{_THE_SAME}|{THE_VOTES}"):
        return None
    if clause.take("neither @vote nor @vote[^,;.]*"):
        return []
    if clause.take(_THE_SAME) or clause.verb == "copy":
        return _same_votes(clause)
    counted = clause.sees("(@number) (?:votes|ballots)") if clause.game.pack.voting.second_ballot == "adds" else None
    noun = clause.take(_A_VOTE)
    if noun and "conditional" in noun[0].lower() and clause.take(r":?(?= ?\{)"):
        clause.message.topic.proposals = (subjects_in_lead(clause) or Subjects(this_proposal(clause))).numbers
        return read_enclosed_actions(clause, opening="I vote ")
    if noun and noun[0].endswith("s") and clause.sees(r"\."):
        return announce_ballots(clause)
    votes = read_ballots(clause, change=clause.verb in ("revote", "re-vote", "recast"))
    if counted and len(votes) > 1:
        raise Unclear("It is not clear how many ballots each vote has.")
    return [
        replace(each, times=clause.value(counted[1])) if counted and isinstance(each, Vote) else each for each in votes
    ]


def read_ballots(clause: Clause, *, change: bool = False, given: Subjects | None = None) -> list[Action]:
    """All that follows "I vote". The ballots may be on the lines below."""
    if clause.take(r"conditionally(?: as follows)?:(?= ?\{)"):
        return read_enclosed_actions(clause, opening="I vote ")
    follows, colon = clause.take(_AS_FOLLOWS), clause.take(_COLON)
    if colon and clause.ahead().sees(r"\{"):
        return read_enclosed_actions(clause)
    if (follows or colon) and not clause.touches(r"[\t\x20]*+(?:@choice|@id)"):
        return announce_ballots(clause, change)
    subjects = given or subjects_in_lead(clause)
    votes = clause.attempt(lambda it: read_item(it, subjects))
    if votes is None:
        named = (int(found[1]) for found in clause.find_all(r"P?(\d{1,7})"))
        raise misspelt(clause, [number for number in named if is_numbered(clause.message, number)])
    return [replace(vote, change=True) if change else vote for vote in votes + further_items(clause)]


def announce_ballots(clause: Clause, change: bool = False) -> list[Action]:
    """The ballots are on the lines below."""
    pending = clause.message.pending
    pending.ballot, pending.voters, pending.changing = (clause.start, clause.pos), [clause.by], change
    return []


def subjects_in_lead(clause: Clause) -> Subjects | None:
    """As in "On 9101, I vote FOR"."""
    if not clause.has_lead:
        return None
    start, end = clause.lead
    lead = clause.part(start, clause.condition[0] if clause.condition and clause.condition[0] > start else end)
    for opening in lead.find_all(rf"(?:{ON})|[,;:\n]")[:8]:
        words = lead.part(opening.end(), lead.end)
        found = None if words.sees("it|@this|them") else _ending_in_subjects(words)
        if found:
            return found
    return _ending_in_subjects(lead) if not lead.sees("it|@this|them") else None


def _ending_in_subjects(words: Clause) -> Subjects | None:
    topic, before = words.message.topic, words.message.topic.proposals
    subjects = read_subjects(words)
    if subjects and words.sees(rf"{_SEPARATOR}? ?\Z"):
        return subjects
    topic.proposals = before
    return None


def further_items(clause: Clause) -> list[Vote]:
    votes: list[Vote] = []
    while clause.rest.strip(" .\n") and (more := attempt_further(clause, _next_item)):
        votes += more
    return votes


def _next_item(clause: Clause) -> list[Vote] | None:
    topic = clause.message.topic
    excepted = Subjects(topic.excepted or topic.proposals)
    before = clause.message.scan(clause.behind(60))
    excepting = before.has("except", "but", "other", "apart", "save") and before.find(_EXCEPTING)
    if excepting and clause.take(r"[(:]|@dash|,(?= ?@loud_vote(?:@end))"):
        return read_item(clause, excepted)
    if clause.touches("@eol") and not clause.sees("and|but"):
        return None
    clause.take(_INTERPOSED)
    joint = clause.take(_NEXT_ITEM)
    if not joint or not (joint[0].strip() or excepting):
        return None
    if joint["which"]:
        return read_item(clause, excepted)
    if clause.verb == "endorse" and (endorsed := clause.attempt(read_endorsed, after=_ENDORSED_ON)):
        return _after_choice(clause, Stated(endorsed), None, implied=False)  # "... and Birch on 9102"
    return read_item(clause, None, implied=False)


def read_item(clause: Clause, given: Subjects | None, *, implied: bool = True) -> list[Vote] | None:
    """One choice and the proposals that it is for, in either order. With `implied`, the context may supply them."""
    stated = clause.attempt(read_stated if implied else read_plain)
    return _after_choice(clause, stated, given, implied) if stated else _subjects_first(clause)


def _after_choice(clause: Clause, stated: Stated, given: Subjects | None, implied: bool) -> list[Vote] | None:
    if second := clause.attempt(second_value):
        votes = clause.attempt(lambda it: _after_choice(it, second, given, implied))
        return votes and [replace(votes[0], choice=stated.choice, times=stated.times), *votes]
    subjects = clause.attempt(_subjects_after)
    if subjects:
        other = None if stated.loud else clause.attempt(_choice_after, after=f"{_SEPARATOR}?")  # "for 9101, AGAINST"
        return cast(clause, other or stated, subjects)
    if not implied or not stated.is_sure(clause):
        return None
    if not clause.touches("@eol") and clause.sees(_UNKNOWN_SUBJECT):
        raise Unclear("It is not clear which proposal is meant.", proposals=open_proposals(clause.message))
    if given and (several := clause.attempt(lambda it: _respectively(it, stated, given))):
        return several
    return cast(clause, stated, given or Subjects(this_proposal(clause)))


def _respectively(clause: Clause, first: Stated, subjects: Subjects) -> list[Vote] | None:
    """As in "On 9101 and 9102 I vote FOR and AGAINST respectively"."""
    values = [first, *(clause.attempt(lambda it: it.series(read_plain), after="@and") or ())]
    if len(values) != len(subjects.numbers) or not clause.take(",? ?(?:respectively|in that order)"):
        return None
    pairs = zip(values, subjects.numbers, strict=True)
    return [vote for value, number in pairs for vote in cast(clause, value, Subjects((number,)))]


def second_value(clause: Clause) -> Stated | None:
    """The other part of a split ballot, in a game whose ballots add up."""
    stated = clause.attempt(read_plain, after="@and") if clause.game.pack.voting.second_ballot == "adds" else None
    return stated if stated and stated.loud else None


def _choice_after(clause: Clause) -> Stated | None:
    stated = read_plain(clause)
    return stated if stated and stated.loud and clause.sees("@end") else None


def _subjects_after(clause: Clause) -> Subjects | None:
    if clause.ahead().touches("@eol ?@bullet") and not row_above(clause.message):
        return _subjects_below(clause)
    if clause.touches(_NEXT_ROW if clause.verb else "@eol"):  # with no verb, a ballot keeps to its line
        return None
    clause.skip_aside()
    clause.take(rf"(?:{ON})|@dash(?= ?@id)")
    return _subjects_below(clause) if clause.take(_A_LIST) and clause.touches("@eol") else read_subjects(clause)


def _subjects_below(clause: Clause) -> Subjects | None:
    """A list, with a proposal or several on each line."""
    numbers: list[int] = []
    for line in clause.following_lines():
        named = read_listed(line)
        if not named or line.find("@loud_vote|endorse"):
            break
        numbers += named
        clause.pos = clause.end = line.end
    return Subjects(tuple(numbers)) if numbers else None


def _subjects_first(clause: Clause) -> list[Vote] | None:
    subjects = clause.attempt(read_subjects, after=f"(?:{ON})?")
    stated = (
        clause.attempt(read_stated, after=rf"(?:{_SEPARATOR}|as follows:|with)? ?(?:I vote)?") if subjects else None
    )
    return cast(clause, stated, subjects) if subjects and stated and stated.is_sure(clause) else None


def cast(clause: Clause, stated: Stated, subjects: Subjects) -> list[Vote]:
    """The ballots, with any multiplier, condition or bonus that comes next."""
    topic = clause.message.topic
    if subjects.scope == "listed":
        topic.proposals = subjects.numbers
    vote = Vote(choice=stated.choice, proposals=subjects.numbers, scope=subjects.scope, times=stated.times)
    if clause.condition or clause.ahead().rest.strip(" \n"):
        vote = _qualified(clause, vote)
    return _on_known_proposals(clause, vote) if subjects.scope == "listed" else [vote]


def _qualified(clause: Clause, vote: Vote) -> Vote:
    multiplied = clause.take(_MULTIPLIED)
    times = clause.value(multiplied[1] or multiplied[2]) if multiplied else vote.times
    times = "all" if clause.take(_TO_THE_LIMIT) else times
    choice = with_condition(clause, vote.choice)
    return replace(vote, choice=choice, times=times, bonus=bool(clause.game.pack.voting.bonus and clause.take(_BONUS)))


def _on_known_proposals(clause: Clause, vote: Vote) -> list[Vote]:
    """A number that no proposal has is a question; the others stand."""
    message, numbers = clause.message, vote.proposals
    unknown = [number for number in numbers if not is_numbered(message, number)]
    if not unknown:
        _check_against_row(clause, vote.choice, numbers)
        return [vote]
    likely = [int(near) for near in nearest(str(unknown[0]), list(map(str, open_proposals(message))))]
    options = [Option(f"It is on {n}", (replace(vote, proposals=(n,), by=clause.by),)) for n in likely]
    reason = f"No proposal numbered {unknown[0]} is open for voting."
    message.ask(message.lines(clause.start, clause.pos), reason, "assessor", likely, options)
    known = tuple(number for number in numbers if number not in unknown)
    return [replace(vote, proposals=known)] if known else []


def _check_against_row(clause: Clause, choice: Choice, numbers: tuple[int, ...]) -> None:
    """A number straight under the lone row of another proposal may be mistyped."""
    message, above = clause.message, clause.message.neighbour(-1)
    rows = rows_in(message, above)
    if len(numbers) != 1 or len(rows) != 1 or numbers[0] == rows[0][0] or len(message.actions) > message.settled:
        return
    [(row, start)] = rows
    reply = clause.part(message.block.start, message.block.end)
    besides = clause.sees("too|as well|and") or message.scan(clause.behind(200)).find("also|and|oh")
    if "\n" not in above[start:].strip() and row in open_proposals(message) and not (besides or reply.find(str(row))):
        options = [Option(f"It is on {n}", (Vote(choice=choice, proposals=(n,)),)) for n in (row, *numbers)]
        raise Unclear(f"It names {numbers[0]}, but stands under the row of {row}.", options=options)


def read_endorsement(clause: Clause) -> list[Action] | None:
    if clause.sees(_OPINION):
        return []
    votes = _after_choice(clause, Stated(read_endorsed(clause)), subjects_in_lead(clause), implied=True) or []
    return [*votes, *further_items(clause)]


def read_abstention(clause: Clause) -> list[Action] | None:
    """As in "I pass on 440", in a game where the verb is a vote."""
    subjects = clause.attempt(read_subjects, after="on|from(?: voting on)?")
    subjects = subjects or Subjects(row_above(clause.message) if clause.sees("@end") else ())
    if subjects == Subjects(()):
        return None
    lexicon = clause.message.lexicon
    if word := lexicon.votes.get(clause.verb):
        return [*cast(clause, Stated(Word(value=word)), subjects), *further_items(clause)]
    options = [
        Option(f"I vote {word}", (Vote(choice=Word(value=word), proposals=subjects.numbers, scope=subjects.scope),))
        for word in lexicon.near_votes.get(clause.verb, ())
    ]
    raise Unclear(f"To {clause.verb} is not a vote in this game.", options=options)


def _same_votes(clause: Clause) -> list[Action]:
    """The votes of a quoted ballot or, on another's behalf, the sender's own."""
    message = clause.message
    model = clause.attempt(Clause.person, after="as") or clause.attempt(Clause.owner)
    clause.take(r"(?:votes?|ballots?|did|does)?(?: ?(?:above|below))?")
    subjects = clause.attempt(_subjects_after)
    copied: list[Vote] = []
    if subjects is None and clause.by and model in (None, message.sender_name, clause.by):
        copied = [vote for vote in message.done(Vote) if vote.by is None]
        if not copied and message.pending.ballot:
            message.pending.voters.append(clause.by)
            return []
    elif (quoted := read_quoted(message, author=model)) and not quoted.doubts:
        copied = quoted.done(Vote)
    if subjects and {number for vote in copied for number in vote.proposals} != set(subjects.numbers):
        copied = []
    if copied:
        return [*(replace(vote, lines=(0, 0), change=False) for vote in copied), *further_items(clause)]
    named = subjects or Subjects((), "all")
    endorsing = Vote(choice=Endorse(player=model), proposals=named.numbers, scope=named.scope)
    raise Unclear(
        "It is not clear which votes are copied.", options=[Option(f"I endorse {model}", (endorsing,))] * bool(model)
    )
