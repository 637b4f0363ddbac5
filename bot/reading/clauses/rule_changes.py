"""Proposals that are one instruction and have no layout, as in "I propose to repeal rule 206".

They are read only in a game whose pack lists the words that begin an instruction.
"""

from msgspec.structs import replace

from bot.game.actions import Propose
from bot.game.moves import Option
from bot.reading.clause import Candidate, Clause, Meant, meaning
from bot.reading.clauses.proposal_texts import begins_instruction, proposed_from, recites
from bot.reading.referents import awaits_proposal, open_proposals
from bot.reading.unclear import Unclear


@meaning("Proposed_change", makes=Propose)
def _proposed_change(clause: Clause) -> Meant:
    message = clause.message
    instructs = begins_instruction(message, message.text[clause.end : message.block.end])
    return proposed_from(clause, clause.end) if instructs and clause.verb in ("propose", "submit") else None


@meaning("Proposed_text", makes=Propose)
def _proposed_text(clause: Clause) -> Meant:
    """As in "I propose the following rule:", where the words below are the new rule's text."""
    if clause.verb not in ("propose", "submit") or not clause.game.pack.words.instructions:
        return None
    candidate = proposed_from(clause, clause.end)
    proposals = (each for each in candidate.actions if isinstance(each, Propose))
    enactments = [replace(each, text=f"Enact the following rule:\n\n{each.text}") for each in proposals]
    return replace(candidate, actions=enactments)


@meaning("Headed_change", makes=Propose)
def _headed_change(clause: Clause) -> Meant:
    """As in "My proposal: Repeal rule 206"."""
    message, number = clause.message, clause.node.of("id")
    following = message.text[clause.end : message.block.end]
    is_own = clause.says(clause.node, "my") and clause.says(clause.node, ":") and awaits_proposal(message)
    is_new = (is_own or begins_instruction(message, following)) and not recites(message, number, following)
    return proposed_from(clause, clause.end) if is_new else None


@meaning("Numbered_change", makes=Propose)
def _numbered_change(clause: Clause) -> Meant:
    """As in "302: Repeal rule 206", from the player who is to make Proposal 302."""
    is_next = awaits_proposal(clause.message) and int(clause.node.of("id")) == clause.game.state.next_proposal
    return proposed_from(clause, clause.end) if is_next else None


@meaning("Lone_change", makes=Propose)
def _lone_change(clause: Clause) -> Meant:
    """During a vote, a message that begins with an instruction is debate."""
    if clause.message.text[: clause.start].strip() or open_proposals(clause.message):
        return None
    candidate = proposed_from(clause, clause.start)
    options = [Option("It is a proposal", tuple(candidate.actions)), Option("It is only a suggestion")]
    doubt = Unclear('It may be a proposal. To make it one, begin with "Proposal:".', options=options)
    return Candidate(doubt=candidate.doubt or doubt, takes=candidate.takes, closes=True)


@meaning("Proposed_rule", makes=Propose)
def _proposed_rule(clause: Clause) -> Meant:
    """As in "I propose that hats be worn", which may be a rule's text or only talk."""
    if clause.verb != "propose" or not clause.game.pack.words.instructions:
        return None
    words = clause.node.of("statement").strip().rstrip(".")
    said = clause.message.scan(words)
    if said.begin("we_instruct"):
        return None  # it is a Proposed_change
    if (wished := said.sentence.longest("change_wished", 0)) and awaits_proposal(clause.message) and words[-1] != ":":
        start, end = said.sentence.span(wished.all("Be")[0])
        return [Propose(text=f"{words[:start].capitalize()}is{words[end:]}.")]
    enactment = Propose(text=f'Enact a rule reading "{words[:1].upper()}{words[1:]}."')
    options = [Option(f"I propose: {enactment.text}", (enactment,)), Option("It is only a suggestion")]
    raise Unclear("It may be a proposal, but it does not say how the rules are to change.", options=options)
