"""A forecast made against an earlier game is either the true reading or known to be stale."""

import pytest

from bot.game.portable import open_game
from bot.game.table import NoDice
from bot.packs.loading import load_pack
from bot.reading.forecasts import still_true
from bot.reading.reader import forecast, read
from tests.reading.games import game_of, letter, state
from tests.reading.samples import SAMPLES

LETTERS = [letter(each.text, **each.context) for each in SAMPLES if "game" not in each.context]


def before_the_distribution(earlier):
    del earlier["proposals"][0], earlier["proposals"][1]


def before_the_cases_and_intents(earlier):
    del earlier["cases"], earlier["intents"]


def before_some_had_joined(earlier):
    earlier["players"] = [each for each in earlier["players"] if each["name"] not in ("Dr. Moss", "Zed", "Dee")]


def with_other_officers_and_balances(earlier):
    for player in earlier["players"]:
        player.update(offices=[], holdings={}, active=not player["active"])


@pytest.mark.parametrize(
    "change",
    [before_the_distribution, before_the_cases_and_intents, before_some_had_joined, with_other_officers_and_balances],
)
def test_a_forecast_that_holds_is_the_reading(change):
    change(earlier := state())
    then, now = open_game(earlier, load_pack("agora"), NoDice()), game_of()
    made = [(each, *found) for each in LETTERS if (found := forecast(each, then))]
    holding = [(each, reading) for each, reading, answers in made if still_true(answers, now)]
    assert [each.text for each, reading in holding if reading != read(each, now)] == []
    assert any(reading != read(each, now) for each, reading, _ in made)  # so that the change did matter


@pytest.mark.parametrize(
    "text", ["I transfer 5 coins to Bo.", "I vote FOR 701.", "I think that Rule 12 is fine.", "CFJ: Tea is soup."]
)
def test_everyday_mail_can_be_read_ahead_while_balances_change(text):
    earlier = state()
    for player in earlier["players"]:
        player["holdings"] = {}
    _, answers = forecast(letter(text), open_game(earlier, load_pack("agora"), NoDice()))
    assert still_true(answers, game_of())


@pytest.mark.parametrize(
    "mail", [letter("If I have 5 coins, I transfer 5 coins to Bo."), letter("I object.", parent="intent@x")]
)
def test_what_hangs_on_more_of_the_game_waits_for_its_turn(mail):
    assert forecast(mail, game_of()) is None
