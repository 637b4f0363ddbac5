"""Every word of the notice that heads an officer's post is understood, asked about or shown."""

import pytest

from bot.game.actions import Assign, Distribute
from tests.reading.games import reading

FILE = "\n\n=== CFJ 32 ===\n\nSoup is an asset.\n\n" + "=" * 40 + "\n"
TABLE = "\n\nID    Author   AI    Title\n----------------------------\n705   wren     1.0   Odd Socks\n"
POSTS = {Assign: ("Dee", FILE), Distribute: ("Ada", TABLE)}


def posted(kind, notice):
    officer, rest = POSTS[kind]
    return reading(notice + rest, officer)


@pytest.mark.parametrize(
    ("kind", "notice"),
    [
        (Assign, "The below is CFJ 32. I assign it to Ada."),
        (Assign, "The below is CFJ 32 and I hereby assign it to Dr. Moss."),
        (Distribute, "As Promotor, I distribute the proposals below:"),
        (
            Distribute,
            "I distribute the proposal below, and remove it from the pool. The Assessor is the vote collector, and\n"
            "the quorum is 5. The options are FOR and AGAINST (PRESENT and conditional votes are also valid).",
        ),
    ],
)
def test_a_usual_notice_leaves_nothing_over(kind, notice):
    made = posted(kind, notice)
    assert (type(made.actions[0]), made.doubts, made.unread) == (kind, (), ())


@pytest.mark.parametrize(
    ("kind", "notice"),
    [
        (Assign, "The below is CFJ 32. I assign it to Ada if e wants it."),
        (Assign, "The below is CFJ 32. Tomorrow I assign it to Ada."),
        (Assign, "The below is CFJ 32. I assign it to Ada. Just kidding."),
        (Distribute, "Please note:\nI distribute the following tomorrow:"),
        (Distribute, "At midnight I distribute the following."),
        (Distribute, "I distribute the following, effective Monday."),
        (Distribute, "Tomorrow these are hereby distributed."),
        (Distribute, "I distribute the following, but not 705."),
        (Distribute, "Unless wren objects, I distribute the following."),
    ],
)
def test_a_post_that_may_be_put_off_or_taken_back_is_a_question(kind, notice):
    made = posted(kind, notice)
    [doubt] = made.doubts
    assert (made.actions, type(doubt.options[0].actions[0])) == ((), kind)


@pytest.mark.parametrize(
    ("kind", "notice"),
    [
        (Assign, "The below is CFJ 32.\nI assign it to Ada, and transfer 5 coins to Bo."),
        (Distribute, "I distribute the following.\nI vote FOR it."),
        (Distribute, "The quorum is 4.\nI distribute the following and vote FOR 705."),
    ],
)
def test_another_deed_in_a_notice_is_a_question(kind, notice):
    made = posted(kind, notice)
    assert (type(made.actions[0]), [doubt.lines for doubt in made.doubts]) == (kind, [(2, 2)])


@pytest.mark.parametrize(
    ("kind", "notice", "words"),
    [
        (
            Assign,
            "I assign CFJ 32 to Ada, who is late with another.",
            "I assign CFJ 32 to Ada, who is late with another.",
        ),
        (Distribute, "I distribute the following. Votes close on Friday.", "Votes close on Friday."),
        (Distribute, "I distribute the following. I apologise for the delay.", "I apologise for the delay."),
        (Distribute, "Since wren asked, I distribute the following.", "Since wren asked, I distribute the following."),
    ],
)
def test_other_words_in_a_notice_are_shown(kind, notice, words):
    made = posted(kind, notice)
    assert (type(made.actions[0]), made.doubts, [each.text for each in made.unread]) == (kind, (), [words])


def test_a_condition_on_a_step_before_the_posts_own_deed_is_only_shown():
    made = posted(Distribute, "I distribute the following. If it is still in the pool, I remove it.")
    assert (type(made.actions[0]), made.doubts, len(made.unread)) == (Distribute, (), 1)


def test_the_officers_own_words_between_the_parts_of_a_post_are_shown():
    made = posted(Distribute, "I distribute the following.\n\nAs it is such a good one, I vote FOR 705.")
    assert [each.text for each in made.unread] == ["As it is such a good one, I vote FOR 705."]


def test_the_officers_own_words_between_the_tables_of_a_report_are_shown():
    tables = "Player  Coins\nAda     50\nBo      50\n", "Player  Spendies\nAda     20\nBo      20\n"
    aside = "As I owe em, I give Bo 5 coins."
    made = reading(f"ACCOUNTOR'S REPORT\n\n{tables[0]}\n{aside}\n\n{tables[1]}", "Cy", "[Accountor] Report")
    assert [each.text for each in made.unread] == [aside]


def test_the_officers_own_words_just_under_a_table_are_shown():
    report = "Assessor's report\n\nHistory\n-------\n02 Mar  Ada votes\n01 Mar  Payday\n"
    made = reading(report + "I give Ada 5 coins.\n", "Bo", "[Assessor] Weekly report")
    assert [each.text for each in made.unread] == ["I give Ada 5 coins."]
