"""The Assessor publishes an outcome, and then another in its place."""

from bot.game.facts import SetSwitch
from tests.economy.play import voting
from tests.table import MONDAY

BEN = {"name": "Ben", "offices": ["assessor"]}


def sitting(sit, game, *authors, word="FOR", **more):
    ballots = dict.fromkeys(("Ada", "Ben", "Cy"), word)
    proposals = [voting(n, author, MONDAY, ballots=ballots, **more) for n, author in enumerate(authors, 1)]
    table = sit("Ada", BEN, "Cy", game=game, proposals=proposals)
    while table.game.proposal(1).status == "voting":
        table.wait(days=1)
    return table


def publish(table, *results):
    for number, outcome in results:
        entry = table.mail("Ben", f"I resolve Proposal {number} as {outcome}.")
        assert table.game.proposal(number).status == outcome.lower(), table.events(entry)


def title(table):
    return table.game.state.switches.get("harfy_title")


def harfy(sit, *authors):
    return sitting(sit, "ackanomic", *authors, word="YES", harfy=True)


def test_a_title_goes_back_to_whoever_held_it(sit):
    table = harfy(sit, "Ada", "Cy")
    publish(table, (1, "ADOPTED"), (2, "ADOPTED"), (2, "REJECTED"))
    assert title(table) == "Ada"
    publish(table, (1, "REJECTED"))
    assert title(table) is None


def test_a_title_stays_with_a_later_proposal_until_that_falls_too(sit):
    table = harfy(sit, "Ada", "Ada")
    publish(table, (1, "ADOPTED"), (2, "ADOPTED"), (1, "REJECTED"))
    assert title(table) == "Ada"
    publish(table, (2, "REJECTED"))
    assert title(table) is None


def test_a_ruling_since_has_the_last_word(sit):
    table = harfy(sit, "Ada")
    publish(table, (1, "ADOPTED"))
    table.enter(SetSwitch(None, "harfy_title", "Ada"))
    publish(table, (1, "REJECTED"))
    assert title(table) == "Ada"


def test_a_successor_can_put_a_switch_back(sit):
    table = harfy(sit, "Ada")
    publish(table, (1, "ADOPTED"))
    state = table.export()
    heir = sit(*state.pop("players"), **state)
    publish(heir, (1, "REJECTED"))
    assert title(heir) is None


def test_a_count_of_failures_loses_only_the_revised_one(sit):
    table = sitting(sit, "bnomic", "Ada", "Ada")
    publish(table, (1, "REJECTED"), (2, "REJECTED"), (1, "ADOPTED"))
    assert table.game.player("Ada").switches["failures"] == 1


def test_a_weekly_limit_is_free_again(sit):
    table = sitting(sit, "agora-2008", "Ada")
    publish(table, (1, "ADOPTED"))
    earned = table.holdings("Ada")
    assert (earned["red VCs"], earned["orange VCs"]) == (1, 1)
    publish(table, (1, "REJECTED"), (1, "ADOPTED"))
    assert table.holdings("Ada") == earned
