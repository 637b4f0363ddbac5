"""Every word is understood, asked about or shown."""

import random
import re

import pytest

from bot.game.actions import Argue, Object, Vote
from bot.reading.clause import MEANINGS, UNREAD
from bot.reading.lexicon import lexicon_of
from bot.reading.reader import read
from bot.text.notation import Ahead, Anything, Phrase, Slot, pieces
from tests.reading.games import game_of, gist, letter, reading
from tests.reading.samples import SAMPLES

UNKNOWN = ("zorp", "blick", "quaffle", "snerd", "vrang", "plim")
# Quoted words are not the sender's, and an officer's post (a case file or a report) is read by its layout.
NOT_PROSE = re.compile(r"^[>|]|^-- $|wrote:|From:|^=== |REPORT", re.M)
ACTING = [
    each
    for each in SAMPLES
    if "?" not in each.gist and each.gist not in ("nothing", "other") and not NOT_PROSE.search(each.text)
]


def unread(text, **context):
    return [each.text for each in reading(f"{text}\n", **context).unread]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_unknown_words_anywhere_in_an_acting_message_are_never_dropped(seed):
    dice = random.Random(seed)
    for sample in ACTING:
        at = dice.choice([0, *(gap.start() for gap in re.finditer(r"\s+", sample.text))])
        words = " ".join(dice.sample(UNKNOWN, dice.randint(1, 4)))
        text = f"{sample.text[:at]} {words} {sample.text[at:].lstrip(' ')}".lstrip(" ")
        made = reading(text, **sample.context)
        kept = all(word in repr((made.actions, made.unread)) for word in words.split())
        assert kept or made.doubts or (made.unread and not made.actions), text


@pytest.mark.parametrize(
    "text",
    [
        "At midnight I deregister.",
        "Come the revolution I transfer 5 coins to Bo.",
        "I vote FOR all, 703 aside.",
        "I vote FOR 701 modulo the typo.",
        "I transfer 5 coins to Bo upon eir return.",
        "I transfer -5 coins to Bo.",
    ],
)
def test_words_that_run_into_a_clause_make_it_a_question(text):
    assert gist(f"{text}\n") == "?"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I vote FOR 701.", []),
        ("Hi all,\n\nI hereby vote FOR 701, please.\n\nThanks,\nwren", []),
        ("I vote FOR 701 because naps are good.", ["because naps are good."]),
        ("I transfer 5 coins to Bo. What a week.", ["What a week."]),
        ("701: FOR (a fine idea)", ["(a fine idea)"]),
    ],
)
def test_a_reason_a_remark_or_another_sentence_is_unread_beside_its_action(text, words):
    made = reading(f"{text}\n")
    [action] = made.actions
    assert not made.doubts
    assert [(each.text, each.beside) for each in made.unread] == [(each, action.lines) for each in words]


def test_a_short_reply_to_a_matter_of_the_game_is_unread():
    assert unread("> Could you send the 15 coins?\n\nHere you go.") == ["Here you go."]
    assert unread("> wren  100  20\n\nThat's wrong.", subject="Re: [Accountor] Ledger") == ["That's wrong."]
    assert unread("> Anyone free?\n\n32 is yours.") == ["32 is yours."]
    assert unread("> Lunch at one?\n\nHere you go.") == []


def test_a_drawing_under_a_quotation_is_unread():
    drawing = " _   _\n| | | |\n|_| |_|"
    assert unread(f"> I intend, with 2 support, to paint the flag green.\n\n{drawing}") == ["_ _ | | | | |_| |_|"]


def test_a_first_line_that_may_be_a_title_is_kept_in_the_text_and_shown():
    made = reading("I submit the following proposal:\n\nMore Tea\n\nRepeal Rule 5.\n")
    assert [(each.title, each.text) for each in made.actions] == [(None, "More Tea\n\nRepeal Rule 5.")]
    assert [each.text for each in made.unread] == ["More Tea"]


