"""What a gist does not show: lines, classes, a question's details, the thread and the limits."""

import pytest
from msgspec.structs import replace

from bot.game.actions import Perform, Transfer, Vote
from bot.game.ballot_choices import Conditional, Endorse, Outcome, Unsettled, Votes, Word
from bot.game.game import NoDice
from bot.game.intents.referents import intents_that_fit
from bot.game.moves import Reading, Source
from bot.game.play.state_document import open_game
from bot.mail.letter import Nature
from bot.packs.loading import load_pack
from bot.reading.layout.blocks import own_text
from bot.reading.reader import read
from tests.commands import invoke
from tests.reading.games import OPENED, game_of, gist, letter, reading, state
from tests.table import Table

FOR, AGAINST = Word(value="FOR"), Word(value="AGAINST")


def changed_game(change):
    document = state()
    change(document)
    return open_game(document, load_pack("agora"), NoDice())


def test_each_action_knows_its_lines_and_the_message_its_classes():
    made = reading("Hello.\n\nI transfer 5 coins\nto Bo.\n\n> 701~  Ada  1.0  Longer Naps\nFOR\n\nCFJ: Tea is soup.\n")
    assert [action.lines for action in made.actions] == [(3, 4), (7, 7), (9, 9)]
    assert made.classes == ("public action", "vote", "CFJ")


@pytest.mark.parametrize("fields", [{"public": False}, {"nature": Nature.AUTOMATIC}, {"nature": Nature.BOUNCE}])
def test_discussion_and_machines_mail_are_chat(fields):
    assert read(letter("I vote FOR 701.\n", **fields), game_of()) == Reading(classes=("chat",))


def test_mail_to_the_bot_alone_is_read_and_a_request_there_is_an_act():
    made = read(letter('701: FOR\nPlease withdraw my proposal "Odd Socks".\n', forum=None, public=False), game_of())
    assert (made.classes, made.doubts) == (("vote", "proposal"), ())


def test_what_was_said_is_kept_for_the_rules_to_resolve():
    made = reading("I endorse the Assessor on 701 and vote FOR the rest. I give Bo all my coins.\n")
    assert made.actions == (
        Vote(lines=(1, 1), choice=Endorse(office="assessor"), proposals=(701,)),
        Vote(lines=(1, 1), choice=FOR, scope="rest"),
        Transfer(lines=(1, 1), asset="coins", amount="all", to="Bo"),
    )


@pytest.mark.parametrize(
    ("ballot", "test", "then", "otherwise"),
    [
        ("FOR if Bo votes AGAINST, otherwise AGAINST", Votes(player="Bo", value="AGAINST"), FOR, AGAINST),
        ("FOR unless Bo votes on 702, in which case AGAINST", Votes(player="Bo", proposal=702), AGAINST, FOR),
        ("if Bo does not vote, FOR; else AGAINST", Votes(player="Bo"), AGAINST, FOR),
        ("FOR if 702 passes", Outcome(proposal=702), FOR, None),
        ("FOR if Free Soup fails, AGAINST otherwise", Outcome(proposal=704), AGAINST, FOR),
        ("ENDORSE Bo if e has voted, else FOR", Votes(player="Bo"), Endorse(player="Bo"), FOR),
        ("FOR if Bo votes FOR and it rains", Unsettled(text="Bo votes FOR and it rains"), FOR, None),
    ],
)
def test_a_condition_is_kept_with_its_branches_the_right_way_round(ballot, test, then, otherwise):
    [vote] = reading(f"701: {ballot}\n").actions
    assert vote.choice == Conditional(test=test, then=then, otherwise=otherwise)


@pytest.mark.parametrize("text", ["I change my vote on 701 to FOR.", "I change my votes as follows:\n701: FOR"])
def test_a_change_of_vote_says_so(text):
    assert [vote.change for vote in reading(text).actions] == [True]


def test_a_near_miss_is_suggested_to_the_right_officer():
    ballot, payment = reading("701: AGAINT\n\nI transfer 5 coins to Adda.\n").doubts
    assert (ballot.lines, ballot.office, ballot.proposals) == ((1, 1), "assessor", (701,))
    assert [(each.label, each.actions) for each in ballot.options] == [
        ("701: AGAINST", (Vote(lines=(1, 1), choice=AGAINST, proposals=(701,)),))
    ]
    assert (payment.office, payment.reason) == ("accountor", 'Nobody on the roster is called "Adda".')
    assert payment.options[0].actions == (Transfer(lines=(3, 3), asset="coins", amount=5, to="Ada"),)


@pytest.mark.parametrize("opening", ["I submit this proposal:\nTitle: Tea", "Proposal: Tea", "Title: Tea"])
@pytest.mark.parametrize("index", ["AI: 2\nAI: 3", "AI: high"])
def test_a_doubt_about_a_proposals_headers_is_one_question_about_all_of_it(opening, index):
    text = f"{opening}\n{index}\n{{\nRepeal Rule 5.\n}}\n"
    assert [doubt.lines for doubt in reading(text).doubts] == [(1, text.count("\n"))]


