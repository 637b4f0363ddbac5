"""Ballots in sentences, as in "I vote FOR 9101 and AGAINST the rest", and changing and retracting them."""

from msgspec.structs import replace

from bot.game.actions import Action, Amount, RetractVote, Vote
from bot.game.ballot_choices import Choice, Endorse, Word
from bot.game.moves import Option
from bot.reading.clause import Candidate, Clause, Meant, meaning
from bot.reading.clauses.shown_texts import passage_after
from bot.reading.clauses.vote_values import branching, qualified, value_of
from bot.reading.clauses.which_proposals import Subjects, listed, subjects_of, this_proposal
from bot.reading.message import Listing
from bot.reading.quoted_mail import read_quoted
from bot.reading.referents import open_proposals, quoted_proposals, row_above, rows_in
from bot.reading.unclear import Unclear, Unnamed
from bot.text.near import slips
from bot.text.parser import Node

ON = ("About",)
_WHICH = "It is not clear which proposal is meant."
_CHANGING = ("revote", "re-vote", "recast")


def named_subjects(clause: Clause) -> Subjects | None:
    """The proposals that the clause names, after its verb or before its "I"."""
    about = clause.whole.get("About")
    nodes = [*clause.node.all("Subjects"), *(about.all("Subjects") if about else ())]
    if about and clause.words(about).are("This") and not clause.says(about, "this"):
        raise Unnamed
    found = [subjects_of(clause, node) for node in nodes if len(nodes) == 1 or not node.get("This")]
    if len(set(found)) > 1:
        raise Unclear("It names proposals both before and after the vote, and they differ.")
    return next(iter(found), None)


def cast(clause: Clause, subjects: Subjects, *, change: bool = False) -> Candidate:
    """The ballots that the clause's own parts spell out."""
    node, numbers = clause.node, subjects.numbers
    values = [*node.all("Value", "Branching", "Endorsed_by_verb", "Endorsed_again")]
    values += [part for each in node.all("Second") for part in each.parts]
    adds = clause.game.pack.voting.second_ballot == "adds"
    if len(values) > 1 and not all(
        clause.sentence.slot("VOTE", each.start) or each.get("number") for each in values[1:]
    ):
        raise Unnamed
    if (len(values) > 1 and not adds) or (node.get("Bonus") and not clause.game.pack.voting.bonus):
        raise Unclear("It gives more than one vote on a proposal.", proposals=numbers)
    try:
        choices = [(_choice(clause, value, numbers), _times(clause, value)) for value in values]
    except Unclear as doubt:
        doubt.proposals = doubt.proposals or (numbers if subjects.scope == "listed" else ())
        raise
    change = change or bool(node.get("Replacing"))
    if clause.words(clause.whole).find("if_not_yet") and _voted_on(clause):
        raise Unclear("It is not clear which of the earlier ballots are to stand.", proposals=_voted_on(clause))
    model = Vote(choice=choices[0][0], proposals=numbers, scope=subjects.scope, of_class=subjects.of_class)
    votes = [replace(model, choice=c, times=n, change=change, bonus=bool(node.get("Bonus"))) for c, n in choices]
    return _on_known_proposals(clause, votes) if subjects.scope == "listed" else Candidate(actions=votes)


def _choice(clause: Clause, value: Node, on: tuple[int, ...]) -> Choice:
    if value.name == "Branching":
        return branching(clause, value, on)
    return qualified(clause, value_of(clause, value), clause.node.get("Proviso"), on)


def _times(clause: Clause, value: Node) -> Amount:
    if multiplied := clause.node.get("Multiplied"):
        return int(multiplied.of("number")) if multiplied.get("number") else "all"
    counted = clause.node.of("number") if clause.game.pack.voting.second_ballot == "adds" else None
    return int(next(n for n in (value.of("number"), counted, 1) if n is not None))


