"""Scheduled Actions, pledges, promises and contracts."""

import pytest

from bot.game.play.state_document import open_game
from bot.store.rulings import Decide
from tests.game.rules_only import FirstLot, time, voting
from tests.packs.agora.support import JUNE, Agora, person

SCHEDULE = "I pay a fee of 2 spendies to create a Scheduled Action with a Trigger of {} and this Payload: {{{}}}"


@pytest.fixture
def agora():
    players = person("Ada", spendies=9), person("Ben", spendies=9), person("Not", "notary")
    return Agora(*players, proposals=[voting(9351, JUNE)])


def test_a_payload_is_played_at_its_trigger_and_survives_a_handover(agora):
    """Rule 2716."""
    agora.say("Ada", SCHEDULE.format("2026-06-10 08:00 UTC", "I vote FOR 9351. I give Ben all my spendies."))
    agora.say("Ben", "I give Ada 1 spendy.")
    agora.game = open_game(agora.export(), agora.game.pack, FirstLot())
    agora.until("2026-06-10T07:59:00Z")
    assert not agora.proposal(9351).ballots
    agora.wait(minutes=1)
    assert ("Ada" in agora.proposal(9351).ballots, agora["[Ben.spendies, Ada.items]"]) == (True, [16, []])


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("2026-06-09T12:30:00Z", "09T12:30"), ("noon tomorrow", "09T12:00"), ("9 June 2026 at 3 pm UTC", "09T15:00"),
        ("June 9th, 14:00 +02:00", "09T12:00"), ("24 hours from now", "09T09:01"),
        ("00:00 UTC on 2026-06-10", "10T00:00"),
    ],
)  # fmt: skip
def test_a_trigger_is_read_as_people_write_it(agora, said, meant):
    agora.say("Ada", SCHEDULE.format(said, "I push the boulder."))
    assert agora["Ada.items[0].trigger"] == time(f"2026-06-{meant}:00Z")


@pytest.mark.parametrize("said", ["2026-06-09 12:00 EST", "2026-06-31", "soon"])
def test_an_unclear_trigger_is_a_question_and_nothing_is_done_now(agora, said):
    agora.asks("Ada", SCHEDULE.format(said, "I vote FOR 9351."), "executor")
    assert (agora["Ada.spendies"], agora.proposal(9351).ballots) == (9, {})


def test_the_fee_limits_the_trigger(agora):
    agora.refuses("Ada", SCHEDULE.format("2026-06-11", "I vote FOR 9351."), "no later than")
    agora.refuses("Ada", SCHEDULE.format("2026-06-08", "I vote FOR 9351."), "has passed")


def test_a_payload_cannot_schedule_another_and_its_unread_words_are_reported(agora):
    inner = SCHEDULE.format("in 1 hour", "I push the boulder.")
    agora.say("Ada", SCHEDULE.format("in 1 hour", f"{inner}\n\nI frob the knob, probably."))
    agora.wait(hours=3)
    assert agora["[Ada.spendies, game.boulder_height]"] == [7, 0]
    assert "only in person" in agora.told("custom")[-1] and "did not understand" in agora.told("warning")[-1]


@pytest.mark.parametrize(
    ("said", "text", "days"),
    [
        ("I pledge to give Ben 5 spendies if e votes FOR 9351.", "to give Ben 5 spendies if e votes FOR 9351", 60),
        ("I pledge not to submit proposals for the next week.", "not to submit proposals", 7),
        ("I pledge, with a time window of 30 days, to be good.", "to be good", 30),
        ("I make the following pledge:\n{\nI will vote FOR 9351.\n}", "I will vote FOR 9351.", 60),
    ],
)
def test_a_pledge_is_kept_until_its_window_ends(agora, said, text, days):
    """Rule 2450."""
    agora.say("Ada", said)
    assert (agora["Ada.spendies"], agora.proposal(9351).ballots) == (9, {})
    agora.wait(days=days, minutes=-1)
    assert agora["Ada.items[0].text"] == text
    agora.wait(minutes=1)
    assert agora["Ada.items"] == []


