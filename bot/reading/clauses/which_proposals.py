"""Which proposals a clause is about: by number, range, title, "all", "the rest", or "this" under a quotation."""

from typing import Literal

from msgspec import Struct

from bot.game.actions import Distribute, Propose, Resolve
from bot.game.state import Proposal
from bot.reading.clause import Clause
from bot.reading.message import Message
from bot.reading.poll_threads import is_any_poll_voting
from bot.reading.referents import (
    by_title,
    mentioned_in,
    named_in,
    only,
    open_proposals,
    quoted_proposals,
    row_above,
    rows_in,
)
from bot.reading.unclear import Unclear, Unnamed
from bot.text.parser import Node
from bot.text.words import caseless, through

_MOST_IN_RANGE = 200
_RECENT = 600  # characters, within which the sender has "just" named something


class Subjects(Struct, frozen=True):
    """As in a Vote: with any scope but "listed", the numbers are the exceptions."""

    numbers: tuple[int, ...]
    scope: Literal["listed", "all", "rest", "unvoted", "voted"] = "listed"
    of_class: str | None = None


def subjects_of(clause: Clause, node: Node) -> Subjects:
    """The proposals that a match of `Subjects` names."""
    [part] = node.parts
    match part.name:
        case "Listed":
            return Subjects(listed(clause, part))
        case "Rest" if part.of("number") == 1:
            raise Unclear("It is not clear which other proposal is meant.", proposals=open_proposals(clause.message))
        case "Rest":
            return Subjects(_exceptions(clause, part) or (), "unvoted" if part.get("Unvoted") else "rest")
        case "All":
            return _all(clause, part)
        case "These":
            return _without(clause, _these(clause, part), _exceptions(clause, part))
        case "This":
            return Subjects(this_proposal(clause, below=clause.says(part, "below")))
        case "Ordinal":
            return Subjects(_ordinal(clause, part))
        case "Of_class":
            return _of_class(clause, part)
    return Subjects(_of_two(clause, former=clause.says(part, "former")))


def listed(clause: Clause, node: Node) -> tuple[int, ...]:
    return tuple(dict.fromkeys(number for part in node.parts for number in _named(clause, part)))


def _named(clause: Clause, node: Node) -> tuple[int, ...]:
    if node.name == "Numbered":
        return numbered(clause, node)
    proposal = titled(clause, node)
    if proposal.id is None:
        raise Unclear(f'"{proposal.title}" has not been distributed, so it cannot be voted on yet.')
    if node.of("id") and int(node.of("id")) != proposal.id:
        raise mismatch(int(node.of("id")), proposal)
    return (proposal.id,)


def numbered(clause: Clause, node: Node) -> tuple[int, ...]:
    """One number or a range. A title after it must be the same proposal's."""
    first, last = node.all("id")[0].value, node.all("id")[-1].value
    numbers = through(first, last)
    if len(first) < 3 and not node.get("proposal") and not clause.message.is_numbered(int(first)):
        raise Unnamed
    if not 0 < len(numbers) <= _MOST_IN_RANGE:
        raise Unclear(f"{first} to {last} is not a range of proposals.")
    known = clause.game.proposal(numbers[0]) if (owner := node.get("Owner")) and owner.get("player") else None
    if (
        owner
        and known
        and not clause.game.pack.proposals.anonymous
        and clause.person(owner) not in (known.author, *known.coauthors)
    ):
        raise Unclear(f"Proposal {known.id} is not {clause.person(owner)}'s.", proposals=numbers)
    if title := node.get("quoted", "title", "aside"):
        proposal = by_title(clause.message, title.value)
        if proposal is None and title.name == "aside" and clause.sentence.ways("finished", title.end):
            raise Unnamed  # it is a remark, which the gate weighs
        if proposal and proposal.id not in numbers:
            if clause.sentence.words[title.start - 1] == ",":
                raise Unnamed  # it is the next item of a list
            raise mismatch(numbers[0], proposal)
        if proposal is None:
            clause.remarks.append(title)
    return tuple(numbers)


def titled(clause: Clause, node: Node) -> Proposal:
    """A live proposal by its title or a shortening of that, or by its author."""
    message = clause.message
    if words := node.of("title", "quoted", "enclosed", "nickname"):
        proposal = by_title(message, words)
    else:
        author = message.sender_name if clause.says(node, "mine") else clause.person(node.get("Owner") or node)
        if clause.by and clause.says(node, "my"):
            raise Unclear('It is not clear whose proposal "my" means.')
        hidden = clause.game.pack.proposals.anonymous and author != message.sender_name
        proposal = None if hidden else only(each for each in open_proposals(message).values() if each.author == author)
    if proposal is None:
        raise Unnamed
    return proposal