def _on_known_proposals(clause: Clause, votes: list[Vote]) -> Candidate:
    """A number that no proposal has is a question; the others stand."""
    message, numbers = clause.message, votes[0].proposals
    unknown = [number for number in numbers if not message.is_numbered(number)]
    if not unknown:
        _check_against_row(clause, votes[0])
        return Candidate(actions=votes)
    likely = [int(near) for near in slips(str(unknown[0]), map(str, open_proposals(message)))]
    options = [Option(f"It is on {n}", (replace(votes[0], proposals=(n,), by=clause.by),)) for n in likely]
    known = tuple(number for number in numbers if number not in unknown)
    doubt = Unclear(f"No proposal numbered {unknown[0]} is open for voting.", options=options)
    return Candidate(actions=[replace(vote, proposals=known) for vote in votes if known], doubt=doubt)


def _check_against_row(clause: Clause, vote: Vote) -> None:
    """A number straight under the lone row of another proposal may be mistyped."""
    message, above, numbers = clause.message, clause.message.neighbour(-1), vote.proposals
    rows = rows_in(message, above)
    if len(numbers) != 1 or len(rows) != 1 or numbers[0] == rows[0][0] or len(message.actions) > message.settled:
        return
    [(row, start)] = rows
    reply = message.words(message.block.start, min(message.block.end, clause.end + 200))
    besides = reply.find("besides") or str(row) in reply.words
    if "\n" not in above[start:].strip() and row in open_proposals(message) and not besides:
        options = [Option(f"It is on {n}", (replace(vote, proposals=(n,)),)) for n in (row, *numbers)]
        raise Unclear(f"It names {numbers[0]}, but stands under the row of {row}.", options=options)


@meaning("Ballot", "Endorsing", makes=Vote, fronted=ON, more="More_votes")
def _ballot(clause: Clause) -> Meant:
    node, message = clause.node, clause.message
    counted = node.get("Ballot_noun")
    if not (clause.verb.endswith(("vote", "cast")) or clause.node.name == "Endorsing" or counted):
        return None
    subjects = named_subjects(clause)
    if (braced := node.get("braced")) or node.get("braces_below"):
        (start, end), takes = passage_after(message, clause.sentence.span(braced)[0] if braced else clause.end)
        conditional = clause.says(node, "conditional", "conditionally")
        on = f"On {', '.join(map(str, subjects.numbers))} " if subjects and subjects.scope == "listed" else ""
        part = message.read_part(
            f"{on}I vote " * conditional + message.text[start:end].lstrip(), message.line(start), by=clause.by
        )
        return (
            Candidate(actions=part.actions, inner=part, takes=None if braced else takes)
            if part.actions or part.doubts
            else None
        )
    if several := node.get("Respectively"):
        if not subjects or len(several.parts) != len(subjects.numbers):
            return None
        pairs = zip(several.parts, subjects.numbers, strict=True)
        return [Vote(choice=value_of(clause, value), proposals=(number,)) for value, number in pairs]
    if not subjects and not _ends_a_phrase(clause):
        return None
    return _for_each_voter(
        clause, cast(clause, subjects or Subjects(this_proposal(clause)), change=clause.verb in _CHANGING)
    )


def _for_each_voter(clause: Clause, made: Candidate) -> Candidate:
    return replace(made, actions=[replace(vote, by=voter) for voter in _voters(clause) for vote in made.actions])


def _voters(clause: Clause) -> list[str | None]:
    """There are two in "I vote, and cause Larch to vote, ..."."""
    if clause.previous and clause.node.name == "More_votes":
        return [clause.by, *_voters(clause.previous)[1:]]
    return [clause.by, *map(clause.person, clause.node.all("Also_for"))]


def _ends_a_phrase(clause: Clause) -> bool:
    """Whether the vote word ends its phrase. It does not in "I vote for Sgeo", where it is no vote."""
    sentence, end = clause.sentence, clause.node.end
    return bool(sentence.ways("tail", end) or sentence.slot("pause", end))


