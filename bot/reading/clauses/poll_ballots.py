"""Ballots in an election or a poll, as in "I vote [Gil, Hal]" or "For Herald, I vote Gil, then Hal"."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.game.actions import Action, CastBallot, Other, Vote
from bot.game.ballot_choices import Choice, Conditional, Endorse, Ranking, Unsettled, Votes, Word
from bot.game.moves import Option
from bot.game.state import Poll, Status
from bot.game.wording import spell
from bot.reading.clause import Candidate, Clause, Meant, meaning
from bot.reading.clauses.shown_texts import passage_after
from bot.reading.clauses.vote_values import condition_of
from bot.reading.clauses.which_poll import in_thread, naming, on_each, speaks_of_proposals
from bot.reading.poll_threads import is_any_poll_voting, quotes_a_poll
from bot.reading.referents import quoted_proposals, row_above
from bot.reading.sentence import Words
from bot.reading.unclear import Unclear, Unnamed
from bot.text.parser import Node

IN = ("In_poll",)
_MAY_SIGN = "It is not clear whether the last name is a choice or a signature."
_PLACES = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "1st": 1, "2nd": 2, "3rd": 3}


def _entry(clause: Clause, words: Words, node: Node) -> str | Endorse:
    if endorsee := node.get("Endorsee"):
        if role := endorsee.of("office"):
            return Endorse(office=role)
        return Endorse(player=clause.person(endorsee) if words.sentence is clause.sentence else _name(clause, endorsee))
    return str(node.of("verdict") or _name(clause, node))


def _name(clause: Clause, node: Node) -> str:
    if node.get("stranger") or node.get("Pronoun"):
        raise Unclear(f'Nobody on the roster is called "{(node.of("stranger") or "that")[:60]}".')
    return str(node.of("player") or clause.message.sender_name)


def _ranking(clause: Clause, words: Words, node: Node) -> Choice:
    nodes, endorsed_first = node.all("Entry"), node.name == "Endorsement_first"
    if all(each.get("stranger") for each in nodes) and nodes and not (naming(clause) or in_thread(clause)):
        raise Unnamed
    if words.sentence is clause.sentence and (stranger := next((n for n in nodes if n.get("stranger")), None)):
        clause.person(stranger)  # it raises Unclear, with the names that may have been meant
    entries = [_entry(clause, words, each) for each in _in_order(clause, words, nodes, start=1 + endorsed_first)]
    sender, polls = clause.message.sender_name, clause.game.state.live_polls()
    signs = entries[1:] and entries[-1] == sender and words.sentence.begins_line(nodes[-1].start)
    if signs and not any(sender in poll.options for poll in polls):
        raise Unclear(_MAY_SIGN)
    if endorsed_first:
        entries.insert(0, _entry(clause, words, node))
    lone = entries[0] if len(entries) == 1 else None
    return lone if isinstance(lone, Endorse) else Ranking(entries=tuple(entries))


def _in_order(clause: Clause, words: Words, entries: list[Node], start: int) -> list[Node]:
    """As they stand, or by their places if they have any. Those must leave no gap, as "Gil last" alone would."""
    if not any(entry.get("Place") for entry in entries):
        return entries
    last = max((len(poll.options) for poll in clause.game.state.live_polls()), default=len(entries))
    placed = {place: entry for entry in entries for place in _places(words, entry, last) or [start]}
    if sorted(placed) != list(range(start, start + len(entries))) or any(each.all("Place")[1:] for each in entries):
        raise Unclear("It is not clear in what order the options are ranked.")
    return [placed[place] for place in sorted(placed)]


def _places(words: Words, entry: Node, last: int) -> list[int]:
    said = (word for place in entry.all("Place") for word in words.sentence.words[place.start : place.end])
    named = _PLACES | {"last": last}
    return [named.get(word) or int(word) for word in said if word in named or word.isdecimal()]


def _listed(clause: Clause, text: str) -> Choice | None:
    """For a ranking in brackets, in braces or on lines of its own. None if the text is something else."""
    words = clause.message.scan(text[:1000])
    if not (found := words.are("listed_ranking")):
        return None
    return _word(clause, found.of("vote")) if found.get("vote") else _ranking(clause, words, found)


def _word(clause: Clause, word: str) -> Choice:
    if clause.game.pack.voting.words[word] == "present":
        return Word(value=word)
    if not naming(clause):
        raise Unnamed
    raise Unclear(f"{word} is a vote on a proposal, and this is a choice among options.")


def _choice(clause: Clause, node: Node) -> Choice:
    if word := node.of("vote", "quoted_vote"):
        return _word(clause, word)
    if not node.get("ranking"):
        return _ranking(clause, clause.words(node), node)
    if choice := _listed(clause, node.of("ranking")):
        return choice
    if not (naming(clause) or in_thread(clause)):
        raise Unnamed
    raise Unclear("It is not a clear list of options.")


def _ballots(clause: Clause, choice: Choice | None, *, change: bool = False) -> Sequence[Action]:
    """PRESENT or an endorsement could be on a proposal, and so needs a sign of the poll. A ranking needs none."""
    pack, named = clause.game.pack, naming(clause)
    if not (named or isinstance(choice, Ranking) or _answers_a_poll(clause)):
        raise Unnamed
    ranked = {entry for entry in choice.entries if isinstance(entry, str)} if isinstance(choice, Ranking) else set()
    if not (named or in_thread(clause)) and (not ranked or speaks_of_proposals(clause)):
        raise Unnamed

    def fits(poll: Poll) -> bool:
        return poll.status == Status.VOTING and (not ranked or not ranked.isdisjoint(poll.options))

    if not (pack.selections or pack.court.appeals.poll):  # the game's elections are not the bot's business
        if not (named or in_thread(clause) or clause.node.within("ranking")):
            raise Unnamed
        return [Other(text=clause.typed(clause.whole))]
    if not (named or clause.game.state.live_polls()) and clause.node.within("ranking"):
        clause.remarks.append(clause.node)  # it is in some vote that the bot does not count, such as a subgame's
        return [Other(text=clause.typed(clause.whole))]
    return on_each(clause, fits, lambda on: CastBallot(office=on.office, case=on.case, choice=choice, change=change))


def _answers_a_poll(clause: Clause) -> bool:
    """Whether the mail above the clause is about a poll. If it is about a proposal too, an officer is asked which."""
    message = clause.message
    under_a_proposal = row_above(message) or quoted_proposals(message)
    return in_thread(clause) and not message.topic.row and (quotes_a_poll(message) or not under_a_proposal)


@meaning("Poll_ballot", "More_poll_ballots", "My_poll_ballot", makes=CastBallot, fronted=IN, more="More_poll_ballots")
def _ballot(clause: Clause) -> Meant:
    node, change = clause.node, clause.verb.startswith("re") and clause.verb != "register"
    if node.get("to_vote") and not (clause.verb.endswith(("vote", "cast")) or node.get("Ballot_noun")):
        return None
    said = node.get("Poll_choice", "Endorsement_first")
    if said is None:  # "I abstain"
        words = [word for word, side in clause.game.pack.voting.words.items() if side == "present"]
        options = [Option(f"I vote {word}", tuple(_ballots(clause, Word(value=word)))) for word in words]
        raise Unclear(f"To {clause.verb} is not a vote in this game.", options=options)
    choice = _choice(clause, said)
    joined = [each for each in said.all("Next") if each.get("And")]
    in_order = clause.says(said, "order") or said.within("Place") or len(said.all("Next")) > len(joined)
    if joined and not in_order:
        options = [Option(f"I vote {spell(clause.game.pack, choice)}", tuple(_ballots(clause, choice, change=change)))]
        raise Unclear("It is not clear that the options are in order of preference.", options=options)
    return _with_proviso(clause, choice, change)


def _with_proviso(clause: Clause, choice: Choice, change: bool) -> Candidate:
    """A condition that the bot cannot test leaves a ballot that counts as unclear until an officer settles it."""
    proviso = clause.node.get("Poll_proviso")
    branch = proviso and proviso.get("Poll_choice")
    otherwise = _choice(clause, branch) if branch else None
    test = proviso if proviso and proviso.get("condition") else clause.condition
    if clause.condition not in (None, test):
        raise Unclear("It has more than one condition.")
    if test is None and otherwise:
        if not isinstance(choice, Endorse):
            raise Unnamed
        choice = replace(choice, fallback=otherwise)
    if test is None or (condition_of(clause, test).are("hedge") and not otherwise):
        return Candidate(actions=_ballots(clause, choice, change=change))
    words, clause.condition = condition_of(clause, test), None
    then, other = (otherwise, choice) if test.get("Unless") else (choice, otherwise)
    found = words.are("Someone_votes")
    if found and found.get("player") and not found.get("vote", "Listed"):
        then, other = (other, then) if found.get("Not") else (then, other)
        voting = Conditional(test=Votes(player=found.of("player")), then=then, otherwise=other)
        return Candidate(actions=_on_same_polls(clause, choice, voting, change))
    answers = (("holds", then), ("does not hold", other))
    options = [Option(f"It {said}", _on_same_polls(clause, choice, vote, True)) for said, vote in answers if vote]
    unsettled = Conditional(test=Unsettled(text=words.typed), then=then, otherwise=other)
    doubt = Unclear(f'The vote depends on whether "{words.typed[:60]}", which the bot cannot tell.', options=options)
    return Candidate(actions=_on_same_polls(clause, choice, unsettled, change), doubt=doubt)


def _on_same_polls(clause: Clause, model: Choice, choice: Choice, change: bool) -> tuple[Action, ...]:
    ballots = _ballots(clause, model, change=change)
    return tuple(
        replace(each, choice=choice, by=clause.by) if isinstance(each, CastBallot) else each for each in ballots
    )


@meaning("Poll_change", makes=CastBallot, fronted=IN)
def _change(clause: Clause) -> Meant:
    said = clause.node.get("Poll_choice")
    assert said
    return _ballots(clause, _choice(clause, said), change=True)


@meaning("Poll_retraction", makes=CastBallot, fronted=IN)
def _retraction(clause: Clause) -> Meant:
    ends = clause.sentence.ways("tail", clause.node.end) or clause.sentence.slot("pause", clause.node.end)
    return _ballots(clause, None) if ends else None


@meaning("Poll_ballot_below", "My_poll_ballot_below", makes=CastBallot, fronted=IN)
def _ballot_below(clause: Clause) -> Meant:
    if not (clause.game.state.live_polls() or naming(clause)):
        return None
    words, takes = passage_after(clause.message, clause.end)
    choice = _listed(clause, clause.message.text[slice(*words)]) if words[0] < words[1] else None
    if choice is None:
        return None
    _, gap, last = clause.message.text[takes[0] : takes[1]].rpartition("\n\n")
    if gap and clause.message.scan(last).are("signing_off"):
        return Candidate(doubt=Unclear(_MAY_SIGN), takes=takes)
    return Candidate(actions=_ballots(clause, choice, change=bool(clause.node.get("to_change"))), takes=takes)


@meaning("Poll_row", makes=CastBallot, tentative=True)
def _row(clause: Clause) -> Meant:
    """An office and a name may as well be a line of a report, so a bare one needs a sign that it is a ballot."""
    message, said = clause.message, clause.node.get("Poll_choice")
    assert said
    announced = (
        message.pending.ballot
        or any(isinstance(each, CastBallot | Vote) for each in message.actions)
        or clause.says(clause.node, "vote")
        or said.get("ranking")
        or clause.node.get("Poll")
    )
    if not is_any_poll_voting(clause.game) or not (announced or (in_thread(clause) and not message.actions)):
        return None
    return _ballots(clause, _choice(clause, said), change=message.pending.changing)


@meaning("Unknown_poll", makes=CastBallot)
def _unknown_poll(clause: Clause) -> Meant:
    """Where the bot holds no poll, it is only logged."""
    if clause.words(clause.node).find("proposal_number"):
        return None
    if clause.game.state.live_polls():
        raise Unclear("It is no clear ballot on an election that is under way.")
    return [Other(text=clause.sentence.tokens.typed(clause.whole.start, clause.sentence.count))]