def test_all_is_in_doubt_while_two_batches_are_open():
    game = changed_game(lambda document: document["proposals"][3].update(opened="2026-05-05T09:00:00Z"))
    assert read(letter("I vote FOR all proposals.\n"), game).doubts[0].proposals == (701, 702, 703, 704)
    assert read(letter("I vote FOR all open proposals.\n"), game).actions[0].scope == "all"
    assert read(letter("I vote FOR all in this batch.\n\n> 702~ Cy\n"), game).actions[0].proposals == (701, 702, 703)


def test_a_bare_answer_finds_its_intent_in_the_thread():
    game = changed_game(lambda document: None)
    intent = next(iter(game.state.intents.values()))
    intent.source = Source(entry=7)
    [objection] = read(letter("I object.\n"), game, lambda: 7).actions
    assert intents_that_fit(game, objection.described) == [intent]


def test_an_intent_carries_the_action_that_performing_it_would_do():
    [intent] = reading("I intend, without objection, to transfer 5 coins to Bo.\n").actions
    assert intent.action == Transfer(asset="coins", amount=5, to="Bo")


def test_a_proposal_may_be_titled_by_the_subject():
    assert gist("Each player has a hat.\n", subject="Proposal: Hats") == "propose Hats Each player has a hat."
    assert gist("Each player has a hat.\n", subject="Re: Proposal: Hats") == "nothing"


def test_a_proposal_declares_its_classes():
    [modest] = reading("#submit proposal\nTea\nThis is a Modest Proposal.\n", game="ackanomic").actions
    [typed] = reading("Proposal - Tea [Amendment, Repeal]\n\nRepeal Rule 5.\n", game="mornington").actions
    assert (modest.classes, typed.classes) == (("modest",), ("amendment", "repeal"))


def test_a_pack_adds_a_verb_in_one_line(tmp_path):
    (tmp_path / "packs" / "ours").mkdir(parents=True)
    (tmp_path / "packs" / "ours" / "pack.toml").write_text('extends = "agora"\nwords.verbs.ours.give = ["bestow"]\n')
    game = open_game(state(), load_pack("ours", tmp_path), NoDice())
    assert read(letter("I bestow 5 coins to Bo.\n"), game).actions[0].to == "Bo"


def test_own_text_is_the_same_with_and_without_a_footer():
    footer = "_" * 47 + "\nbusiness mailing list -- business@lists.example\nTo unsubscribe, ask.\n"
    text = "I submit this proposal:\n" + "_" * 30 + "\nRepeal Rule 5.\n" + "_" * 30
    assert own_text(f"{text}\n{footer}") == own_text(f"{text}\n") == text


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("I destroy 1 coin.\n" * 501, "more than 500 actions"),
        ("I destroy 1 coin 101 times.\n", "more than 100 times"),
        ("I do the following 90 times: {90 times: {I destroy 1 coin.}}\n", "more than 500 actions"),
        ("I destroy " + "9" * 19 + " coins.\n", "18 digits"),
        (">" * 101 + " hello\n", "more than 100 deep"),
        ("Twice: {" * 7 + "I destroy 1 coin." + "}" * 7, "nested more than 6 deep"),
        ("701: " + "FOR if a, else " * 80, "nested too deeply"),
        ("=== CFJ 1 ===\n\n" * 1000, "too tangled"),
    ],
    ids=range(8),
)
def test_a_message_past_a_limit_is_one_question_with_the_reason(text, reason):
    made = reading("I vote FOR 701.\n" + text)
    assert not made.actions
    assert [(doubt.lines, reason in doubt.reason) for doubt in made.doubts] == [((0, 0), True)]


def test_an_essay_may_quote_many_messages_without_marks():
    assert gist("Consider these.\n\n" + "Bo wrote:\nI deregister.\n\nSo much for that.\n\n" * 400) == "nothing"


def test_an_endless_sentence_is_a_question_if_it_may_act_and_hides_no_other():
    assert gist("la " * 2000 + "and so I vote FOR 701.\nI deregister.\n") == "deregister; ?"
    assert gist("la " * 2000 + "\n") == "nothing"


def test_the_command_marks_each_line(tmp_path):
    table = Table(tmp_path, {"name": "Ada", "holdings": {"coins": 9}}, "Bo")
    body = "> Pay up.\nFine.\n[grumble]\nI give Bo 5 coins.\nI give Boo 1 coin.\n-- \nAda\n"
    headers = "From: ada@players.example\nList-Id: <business.lists.example>\nSubject: Debts\n\n"
    (tmp_path / "one.eml").write_text(headers + body)
    assert table.cli("read", "one.eml").splitlines() == [
        "From:    Ada",
        "Subject: Debts",
        "Classes: public action",
        "",
        "   1 quotation | > Pay up.",
        "   2 unread    | Fine.",
        "   3 unread    | [grumble]",
        "   4 transfer  | I give Bo 5 coins.",
        "   5 question  | I give Boo 1 coin.",
        "   6 signature | --",
        "   7 signature | Ada",
        "",
        "Actions",
        "  line 4: transfer  asset coins, amount 5, to Bo",
        "",
        "Questions",
        '  line 5, for the Accountor: Nobody on the roster is called "Boo".',
        "    1. I give Bo 1 coin",
        "",
        "Unread",
        "  lines 2-3: Fine. [grumble]",
        "",
    ]