def mismatch(number: int, proposal: Proposal) -> Unclear:
    affected = [number] if proposal.id is None else [number, proposal.id]
    return Unclear(f'The number is {number}, but "{proposal.title}" is another proposal.', proposals=affected)


def _of_class(clause: Clause, node: Node) -> Subjects:
    name, proposals = node.of("class"), open_proposals(clause.message)
    numbers = tuple(number for number, proposal in proposals.items() if name in proposal.classes)
    if node.get("Every") or node.of("proposal") or clause.says(node, "ones", "decisions", "referenda"):
        batch = _some_of_the_open(clause, node) if node.get("Of_batch") else None
        return Subjects(tuple(n for n in numbers if n in batch)) if batch else Subjects((), "all", of_class=name)
    if len(numbers) != 1:
        raise Unclear(f"It is not clear which {name} proposal is meant.", proposals=numbers or proposals)
    return Subjects(numbers)


def _ordinal(clause: Clause, node: Node) -> tuple[int, ...]:
    """As in "the first two", which is certain only while a single batch is open."""
    proposals, count = open_proposals(clause.message), node.of("number") or 1
    numbers = sorted(proposals)
    quoted = quoted_proposals(clause.message)
    if (
        len({each.opened for each in proposals.values()}) != 1
        or count > len(numbers)
        or len(_just_named(clause)) not in (0, 1, len(numbers))
        or len(quoted) not in (0, 1, len(numbers))
    ):
        raise Unclear(f'It is not clear which proposals "{clause.typed(node)}" are.', proposals=numbers)
    return tuple(numbers[:count] if clause.says(node, "first") else numbers[-count:])


def _just_named(clause: Clause) -> list[int]:
    return named_in(clause.message, clause.message.behind(clause.start, _RECENT))


def _of_two(clause: Clause, former: bool) -> tuple[int, ...]:
    """ "The former" or "the latter" of the two proposals that the sender has just named."""
    message = clause.message
    before = caseless(message.behind(clause.start, _RECENT))
    spellings = [(n, str(n), caseless(each.title or str(n))) for n, each in open_proposals(message).items()]
    said = [(word, n) for n, *words in spellings for word in words if word in before]
    places = sorted((find(word), n) for word, n in said for find in (before.find, before.rfind))
    named = list(dict.fromkeys(number for _, number in places))
    if len(named) != 2 or places[-1][1] != named[1]:  # one that is named again may be either
        raise Unclear("It is not clear which two proposals are meant.", proposals=named)
    return (named[0 if former else 1],)


def _exceptions(clause: Clause, node: Node) -> tuple[int, ...] | None:
    """The proposals that are left out; None if a ballot of their own follows, as in "except AGAINST on 9102"."""
    excepting = node.get("Except")
    named = excepting and excepting.get("Listed")
    if not named:
        return None if excepting else ()
    numbers = listed(clause, named)
    if not all(clause.message.is_numbered(number) for number in numbers):
        raise Unclear("The exceptions are not clear.", proposals=open_proposals(clause.message))
    clause.excepted = numbers
    return numbers


def _without(clause: Clause, numbers: tuple[int, ...], exceptions: tuple[int, ...] | None) -> Subjects:
    if exceptions is None:
        return Subjects(tuple(number for number in open_proposals(clause.message) if number not in numbers), "rest")
    return Subjects(tuple(number for number in numbers if number not in exceptions))


def _all(clause: Clause, node: Node) -> Subjects:
    exceptions = _exceptions(clause, node)
    is_any_decision = clause.says(node, "decision", "decisions") and not node.get("proposal")
    if is_any_decision and is_any_poll_voting(clause.game):
        raise Unclear("It is not clear whether it takes in the open polls too.")
    if node.get("Unvoted"):
        return Subjects(exceptions or (), "unvoted")
    if (numbers := _some_of_the_open(clause, node)) is not None:
        return _without(clause, numbers, exceptions)
    return Subjects((), "rest") if exceptions is None else Subjects(exceptions, "all")