@meaning("More_votes", makes=Vote, more="More_votes")
def _more_votes(clause: Clause) -> Meant:
    previous, node = clause.previous, clause.node
    assert previous
    last = next((each for each in reversed(previous.candidate.actions) if isinstance(each, Vote)), None)
    if node.get("Endorsed_again") and clause.verb != "endorse":
        return None
    if node.get("Excepted"):
        subjects = Subjects(previous.excepted) if previous.excepted else None
    else:
        subjects = named_subjects(clause)
    value = node.get("Value")
    quiet = value and value.get("vote") and not clause.sentence.raw(value.end - 1).isupper()
    if (
        subjects is None
        or (quiet and not _ends_a_phrase(clause))
        or (quiet and not node.within("Listed") and last and clause.previous and _was_loud(previous))
    ):
        return None
    if subjects.scope != "listed" and previous.candidate.doubt:
        raise Unclear("It is not clear which proposals are left.", proposals=open_proposals(clause.message))
    if last and last.times != 1 and previous.node.get("number"):
        raise Unclear("It is not clear how many ballots each vote has.")
    return _for_each_voter(clause, cast(clause, subjects, change=bool(last and last.change)))


def _was_loud(clause: Clause) -> bool:
    """After "FOR 701", a small "for it" is likelier plain English than a ballot."""
    return any(clause.sentence.raw(node.start).isupper() for node in clause.node.within("vote"))


@meaning("Ballots", "Ballot_label", makes=Vote, fronted=ON)
def _ballots(clause: Clause) -> Meant:
    """An announcement such as "I vote as follows", whose ballots are on the lines below."""
    if clause.node.name == "Ballots" and not clause.says(clause.node, "vote", "votes", "ballots", "voting", "ballot"):
        return None
    pending, voters, changing = clause.message.pending, _voters(clause), bool(clause.node.get("to_change"))
    named = clause.node.within("Listed")
    row = listed(clause, named[0]) if len(named) == 1 and len(named[0].parts) == 1 else ()

    def announce() -> None:
        pending.ballot, pending.voters, pending.changing = (clause.start, clause.end), voters, changing
        clause.message.topic.row = row if len(row) == 1 else clause.message.topic.row

    return Candidate(then=announce)


@meaning("Ballots_below", makes=Vote)
def ballots_below(clause: Clause) -> Meant:
    """A vote such as "I vote FOR the following:", whose proposals are on the lines below."""
    value = clause.node.get("Value")
    assert value
    model = Vote(choice=value_of(clause, value), times=_times(clause, value))
    listing = Listing("Voted_below", (clause.start, clause.end), Vote, (model,), clause.by)
    return Candidate(closes=True, then=lambda: setattr(clause.message.topic, "listing", listing))


@meaning("Abstention", makes=Vote, fronted=ON, more="More_votes")
def _abstention(clause: Clause) -> Meant:
    """As in "I pass on 440", in a game where the verb is a vote."""
    subjects, lexicon = named_subjects(clause) or Subjects(row_above(clause.message)), clause.message.lexicon
    if subjects == Subjects(()):
        return None
    words = [lexicon.votes[clause.verb]] if clause.verb in lexicon.votes else lexicon.near_votes.get(clause.verb, [])
    votes = [Vote(choice=Word(value=word), proposals=subjects.numbers, scope=subjects.scope) for word in words]
    if clause.verb in lexicon.votes:
        return votes
    options = [Option(f"I vote {word}", (vote,)) for word, vote in zip(words, votes, strict=True)]
    raise Unclear(f"To {clause.verb} is not a vote in this game.", options=options, proposals=subjects.numbers)


@meaning("Copy", makes=Vote, fronted=ON, more="More_votes")
def _copy(clause: Clause) -> Meant:
    """The votes of a quoted ballot or, on another's behalf, the sender's own."""
    message, named = clause.message, clause.node.get("Model", "Owner")
    model, subjects = clause.person(named) if named else None, named_subjects(clause)
    copied: list[Vote] = []
    if subjects is None and clause.by and model in (None, message.sender_name, clause.by):
        copied = [vote for vote in message.done(Vote) if vote.by is None]
        is_announced = clause.previous and not clause.previous.candidate.actions  # "I vote as follows, and ..."
        if message.pending.ballot and (is_announced or not copied):
            return Candidate(then=lambda: message.pending.voters.append(clause.by))
    elif (quoted := read_quoted(message, author=model)) and not quoted.doubts:
        copied = quoted.done(Vote)
    if copied and (not subjects or {n for vote in copied for n in vote.proposals} == set(subjects.numbers)):
        votes = [replace(vote, lines=(0, 0), change=False) for vote in copied]
        if clause.by or not clause.node.get("Whenever"):
            return votes
        # "As Bo does" also holds if Bo votes again, which "as Bo did" does not.
        options = [
            Option(f"I endorse {model}", tuple(replace(vote, choice=Endorse(player=model)) for vote in votes)),
            Option("I cast the quoted votes", tuple(votes)),
        ]
        raise Unclear(f"It is not clear whether it endorses {model}, or copies the quoted votes.", options=options)
    on = subjects or Subjects((), "all")
    endorsing = Option(
        f"I endorse {model}", (Vote(choice=Endorse(player=model), proposals=on.numbers, scope=on.scope),)
    )
    raise Unclear("It is not clear which votes are copied.", options=[endorsing] * bool(model))