def test_the_command_gives_json_and_says_why_a_message_is_not_read(tmp_path):
    table = Table(tmp_path, "Ada")
    (tmp_path / "one.eml").write_text(
        "From: ada@players.example\nList-Id: <discussion.lists.example>\n\nI deregister.\n"
    )
    assert table.cli("read", "--json", "one.eml") == '{"actions":[],"review":[],"unread":[],"classes":["chat"]}\n'
    assert "Classes: chat (not read: discussion@lists.example is not a public forum)" in table.cli("read", "one.eml")


def test_the_command_says_when_a_file_has_no_mail(tmp_path, monkeypatch):
    monkeypatch.chdir(Table(tmp_path, "Ada").folder)
    (tmp_path / "empty.eml").touch()
    assert "holds no messages" in invoke("read", "empty.eml").stderr


def test_the_json_lists_a_motion_as_another_public_action(tmp_path):
    table = Table(tmp_path, "Ada", "Bo", cases=[{"id": 7, "statement": "Tea is soup.", "caller": "Bo", "judge": "Ada"}])
    (tmp_path / "one.eml").write_bytes(table.write("Ada", "I file a motion to extend CFJ 7."))
    assert '"kind":"other"' in (shown := table.cli("read", "--json", "one.eml"))
    assert '"is":"motion"' in shown


@pytest.mark.parametrize(
    ("attribution", "own"),
    [
        ("Bo Abbot wrote:", True),
        ("On 5/6/26 11:02 AM, Bo Abbot via business wrote:", True),
        ("On Wed, May 6, 2026 at 11:02 AM Bo Abbot wrote:", True),
        ("Bo wrote:", False),
        ("Bo Bo Abbot wrote:", False),
    ],
)
def test_mail_sent_again_is_known_for_ones_own_by_the_name_in_from(attribution, own):
    mail = replace(letter(f"TTttPF\n\n{attribution}\n> I vote FOR 701.\n"), name="Bo Abbot")
    made = read(mail, game_of())
    assert (bool(made.actions), bool(made.doubts)) == (own, not own)


@pytest.mark.parametrize("value", ["FOR", "Endorse Bo"])
def test_a_title_in_brackets_may_have_brackets_of_its_own(value):
    game = changed_game(lambda document: document["proposals"][0].update(title="Hats (take 3)"))
    made = read(letter(f"701 (Hats (take 3)): {value}\n"), game)
    assert ([vote.proposals for vote in made.actions], made.doubts) == ([(701,)], ())


def test_a_condition_within_a_repeat_is_tested_each_time():
    made = reading("I do the following 3 times: if I have at least 45 coins, I give Bo 5 coins.\n")
    assert [action.provided.continued for action in made.actions] == [False] * 3


def test_an_intent_to_act_on_anothers_behalf_is_performed_by_its_own_sponsor():
    intent = {"id": 1, "sponsor": "wren", "tabled": OPENED, "method": "objection"}
    game = changed_game(
        lambda state: state.update(intents=[intent | {"text": "act on behalf of Zed to sell the shed"}])
    )
    [performance] = read(letter("Without objection, I act on behalf of Zed to sell the shed.\n"), game).actions
    assert (type(performance), performance.by) == (Perform, None)


def test_a_subject_may_use_the_packs_own_word_for_a_proposal(tmp_path):
    (tmp_path / "packs" / "ours").mkdir(parents=True)
    (tmp_path / "packs" / "ours" / "pack.toml").write_text('extends = "agora"\nwords.proposal = ["bill"]\n')
    game = open_game(state(), load_pack("ours", tmp_path), NoDice())
    [bill] = read(letter("Each player has a hat.\n", subject="Bill: Hats"), game).actions
    assert (bill.title, bill.text) == ("Hats", "Each player has a hat.")


def test_a_vote_on_a_class_in_one_batch_leaves_out_the_other_batch():
    def open_two_later(document):
        for proposal in document["proposals"][2:4]:
            proposal["opened"] = "2026-05-05T09:00:00Z"

    text = "> 701~  Ada  1.0  Longer Naps\n\nI vote FOR all ordinary proposals in this distribution.\n"
    [vote] = read(letter(text), changed_game(open_two_later)).actions
    assert (vote.scope, vote.proposals) == ("listed", (701, 702))