def test_the_last_paragraph_of_a_text_with_no_delimiters_is_shown_unless_it_reads_as_an_instruction():
    assert unread("Proposal: Tea\n\nRepeal Rule 5.\n\nScanned for viruses.") == ["Scanned for viruses."]
    assert unread("Proposal: Tea\n\nRepeal Rule 5.\n\nRepeal Rule 6.") == []


def test_an_action_among_a_cases_evidence_is_also_shown():
    assert unread('I CFJ: "Tea is soup."\n\nEvidence:\nRule 5.\nI vote FOR 701.') == [
        "Evidence: Rule 5. I vote FOR 701."
    ]


def test_with_no_action_only_what_may_concern_the_game_is_unread():
    assert unread("What a week.") == []
    assert unread("Somebody should look at 701.") == ["Somebody should look at 701."]
    assert unread("I like naps.") == ["I like naps."]
    assert unread("> Any news?\n\nWhat a week.", sender="Stranger") == ["What a week."]


def test_a_judges_verdict_word_on_their_case_is_at_least_a_question():
    assert gist("All told, that smells FALSE to me.\n", subject="Re: CFJ 31") == "?"


def test_a_question_about_one_clause_hides_no_other():
    assert gist("I transfer 5 coins to Nobody.\nI vote FOR 701.\n") == "vote 701 FOR; ?"


def test_an_offered_reading_is_never_the_opposite_of_what_was_said():
    for text in ("Under no circumstances am I FOR 701.", "Anything but FOR on 701.", "I vote FOR all, 703 aside."):
        offered = [a for doubt in reading(f"{text}\n").doubts for option in doubt.options for a in option.actions]
        assert not [each for each in offered if isinstance(each, Vote)], text
    [doubt] = reading("I withdraw my objection.\n").doubts
    assert {(type(each), each.withdrawn) for option in doubt.options for each in option.actions} == {(Object, True)}


def test_a_questions_reason_is_true():
    [doubt] = reading("I revoke 400 coins from Bo.\n").doubts
    assert ("proposal" not in doubt.reason, doubt.office) == (True, "accountor")


def test_two_meanings_are_told_apart_in_words():
    [doubt] = reading("I destroy 2, 3 in Granary 1.\n", game="agora-2008").doubts
    assert [each.label.startswith("use granary (") for each in doubt.options] == [True, True]


def test_gratuitous_arguments_are_added_to_their_case():
    [argued] = reading("Gratuitous: the shed was sold in May.\n", "Ada", "Re: CFJ 31").actions
    assert (type(argued), argued.case, argued.text) == (Argue, 31, "Gratuitous: the shed was sold in May.")


def test_a_cases_arguments_need_no_heading_and_run_past_a_quotation():
    [call] = reading('I CFJ: "Tea is soup."\n\nThe rule says:\n> Soup is hot.\nSo is tea.\n').actions
    assert call.arguments == "The rule says:\n> Soup is hot.\nSo is tea."


def test_a_bare_answer_to_mail_that_the_bot_lacks_is_a_question():
    game = game_of.__wrapped__()
    game.state.intents.popitem()
    assert read(letter("I object.\n"), game).actions
    assert not read(letter("I object.\n", parent="lost@x"), game, lambda: None).actions


@pytest.mark.parametrize("reply", ["Yes.", "I vote yes"])
def test_with_one_open_proposal_a_yes_in_its_thread_is_a_ballot(reply):
    game = game_of.__wrapped__("mornington")
    for key, proposal in list(game.state.proposals.items()):
        if proposal.id != 701:
            del game.state.proposals[key]
    [vote] = read(letter(f"{reply}\n", subject="Re: Proposal 701: Longer Naps"), game).actions
    assert (game.pack.voting.words[vote.choice.value], vote.proposals) == ("for", (701,))


def test_words_round_an_officers_post_are_unread_beside_it():
    post = "ACCOUNTOR'S REPORT\n\nPlayer  Coins\nAda     50\nBo      50\n"
    made = reading(f"Blorp zib quux.\n\n{post}", "Cy", "[Accountor] Report")
    assert [(each.text, each.beside) for each in made.unread] == [("Blorp zib quux.", made.actions[0].lines)]