def _some_of_the_open(clause: Clause, node: Node) -> tuple[int, ...] | None:
    """What "all" means where its words or the quotation narrow it; None if it is every open proposal."""
    message, every_open = clause.message, node.get("Open", "Still_open")
    proposals, quoted = open_proposals(message), quoted_proposals(message)
    if not proposals:
        raise Unclear("No proposal is open for voting.")
    batches = {proposal.opened for proposal in proposals.values()}
    several = len(batches) > 1 and message.game.pack.proposals.opened == "distribution" and not every_open
    if node.get("Of_batch") and several and len(opened := {proposals[n].opened for n in quoted if n in proposals}) == 1:
        return tuple(number for number, proposal in proposals.items() if proposal.opened in opened)
    points = node.get("Pointing") or clause.words(node).words == ["each"]
    pointing = points and (quoted or message.topic.proposals or len(_just_named(clause)) > 1)
    between_rows = quoted and not every_open and rows_in(message, message.neighbour(1)) and message.neighbour(-1)
    if pointing or between_rows or node.of("number") not in (None, len(proposals)):
        return _these(clause, node)
    before = message.behind(clause.start, _RECENT)
    hearsay = not every_open and before.strip() and message.scan(before).find("another_batch")
    if hearsay or (several and set(quoted) != set(proposals)):  # CFJ 4016
        raise Unclear("More than one batch is open, so it is not clear which are meant.", proposals=proposals)
    return None


def _these(clause: Clause, node: Node) -> tuple[int, ...]:
    message, both = clause.message, clause.says(node, "both")
    quoted = tuple(quoted_proposals(message, below=clause.says(node, "below")))
    spoken = message.topic.proposals
    if len(spoken) < 2:
        votes = [vote for vote in message.votes_here() if vote.scope == "listed"]
        spoken = tuple(dict.fromkeys(number for vote in votes for number in vote.proposals))
    numbers = quoted if len(spoken) < 2 or (quoted and clause.says(node, "above", "below")) else spoken
    numbers = numbers or tuple(_just_named(clause))
    wanted = node.of("number") or (2 if both else len(numbers))
    if not numbers and both:
        numbers = tuple(open_proposals(message))
    if not numbers or len(numbers) != wanted:
        reason = f'It is not clear which proposals "{clause.typed(node)}" are.'
        raise Unclear(reason, proposals=numbers or open_proposals(message))
    return numbers


def this_proposal(clause: Clause, below: bool = False) -> tuple[int, ...]:
    """What a vote is on when it names nothing."""
    message, sentence = clause.message, clause.sentence
    since = clause.previous.whole.end if clause.previous else 0
    in_lead = mentioned_in(message, sentence.tokens.typed(since, clause.whole.start)) if clause.whole.start else []
    if len(in_lead) == 1 and not row_above(message):
        return (in_lead[0],)
    if (submitted := message.just_submitted) is not None:
        return (submitted,)
    if any(isinstance(each, Propose | Distribute | Resolve) for each in message.actions[message.settled :][-1:]):
        raise Unclear("It is not clear whether it is about the proposal just dealt with.")
    if numbers := message.topic.row or message.topic.proposals or (() if below else row_above(message)):
        return numbers
    named = _just_named(clause) or quoted_proposals(message, below)
    named = named if below else list(dict.fromkeys([*named, *named_in(message, message.neighbour(-1))]))
    if len(named) == 1 or (not named and (named := list(in_its_thread(message) or the_one_at_a_time(message)))):
        return (named[0],)
    likely = named or mentioned_in(message, message.letter.subject) or list(open_proposals(message))
    repairs = [((clause.start, clause.start), f"On {number}, ") for number in likely]
    raise Unclear("It does not say which proposal is meant.", proposals=likely, repairs=repairs)


def in_its_thread(message: Message) -> tuple[int, ...]:
    """The only open proposal, if the message answers it or its distribution, or names it in the subject or a quote."""
    proposal = only(open_proposals(message).values())
    if proposal is None or proposal.id is None:
        return ()
    named = mentioned_in(message, message.letter.subject) or quoted_proposals(message)
    posts = (each for each in message.game.state.publications.values() if proposal.id in each.proposals)
    entries = (proposal.source.entry, proposal.announced_in, *(each.source.entry for each in posts))
    answers = (message.answered is not None and message.answered in entries) or message.in_subject("reply_on_title")
    return (proposal.id,) if named == [proposal.id] or answers else ()


def the_one_at_a_time(message: Message) -> tuple[int, ...]:
    """In a game of one proposal to a turn, the open one, unless the mail has another's number in its subject."""
    game, numbers = message.game, tuple(open_proposals(message))
    others = {int(word) for word in message.subject.words if word.isdecimal() and len(word) < 10} - set(numbers)
    is_alone = game.pack.proposals.one_each and len(numbers) == 1
    return numbers if is_alone and not any(map(game.proposal, others)) else ()
