"""What is done to a proposal once it is submitted: revising, retracting, numbering and resolving it in a sentence."""

from msgspec.structs import replace

from bot.game.actions import Distribute, Propose, Resolve, RetractProposal
from bot.game.descriptions import Proposals
from bot.game.moves import Option
from bot.game.post_rows import Listed, Published
from bot.game.proposals.pool import retractable
from bot.game.state import Proposal
from bot.reading.clause import Candidate, Clause, Meant, meaning
from bot.reading.clauses.proposal_texts import proposed
from bot.reading.clauses.which_proposals import listed, numbered, titled
from bot.reading.proposal_headers import Draft
from bot.reading.proposal_layout import Layout
from bot.reading.referents import by_title, row_above
from bot.reading.unclear import Unclear, Unnamed
from bot.text.parser import Node
from bot.text.titles import same_title, title_words
from bot.text.words import caseless, straighten


def _proposal(clause: Clause, node: Node) -> Proposal:
    """For a match of `Numbered`, `Titled` or `Own_proposal`."""
    if node.name != "Numbered":
        return titled(clause, node)
    number, *others = numbered(clause, node)
    if others or (proposal := clause.game.proposal(number)) is None:
        raise Unclear(f"No proposal numbered {clause.typed(node)} is in play.") if node.get("proposal") else Unnamed
    return proposal


@meaning("Revision", makes=Propose)
def _revision(clause: Clause) -> Meant:
    proposal = _proposal(clause, clause.node.parts[1])
    if not clause.game.pack.proposals.revisable:
        raise Unclear("It changes a proposal, which is done by retracting it and submitting another.")
    draft = Layout(clause.message, clause.end).read(Draft(title=proposal.title, ai=proposal.ai))
    revision = proposed(clause, draft)
    return replace(revision, actions=[replace(each, revises=proposal.key) for each in revision.actions])


@meaning("Retraction", "Passive_retraction", makes=RetractProposal)
def _retraction(clause: Clause) -> Meant:
    if clause.node.get("Every"):
        return [RetractProposal(described=Proposals(which="all"))]
    return [_retracted(clause, node) for node in clause.node.all("Retracted")]


def _of(proposal: Proposal) -> RetractProposal:
    return RetractProposal(proposal=proposal.key, title=proposal.title)


def _retracted(clause: Clause, node: Node) -> RetractProposal:
    message = clause.message
    own = [proposal for proposal in message.live_proposals if proposal.author == clause.actor]
    if number := node.get("Numbered"):
        return _of(_proposal(clause, number))
    if title := node.of("title", "enclosed"):
        proposal = by_title(message, title)
        submitted = [
            each for each in message.done(Propose) if caseless(each.title or "") == caseless(title).rstrip(".,")
        ]
        if submitted and proposal not in own:
            return RetractProposal(title=submitted[-1].title)
        if proposal and proposal in own:
            if not (same_title(proposal.title, title) or {*title_words(title)} <= {*title_words(proposal.title)}):
                option = Option(f'I retract "{proposal.title}"', (_of(proposal),))
                raise Unclear(f'No proposal of theirs is titled "{title}".', options=[option])
            return RetractProposal(described=Proposals(title=proposal.title))
        likely = [_of(proposal)] if proposal else []
    elif message.done(Propose) and clause.words(node).find("an_earlier_one"):
        likely = []
    elif node.get("Latest"):
        return RetractProposal(described=Proposals(which="latest"))
    elif node.get("It") and clause.verb not in ("retract", "withdraw") and "pool" not in clause.sentence.words:
        raise Unnamed
    else:
        likely = _implied(clause, own, noun=not node.get("It"))
    if len(likely) != 1:
        if node.get("It") and not likely:
            raise Unnamed
        options = [Option(f'I retract "{each.title}"', (each,)) for each in likely or map(_of, own)]
        raise Unclear("It is not clear which proposal is retracted.", options=options)
    return likely[0]


def _implied(clause: Clause, own: list[Proposal], noun: bool) -> list[RetractProposal]:
    """The sender's proposal that is quoted or spoken of, that was just submitted, or that is the only one."""
    message = clause.message
    context = [*message.quotations(), message.letter.subject, message.text[max(0, clause.start - 600) : clause.start]]
    message.effort.spend(sum(map(len, context)))
    folded = caseless(straighten(" ".join(context)))
    mentioned = [
        each
        for each in own
        if (each.title and caseless(straighten(each.title)) in folded) or each.id in row_above(message)
    ]
    if mentioned:
        return list(map(_of, mentioned))
    if submitted := message.done(Propose):
        return [RetractProposal(title=submitted[-1].title)]
    possible = [each for each in own if retractable(clause.game, each)] or own
    if noun and any(message.scan(text[:500]).find("Title_field") for text in message.quotations()):
        return []  # the quoted one is none of the sender's
    return [RetractProposal(described=Proposals())] if noun and len(possible) == 1 else list(map(_of, possible * noun))


@meaning("Distribution", makes=Distribute)
def _distribution(clause: Clause) -> Meant:
    """As in 'I distribute "Quiet Hours" as Proposal 9301'."""
    given = clause.node.all("Given_number")
    listings = (Listed(id=int(each.of("id")), title=titled(clause, each.parts[0]).title) for each in given)
    return [Distribute(proposals=tuple(listings))]


@meaning("Resolution", makes=Resolve)
def _resolution(clause: Clause) -> Meant:
    """As in "I resolve Proposal 9101 as ADOPTED"."""
    numbers, outcome = listed(clause, clause.node.parts[1]), clause.node.of("outcome")
    takes = None
    if outcome is None:  # the next sentence may give it
        message = clause.message
        words = message.words(clause.end, max(clause.end, min(message.block.end, clause.end + 100)))
        given = words.find("outcome_next")
        if len(numbers) != 1 or given is None or given.start != words.start:
            return None
        outcome, takes = given.of("outcome"), (clause.end, words.sentence.span(given)[1])
    results = tuple(Published(id=number, outcome=outcome) for number in numbers)
    return Candidate(actions=[Resolve(results=results)], takes=takes)
