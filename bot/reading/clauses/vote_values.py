"""What a ballot says: a vote word, an endorsement or a condition."""

from msgspec.structs import replace

from bot.game.ballot_choices import Choice, Conditional, Endorse, Outcome, Unsettled, Votes, Word
from bot.reading.clause import Clause
from bot.reading.clauses.which_proposals import in_its_thread, listed
from bot.reading.sentence import Words
from bot.reading.unclear import Unclear, Unnamed
from bot.text.parser import Node


def value_of(clause: Clause, node: Node) -> Choice:
    """The choice that a match of `Value`, or the words after "I endorse", stand for."""
    if word := node.of("vote", "quoted_vote"):
        return Word(value=word)
    if misspelt := node.get("Misspelt"):
        return _misspelt(clause, misspelt)
    if whoever := node.get("Whoever"):  # a whole rule for choosing, which an officer must apply
        return Conditional(test=Unsettled(text=f"endorse {clause.typed(whoever)}"), then=None, otherwise=None)
    if node.get("Author"):
        return Endorse()
    player = clause.person(node) if node.get("player") or not node.get("office") else None  # it must hold that office
    return Endorse(office=node.of("office")) if node.get("office") else Endorse(player=player)


def _misspelt(clause: Clause, node: Node) -> Choice:
    """A plain yes or no is a vote only where there is one proposal that it could be about."""
    likely, words = node.of("not_a_vote"), list(clause.game.pack.voting.words)
    if len(likely) == 1 and clause.words(node).are("Yes_or_no") and in_its_thread(clause.message):
        return Word(value=likely[0])
    reason = f'"{clause.typed(node)[:60]}" is not a clear vote. The votes are {", ".join(words)}.'
    raise Unclear(reason, repairs=[(clause.sentence.span(node), word) for word in likely])


def condition_of(clause: Clause, node: Node) -> Words:
    """The words after the node's "if"."""
    words = node.get("condition", "supposition")
    assert words
    return clause.words(words)


def branching(clause: Clause, node: Node, on: tuple[int, ...]) -> Choice:
    """The choice in a match of `Branching` or `Otherwise`. All its branches must be about the proposals `on`."""
    then, inner = node.get("Then"), node.get("Branching")
    if inner:
        return branching(clause, inner, on)
    assert then
    if (named := then.get("Listed")) and listed(clause, named) != on:
        raise Unclear("The branches of the condition are about different proposals.", proposals=on)
    if then.parts[0].get("number") and clause.game.pack.voting.second_ballot == "adds":
        raise Unclear("It is not clear how many ballots each branch of the condition has.", proposals=on)
    choice = value_of(clause, then.parts[0])
    return qualified(clause, choice, node if node.get("condition") else node.get("Proviso"), on)


def qualified(clause: Clause, choice: Choice, proviso: Node | None, on: tuple[int, ...]) -> Choice:
    """The choice with whatever condition or fallback follows it."""
    if proviso is None:
        return choice
    after = proviso.get("Otherwise")
    otherwise = branching(clause, after, on) if after else None
    if proviso.get("condition"):
        hedged = not otherwise and condition_of(clause, proviso).are("hedge")
        return choice if hedged else conditional(clause, proviso, choice, otherwise)
    if clause.condition:  # "If ..., I vote FOR. Otherwise, AGAINST."
        condition, clause.condition = clause.condition, None
        return conditional(clause, condition, choice, otherwise)
    if isinstance(choice, Endorse) and after and clause.words(after).find("otherwise"):
        return replace(choice, fallback=otherwise)
    raise Unnamed


def conditional(clause: Clause, node: Node, then: Choice, otherwise: Choice | None) -> Choice:
    test, denied = _test(clause, condition_of(clause, node), then)
    if bool(node.get("Unless")) != denied:
        return Conditional(test=test, then=otherwise, otherwise=then)
    return Conditional(test=test, then=then, otherwise=otherwise)


def _test(clause: Clause, words: Words, then: Choice) -> tuple[Votes | Outcome | Unsettled, bool]:
    """The test, and whether the condition denies it."""
    unsettled = Unsettled(text=words.typed), False
    found = words.are("vote_test")
    if found is None and words.find("after_a_condition"):
        raise Unclear("It is not clear where the condition ends.")
    if found is None:
        return unsettled
    [test] = found.parts
    try:
        named = listed(clause, proposals) if (proposals := test.get("Listed")) else ()
    except (Unclear, Unnamed):
        return unsettled
    player = test.of("player") or (then.player if isinstance(then, Endorse) else None)
    if len(named) > 1 or (test.name == "Someone_votes" and not player):
        return unsettled
    if test.name == "It_fares":
        return Outcome(proposal=named[0]), bool(test.get("Not")) == bool(test.get("Passes"))
    return Votes(player=str(player), value=test.of("vote"), proposal=next(iter(named), None)), bool(test.get("Not"))