def test_a_ballot_that_gives_only_a_title_is_stored_by_it():
    [by_title], [by_number] = reading("Free Soup: FOR\n").actions, reading("704 Free Soup: FOR\n").actions
    assert (by_title.titles, by_title.proposals, by_number.proposals) == (("Free Soup",), (), (704,))


def test_the_rest_is_a_question_if_it_could_replace_an_earlier_ballot():
    game = game_of.__wrapped__("mornington")
    game.proposal(702).ballots["wren"] = game_of().proposal(702).ballots["Cy"]
    made = read(letter("I vote FOR 701 and AGAINST the rest.\n"), game)
    assert [option.actions[0].scope for option in made.doubts[0].options] == ["unvoted", "rest"]


def test_a_logged_action_under_a_condition_is_shown():
    assert unread("If there exists no such case, I initiate one.\n")


def test_a_sentence_in_another_script_is_shown_though_nothing_in_it_is_known():
    assert unread("Я голосую за.\n") == ["Я голосую за."]
    assert not unread("Nice, α and β agree.\n")


def test_a_header_at_the_end_of_a_proposals_text_is_shown():
    assert unread("Proposal: Hats\n{Hats exist.\n\nThey do.\nAI: 2}\n") == ["AI: 2"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_an_unknown_word_in_place_of_any_other_is_never_dropped(seed):
    dice = random.Random(seed)
    for sample in (each for each in ACTING if "judge" not in each.gist):  # a judge's essay belongs to the judgement
        old, new = dice.choice([*re.finditer(r"[A-Za-z]+", sample.text)]), dice.choice(UNKNOWN)
        text = sample.text[: old.start()] + (new if old[0].islower() else new.title()) + sample.text[old.end() :]
        made = reading(text, **sample.context)
        assert made.doubts or not made.actions or new in repr((made.actions, made.unread)).lower(), text


def test_no_clause_has_a_wildcard_whose_words_are_lost():
    """A phrase that takes any word must be kept as unread, or belong to an action that keeps its words as typed."""
    logged = {"On_a_thing", "Declaration", "Pledge", "Notice", "Bought"}
    shown = {"Figure_of_speech", "Draft_label", "Evidence", "Unknown_poll"}
    rules = lexicon_of(game_of().pack).grammar.phrases
    wildcards = {Anything(), *map(Slot, ("word", "words", "capitalised", "past", "foreign_word", "proper_noun"))}
    waiting = {"head", "next_head", "command", "quiet_lead", "courteous", "hedge", "fact", *MEANINGS} & rules.keys()
    passed = {*UNREAD, *logged, *shown}
    while waiting := waiting - passed:
        passed.add(name := waiting.pop())
        tests = [each for piece in pieces(rules[name]) if isinstance(piece, Ahead) for each in pieces(piece)]
        taking = [piece for piece in pieces(rules[name]) if not any(piece is each for each in tests)]
        assert wildcards.isdisjoint(taking), name
        waiting |= {piece.name for piece in taking if isinstance(piece, Phrase)}


def test_a_comment_between_the_statements_of_two_cases_is_shown():
    assert unread('I CFJ on these:\n"Tea is soup." [the main one]\n"Soup is tea."') == ["[the main one]"]


def test_a_header_that_is_not_understood_is_shown_wherever_the_proposal_is_submitted():
    proposal = "Title: Tea\nAuthor: Pip\n{Repeal Rule 5.}"
    assert unread(f"I submit this proposal:\n\n{proposal}") == ["Author: Pip"]
    assert unread(f"{proposal}\n\nI submit the above proposal.") == ["Author: Pip"]


@pytest.mark.parametrize("lead", ["I judge CFJ 31 TRUE.", 'I CFJ: "Tea is soup."\n\nArguments:'])
@pytest.mark.parametrize(
    "words", ["I pay Bo what I owe em.", "Put me down as FOR on 701.", "Consider me deregistered."]
)
def test_what_may_be_an_action_is_not_lost_in_an_essay(lead, words):
    essay = "The rule is clear, and nothing in the custom of the game is against it. " * 4
    assert unread(f"{lead}\n\n{essay}\n\n{words}") == [words]