def test_only_the_notary_gets_rid_of_a_pledge(agora):
    """Rules 2450, 2608."""
    agora.say("Ada", "I pledge to be good.")
    agora.say("Not", 'I title Pledge 1 "Goodness".')
    agora.refuses("Ada", 'I transfer "Goodness" to Ben.', "do not let")
    agora.intends("Not", "without objection", "destroy Ada's pledge")
    assert agora["Ada.items"] == []


def test_cashing_a_promise_acts_for_its_creator(agora):
    """Rule 2618."""
    agora.say("Ada", 'I grant Ben the following promise, titled "Tip": {I transfer 3 spendies to the bearer.}')
    agora.say("Ben", 'I transfer "Tip" to Not.')
    agora.refuses("Ben", 'I cash "Tip".', "is Not's")
    agora.say("Not", "I cash Ada's promise.")
    assert agora["[Ada.spendies, Not.spendies, items('promise')]"] == [6, 3, []]


def test_a_new_promise_can_be_handed_on_in_the_same_message(agora):
    agora.say("Ada", 'I create this promise, titled "Tip": {I give Ben 1 spendy.}\n\nI transfer this promise to Ben.')
    agora.say("Ada", "I create the following promise and transfer it to the Library: {I give Ben 2 spendies.}")
    assert agora["[each.owner.name for each in items('promise')]"] == ["Ben", "Library"]
    agora.refuses("Ada", "I transfer this promise to Ben.", "which of your promises")


def test_a_promise_with_conditions_waits_for_the_notary(agora):
    agora.say("Ada", "I grant the Library a promise: {Cashing condition: it rains. I give the casher 3 spendies.}")
    agora.asks("Ben", "I cash this promise.", "notary")
    agora.say("Ada", "I revoke my promise from the Library.")
    assert agora["[Ada.spendies, items('promise')]"] == [9, []]


def test_a_contract_owns_things_until_its_last_party_leaves(agora):
    """Rule 1742."""
    agora.say("Ada", 'I create the following contract, named "Hat Fund":\n\n---\nParties share hats.\n---')
    agora.refuses("Ben", 'I create a contract named "Ada": {Nothing.}', "could be mistaken")
    agora.say("Ben", "I transfer 5 spendies to Hat Fund.")
    agora.refuses("Ben", "I transfer 2 spendies from Hat Fund to myself.", "is a party to")
    agora.asks("Ada", "I transfer 2 spendies from the Hat Fund to myself.", "notary")
    agora.say("Ada", 'I amend Hat Fund to read: {Parties keep hats.} I leave the contract "Hat Fund".')
    assert (agora["Ada.spendies"], agora.game.player("Hat Fund")) == (11, None)
    assert agora.game.player("Lost and Found Department").holdings == {"spendies": 3}


def test_a_contract_is_shredded_without_two_objections(agora):
    agora.say("Ada", "I create the following contract: {Parties share hats.}")
    agora.refuses("Ben", "I shred Contract 1.", "without 2 objections")
    agora.intends("Ben", "without 2 objections", "shred Contract 1")
    assert agora["items('contract')"] == []


def test_the_notary_says_whether_a_contract_gives_leave_to_act(sit):
    """Rule 2466."""
    table = sit({"name": "Ada", "holdings": {"coins": 9}}, "Ben")
    made = table.mail("Ada", 'I create a contract named "Pact": {Each party can act on behalf of the others.}')
    table.mail("Ben", "I become a party to Pact.")
    table.mail("Ben", "I act on behalf of Ada to transfer 2 coins to myself.")
    assert table.holdings("Ben") == {}
    question = next(each for each in table.game.state.questions.values() if each.entry == made)
    table.rule(Decide(made, question.id, question.doubt.options[0].actions))
    table.mail("Ada", "I leave Pact.")
    table.mail("Ben", "I act on behalf of Ada to transfer 2 coins to myself.")
    assert table.holdings("Ben") == {"coins": 2}