@meaning("Change", "More_change", makes=Vote, fronted=ON, more="More_change")
def _change(clause: Clause) -> Meant:
    every = clause.node.get("Every")
    subjects = named_subjects(clause) or (Subjects((), "voted") if every else _unnamed(clause))
    _check_old_vote(clause, subjects)
    return cast(clause, subjects, change=True)


@meaning("Vote_retraction", makes=RetractVote, fronted=ON)
def _retraction(clause: Clause) -> Meant:
    node, message = clause.node, clause.message
    if any(each.name == "Authored" for named in node.within("Listed") for each in named.parts[1:]):
        raise Unclear("It is not clear whether it retracts a proposal, or a vote on it.")
    if message.done(Vote) and clause.words(node).find("an_earlier_one") and not node.within("Listed"):
        raise Unclear("It is not clear whether it takes back the votes just cast.", proposals=_voted_on(clause))
    subjects = named_subjects(clause)
    _check_old_vote(clause, subjects)
    if subjects is None and clause.says(node, "any") and clause.followed_by("voting_anew"):
        return [RetractVote(proposals=row)] if (row := row_above(message)) else Candidate(doubt=Unclear(_WHICH))
    if subjects is None and not clause.followed_by("finished") and clause.followed_by("on"):
        raise Unclear(_WHICH, proposals=_voted_on(clause))
    if subjects is None and node.get("Every", "Plural"):
        quoted = () if node.get("Every") else tuple(quoted_proposals(message))
        if not quoted and any(clause.actor in poll.ballots for poll in clause.game.state.live_polls()):
            raise Unclear("It is not clear whether it takes in the open polls too.")
        subjects = Subjects(quoted) if quoted else Subjects((), "all")
    subjects = subjects or _unnamed(clause)
    if subjects.scope != "listed":
        return [RetractVote(scope="all", proposals=subjects.numbers)] if subjects.scope == "all" else None
    if unknown := [number for number in subjects.numbers if not message.is_numbered(number)]:
        raise Unclear(f"No proposal numbered {unknown[0]} is open for voting.", proposals=_voted_on(clause))
    replacement: list[Action] = [*cast(clause, subjects).actions] if node.get("Value") else []
    return [RetractVote(proposals=subjects.numbers), *replacement]


def _check_old_vote(clause: Clause, subjects: Subjects | None) -> None:
    """In "my AGAINST vote", the old value may be all that tells which proposal is meant."""
    node = clause.node
    is_stated = node.get("Old", "vote") or clause.says(node, "endorsement")
    may_narrow = clause.message.done(Vote) or (subjects and subjects.scope != "listed")
    if is_stated and may_narrow and not clause.whole.within("Listed"):
        raise Unclear(_WHICH, proposals=_voted_on(clause))


def _unnamed(clause: Clause) -> Subjects:
    """What "my vote" is on: the proposal in hand, or else the only one that the sender has voted on."""
    message, voted = clause.message, _voted_on(clause)
    in_context = message.topic.proposals or quoted_proposals(message) or message.topic.row
    return Subjects(voted if len(voted) == 1 and not in_context else this_proposal(clause))


def _voted_on(clause: Clause) -> tuple[int, ...]:
    return tuple(n for n, each in open_proposals(clause.message).items() if each.ballots.get(clause.actor))
