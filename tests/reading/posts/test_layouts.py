"""Posts as officers have written them by hand, old and new."""

import random
from decimal import Decimal
from textwrap import dedent

import pytest

from bot.game.actions import Assign, CallCase, Distribute, Report
from bot.game.facts import Deem
from bot.game.post_rows import Listed, Member, Published
from tests.reports.support import ADA, decision, recited, unread
from tests.table import Table


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    table = Table(tmp_path_factory.mktemp("game"), ADA, "Ben", "K.", "Mr. Oak", "K 2")
    table.enter(Deem("Ben", (CallCase(statement="Ben owns a hat."),)))
    game = table.game
    table.store.close()
    return game


SLASHES = dedent("""\
    PROMOTOR'S REPORT

    I hereby distribute the following, initiating a referendum on each. The
    vote collector is the Assessor and the quorum is 4.

    ID      Author(s)               AI    Title
    ---------------------------------------------------------------------------
    8530*   ben, Mr. Oak            3.0   Repeal Rule 8531
    8531g^  K., [1]                 1.5   A Title That the Mailer
    Wrapped

    The proposal pool contains the following proposals:

    ID      Author(s)               AI    Title
    ---------------------------------------------------------------------------
    8532    Ben                     1.0   Later

    [1] Ben, Mr. Oak

    Legend: <ID>* : Democratic proposal.
            <ID>g : Legacy ministry proposal.

    //////////////////////////////////////////////////////////////////////
    ID: 8530
    Title: Repeal Rule 8531
    Adoption index: 2.0
    Author: Ben
    Co-authors: Mr. Oak

    I vote FOR.

    > Kept
    ==========

    //////////////////////////////////////////////////////////////////////
    Title: Later
    Author: Ben

    I deregister.

    --
    Ada
""")
EQUALS = dedent("""\
    I initiate a referendum on both of these. Quorum: 3.

    ID         Author         AI     Name
    -----------------------------------------------------------------
    9276A~     Ben+           1.0    Second Try
    9282~      K 2+           2.0    Hats
    -----------------------------------------------------------------

    ==========
    ID 9276A
    Second Try (AI=1.0)
    author: Ben

    Again.

    ==========
    ID 9282
    Hats (AI=2.0)
    author: K 2
    coauthors: Ben, K.


    More hats.
""")
CHAMBERS = dedent("""\
    This distribution of proposals 5420-5421 initiates the decisions on them.

    NUM  FL  AI   SUBMITTER           TITLE
    5420 O1  1.5  Mr. Oak             Some Title
    5421 D0  2    Ben                 Another
""")
BLOCKS = dedent("""\
    RESOLUTION OF PROPOSALS 9101-9102
    =================================

    I hereby resolve the decisions below.

    Strength is 3 unless otherwise noted.
    $: player has voting strength 4

    PROPOSAL 9101 (Result: None)
    AUTHOR: Ben
    FOR (3): Ada$, k.,
    Mr. Oak
    AGAINST (0):
    PRESENT (1): Ben
    BALLOTS: 4
    AI (F/A): 10/0 (AI=1.0)
    POPULARITY: 0.750
    OUTCOME: ADOPTED
    [
    K.: Endorsement of Ada
    ]

    PROPOSAL 9102 (Hats)
    FOR (1): Ben
    OUTCOME: FAILED QUORUM

    I transfer 5 coins to Ben.
""")
GRID = dedent("""\
    Voting results for Proposals 7426-28:

    [This notice resolves the decisions on these proposals.]

    *7426  1.0  Ben         Hats
    x7427  1.0  Ben         x7426 Again
    !7428  3.0  K.

                7426  7427  7428

    Ben          4F    4A
    K 2                2F     P
    Mr. Oak     12F

    AI            1     1     3
    VI          *U*    0.5    0
    F/A         16/0   2/4   0/0

    Quorum        2     2     2
    Voters        2     2     1
""")
BOXED_GRID = dedent("""\
    I resolve the decision on the proposal below.

    ID     Author   AI   Title
    7961*  Ben      1    Hats

    |        | 7961 |
    |--------+------+
    |Ben     | FF   |
    |K.      | A    |
    |--------+------+
    |F/A     | 2/1  |
    |AI      | 1.0  |
    |V       | 2    |
""")
CASE_FILE = dedent("""\
    The below CFJ is 4203.  I assign it to K.

    ===============================  CFJ 4203  ===============================

          Ben owns a hat

    ==========================================================================

    Caller:                        Ben

    Judge:                         K.

    ==========================================================================

    Caller's Arguments:

    I judge this TRUE.

    ==========================================================================
""")
LEDGER = dedent("""\
    TREASUROR'S WEEKLY REPORT

    +------------+-------+------+----------+
    | Entity     | Coins | Wins | Spendies |
    +============+=======+======+==========+
    | Ben        | 1,204 |    2 |       20 |
    | K 2        |     0 |    0 |        - |
    | Mr. O...[1]|     7 |    1 |        3 |
    +------------+-------+------+----------+

    [1] Mr. Oak

    I pay Ben 3 coins.

    05 Mar  K. transfers 5 coins to Ben ("I transfer 5 coins to Ben, keep
            the hat")
""")
ROSTER = dedent("""\
    REGISTRAR'S REPORT

    a Player     Registered  Latest      Contact
    - ------     ----------  ------      -------
    + Ben        2020-01-02  "           ben at players.example
    + Gone       2020-01-02  (lost)
    - Mr. Oak    2011-03-04  2024-05-06  oak at trees dot example
""")
GAZETTE = dedent("""\
    COURT GAZETTE

    Open Cases
    ----------
    4201 assigned to Mr. Oak  (due Sunday)
    4203 unassigned           (called by Ben)

    Recent Judgements
    -----------------
    4199 judged TRUE by K.:  "I object" in a signature is no objection.
""")


def test_a_distribution_takes_rows_from_its_table_and_texts_from_below(game):
    recital = recited(game, SLASHES)
    distribute, report = recital.actions
    assert (distribute.quorum, report.office, recital.doubts) == (4, "promoter", ())
    first, second = distribute.proposals
    assert first == Listed(
        id=8530,
        title="Repeal Rule 8531",
        author="Ben",
        coauthors=("Mr. Oak",),
        ai=Decimal("3.0"),
        classes=("democratic",),
        text="I vote FOR.\n\n> Kept\n==========",
    )
    assert (second.id, second.title, second.classes) == (8531, "A Title That the Mailer Wrapped", ())
    assert (second.author, second.coauthors) == ("K.", ("Ben", "Mr. Oak"))
    assert unread(SLASHES, recital) == ["--", "Ada"]


def test_a_lettered_number_beside_the_plain_one_is_a_question_and_the_other_rows_stand(game):
    assert [(p.id, p.letter) for p in recited(game, EQUALS).actions[0].proposals] == [(9276, "A"), (9282, "")]
    recital = recited(game, EQUALS.replace("9282", "9276"))
    (only,) = recital.actions[0].proposals
    assert (only.id, only.author, only.coauthors, only.text) == (9276, "K 2", ("Ben", "K."), "More hats.")
    assert "9276A" in recital.doubts[0].reason


def test_a_row_that_cannot_be_read_is_a_question_unless_its_text_tells(game):
    recital = recited(game, SLASHES.replace("3.0", "---").replace("1.5", "---"))
    assert [(p.id, p.title, p.ai) for p in recital.actions[0].proposals] == [(8530, "Repeal Rule 8531", 2)]
    assert "8531 was not recorded" in recital.doubts[0].reason


@pytest.mark.parametrize("words", ["I intend to", "I forgot to", "I intend to deputise for the Promotor to"])
def test_a_distribution_that_is_only_spoken_of_is_not_made(game, words):
    assert [type(action) for action in recited(game, SLASHES.replace("I hereby", words)).actions] == [Report]


def test_a_distribution_with_chambers(game):
    listed = recited(game, CHAMBERS).actions[0].proposals
    assert [(p.id, p.ai, p.author, p.title) for p in listed] == [
        (5420, Decimal("1.5"), "Mr. Oak", "Some Title"),
        (5421, 2, "Ben", "Another"),
    ]


def test_a_resolution_in_blocks_and_the_officers_own_action_after_it(game):
    recital = recited(game, BLOCKS)
    assert recital.actions[0].results == (
        Published(
            id=9101,
            outcome="ADOPTED",
            votes={"Ada": "FOR", "K.": "FOR", "Mr. Oak": "FOR", "Ben": "PRESENT"},
            strengths={"Ada": 4, "K.": 3, "Mr. Oak": 3, "Ben": 3},
            for_=10,
            against=0,
            voters=4,
        ),
        Published(id=9102, outcome="FAILED QUORUM", votes={"Ben": "FOR"}, strengths={"Ben": 3}, voters=1),
    )
    assert unread(BLOCKS, recital) == ["I transfer 5 coins to Ben."]


@pytest.mark.parametrize(
    "muddle", ["OUTCOME: ADOPTD", "It failed.", "OUTCOME: ADOPTED\n\nPROPOSAL 9102 (Hats)\nOUTCOME: REJECTED"]
)
def test_an_unclear_outcome_is_a_question(game, muddle):
    recital = recited(game, BLOCKS.replace("OUTCOME: FAILED QUORUM", muddle))
    assert [result.id for result in recital.actions[0].results] == [9101]
    assert "9102" in recital.doubts[0].reason


@pytest.mark.parametrize("colon", [":", ""])
def test_a_result_with_its_voters_one_to_a_line(sit, colon):
    game = sit(ADA, "Ben", "K 2", "JT", game="ackanomic").game
    text = (
        "Results of Proposal 3651\n\n3/4 votes: Quorum achieved\n2/3 YES votes: Proposal accepted\n\n"
        f"YES{colon}\nBen (Hat Party)\nK 2\n\nNO{colon}\nJT\n\nABSTAINED{colon}\nAda\n\n> Hats\n"
    )
    recital = recited(game, text, "Acka: Proposal 3651 accepted")
    votes = {"Ben": "YES", "K 2": "YES", "JT": "NO"}
    assert recital.actions[0].results == (
        Published(id=3651, outcome="ADOPTED", votes=votes, for_=2, against=1, voters=3),
    )
    assert unread(text, recital) == ["> Hats"]


def test_results_under_a_plain_title_are_not_the_officers_own_votes(sit):
    game = sit(ADA, "Ben", game="mornington").game
    text = "Voting Results for Year Two, Week Seven\n\nProposal 402 - Doors\nFOR: Ben, Ada\nResult: Passed\n"
    recital = recited(game, text, "MN: Week Seven")
    assert [(result.id, result.outcome, result.voters) for result in recital.actions[0].results] == [
        (402, "ADOPTED", 2)
    ]
    assert unread(text, recital) == []
    untitled = recited(game, text.partition("\n\n")[2], "MN: Week Seven")
    assert (untitled.actions, len(untitled.doubts)) == ((), 1)


def test_a_report_in_a_layout_of_its_own_needs_a_title(game):
    report = recited(game, "Accountor's report\n\nDate of this report: today\n", "OFF: [Accountor] Crops report")
    assert report.actions[0].office == "accountor"
    assert recited(game, "The report will be late.\n", "OFF: [Accountor] Crops report") is None


def test_a_grid_with_blank_cells(game):
    results = recited(game, GRID).actions[0].results
    assert [(r.id, r.outcome, r.votes, r.for_, r.against, r.voters) for r in results] == [
        (7426, "ADOPTED", {"Ben": "FOR", "Mr. Oak": "FOR"}, 16, 0, 2),
        (7427, "REJECTED", {"Ben": "AGAINST", "K 2": "FOR"}, 2, 4, 2),
        (7428, "FAILED QUORUM", {"K 2": "PRESENT"}, 0, 0, 1),
    ]


def test_a_boxed_grid(game):
    (result,) = recited(game, BOXED_GRID).actions[0].results
    assert (result.outcome, result.strengths, result.for_, result.voters) == ("ADOPTED", {"Ben": 2, "K.": 1}, 2, 2)


def test_a_case_file_numbers_the_case_that_was_called(game):
    recital = recited(game, CASE_FILE)
    (key,) = game.state.cases
    statement = "Ben owns a hat"
    assert recital.actions == (
        Assign(lines=(1, 1), judge="K.", case=key, number=4203, statement=statement, caller="Ben"),
    )
    assert unread(CASE_FILE, recital) == []


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_file_whose_evidence_follows_the_judge_with_no_rule(game, gap):
    text = CASE_FILE.partition("Judge: ")[0] + f"Judge: K.{gap}Caller's Evidence:\n\nI pay a fee.\n\nJudge: Ben\n"
    recital = recited(game, text)
    assert (recital.actions[0].judge, recital.doubts, unread(text, recital)) == ("K.", (), [])


@pytest.mark.parametrize(
    "evidence",
    [
        "[Linked to CFJ 4204]\n\nCaller's Evidence (the 'above actions'):",
        f"Evidence\n\nA report\n{'=' * 30}",
        f"Caller's Evidence:\n\n{CASE_FILE.partition(chr(10))[2].replace('4203', '4100')}",
    ],
)
def test_evidence_that_no_rule_closes_does_nothing(game, evidence):
    text = CASE_FILE.partition("Caller's Arguments")[0] + f"{evidence}\n\nI transfer 3 coins to Ben.\n"
    assert unread(text, recited(game, text)) == []


def test_a_file_that_names_another_judge_is_a_question(game):
    recital = recited(game, CASE_FILE.replace("assign it to K.", "assign it to Mr. Oak."))
    assert (recital.actions, len(recital.doubts)) == ((), 1)


SECOND_FILE = "\n=== CFJ 4204 ===\n\nHats exist.\n\n" + "=" * 30 + "\n\nJudge: Ben\n"
SUMMED_UP = BLOCKS.replace(
    "Strength is", "ID    Title    Result\n-----\n9101  Lost 3 Hats  ADOPTED\n9102  Hats  FAILED QUORUM\n\nStrength is"
)
ADOPTED_TEXT = "\nThe full text of each adopted proposal follows.\n\n" + "/" * 20 + "\nID: {}\nTitle: Hats\n\nHats.\n"


def noticed(notice):
    return CASE_FILE.replace("The below CFJ is 4203.  I assign it to K.", notice)


def numbers_in(actions):
    entries = [each for a in actions for each in (*getattr(a, "proposals", ()), *getattr(a, "results", ()))]
    return [each.id for each in entries] + [action.number for action in actions if isinstance(action, Assign)]


@pytest.mark.parametrize(
    ("text", "subject", "standing", "waiting"),
    [
        (noticed("I assign CFJ 4230 to K."), "", [], [4203]),
        (noticed("I assign 4230 to K."), "", [], [4203]),
        (noticed("I assign K. to judge CFJ 4230."), "", [], [4203]),
        (noticed("The below CFJ is 4230. I assign it to K."), "", [], [4203]),
        (noticed("This is CFJ 4230.\n\nI assign it to K."), "", [], [4203]),
        (noticed("I number this case 4230. I assign it to K."), "", [], [4203]),
        (noticed("I assign CFJs 4203 and 4204 to K."), "", [4203], []),
        (noticed("I assign CFJ 4203 to Ben. I assign CFJ 4204 to K.") + SECOND_FILE, "", [], [4203, 4204]),
        (CASE_FILE, "[Arbitor] CFJ 4230 Assigned to K.", [], [4203]),
        (CASE_FILE, "[Arbitor] CFJ 4203 Assigned to Mr. Oak", [], [4203]),
        (SLASHES.replace("ID: 8530", "ID: 8503"), "", [], [8530, 8531]),
        (
            SLASHES.replace("Title: Later", "ID: 8531\nTitle: Repeal Rule 8531").replace(
                "Title: Repeal", "Title: X", 1
            ),
            "",
            [8531],
            [8530],
        ),
        (SLASHES, "Distribution of Proposals 8531-8533", [8531], [8530]),
        (CHAMBERS.replace("5421 D0", "5412 D0"), "", [5420], [5412]),
        (SUMMED_UP.replace("Hats  ADOPTED", "Hats  REJECTED"), "", [9102], [9101]),
        (SUMMED_UP.replace("9102  Hats", "9120  Hats"), "", [9101], [9102]),
        (BLOCKS.replace("PROPOSAL 9102", "PROPOSAL 9120"), "", [9101], [9120]),
        (BLOCKS + ADOPTED_TEXT.format(9102), "", [9101], [9102]),
        (BLOCKS, "Proposal 9101 rejected", [9102], [9101]),
        (BOXED_GRID, "Resolution of Proposal 7916", [], [7961]),
    ],
    ids=lambda value: "" if "\n" in value else None,
)
def test_a_post_that_disagrees_with_itself_is_a_question(game, text, subject, standing, waiting):
    recital = recited(game, text, subject)
    (doubt,) = recital.doubts
    assert "disagrees with itself" in doubt.reason
    assert numbers_in(recital.actions) == standing
    assert numbers_in([action for option in doubt.options for action in option.actions]) == waiting


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        (noticed("I assign CFJ 4203 to K., who judged CFJ 4100. This is 2 days late."), "CFJ 4203 assigned to K."),
        (noticed("I assign CFJ 4203 to K. I assign CFJ 4204 to Ben.") + SECOND_FILE, ""),
        (CASE_FILE, "Re: CFJ 4100 assigned to Ben"),
        (SLASHES.replace("Title: Later", "ID: 8532\nTitle: Later"), "Distribution of Proposals 8530-31"),
        (SUMMED_UP + ADOPTED_TEXT.format(9101), "Re: Distribution of Proposals 9101-9105"),
        (SUMMED_UP.replace("ADOPTED\n9102", "ADOPTED 9102"), "Proposal 9102 failed"),
    ],
    ids=lambda value: "" if "\n" in value else None,
)
def test_other_numbers_in_a_post_are_no_disagreement(game, text, subject):
    recital = recited(game, text, subject)
    assert numbers_in(recital.actions) and recital.doubts == ()


def test_the_clerk_says_that_the_file_was_right(sit):
    table = sit(ADA, "Ben", "K.")
    table.mail("Ben", 'I CFJ: "Ben owns a hat."')
    table.mail("Ada", noticed("I assign CFJ 4230 to K."))
    (question,) = table.game.state.questions
    assert table.game.case(4203) is None
    table.cli("rule", "answer", question, 1, "-y")
    assert table.game.case(4203).judge == "K."


def test_a_judgement_that_comes_with_its_file_is_no_assignment(game):
    assert recited(game, CASE_FILE.replace("I assign it to K.", "I assign a judgement of FALSE.")) is None


def test_a_ledger_recites_but_its_officer_may_act_in_it(game):
    recital = recited(game, LEDGER)
    assert recital.actions[0].holdings == {
        "Ben": {"coins": 1204, "spendies": 20},
        "K 2": {"coins": 0, "spendies": 0},
        "Mr. Oak": {"coins": 7, "spendies": 3},
    }
    assert unread(LEDGER, recital) == ["I pay Ben 3 coins."]


def test_a_roster_and_a_docket(game):
    assert recited(game, ROSTER).actions[0].roster == (
        Member(name="Ben", address="ben@players.example"),
        Member(name="Mr. Oak", active=False, address="oak@trees.example"),
        Member(name="Gone"),
    )
    docket = recited(game, GAZETTE).actions[0]
    assert (docket.judges, docket.verdicts) == ({4201: "Mr. Oak", 4199: "K."}, {4199: "TRUE"})


def test_a_statement_under_a_dockets_row_is_no_part_of_the_judges_name(game):
    rows = f"850 Assigned to Ben\n    Tea is soup.\n851 Assigned to Mr.\n  Oak\n852 Assigned to K.\n    {'So ' * 40}\n"
    judged = "849 judged TRUE by Ben, 11 Jan\n    Tea is tea.\n"
    docket = recited(game, f"Open cases\n----------\n{rows}{judged}", "[Arbitor] Weekly Report").actions[0]
    assert docket.judges == {849: "Ben", 850: "Ben", 851: "Mr. Oak", 852: "K."}


ALL = [SLASHES, EQUALS, CHAMBERS, BLOCKS, GRID, BOXED_GRID, CASE_FILE, LEDGER, ROSTER, GAZETTE]


@pytest.mark.parametrize("text", ALL)
def test_a_post_that_is_quoted_braced_forwarded_or_pasted_by_a_player_is_not_made(game, text):
    assert recited(game, "".join(f"> {line}\n" for line in text.splitlines())) is None
    assert recited(game, f"I submit this proposal:\n\n{{\n{text}}}\n") is None
    assert recited(game, f"See below.\n\n-----Original Message-----\n{text}") is None
    assert recited(game, text, "Re: [Promotor] [Assessor] Report", sender="Ben") is None


@pytest.mark.parametrize(
    ("subject", "above"),
    [("[Assessor] Draft resolution", ""), ("Results", "This is only a draft.\n\n"), ("CFJ", "Evidence:\n\n")],
)
def test_a_draft_or_an_exhibit_is_a_question(game, subject, above):
    recital = recited(game, above + BLOCKS, subject)
    assert recital.actions == ()
    assert recital.doubts[0].options[0].actions[0].results[0].id == 9101


def test_a_deputy_is_read_as_one(game):
    distribute, report = recited(
        game, SLASHES.replace("I hereby", "I deputise for the Promotor to"), sender="K."
    ).actions
    assert (type(distribute), type(report)) == (Distribute, Report)
    assert distribute.deputising


def test_an_officers_ordinary_mail_is_no_post(game):
    for text in ("I'll distribute the pool and report on Monday.", "Who   Coins\nBen   5\n\nIs that right?"):
        assert recited(game, text, "Plans") is None


def test_a_reminder_in_an_officers_own_words(sit):
    table = sit(ADA, "Ben", proposals=[decision(7, {}), decision(8, {})])
    table.wait(days=8)
    recital = recited(table.game, "Voting on 8 is extended. I issue a humiliating public reminder to Ben.")
    assert recital.actions[0].proposals == (8,)


@pytest.mark.slow
def test_damage_never_crashes_the_reader(game):
    dice = random.Random(1)
    for _ in range(1500):
        words = dice.choice(ALL).replace("\n", " \n ").split(" ")
        for _ in range(dice.randint(1, 6)):
            start = dice.randrange(len(words))
            words[start : start + dice.randint(0, 9)] = dice.sample(words, 1) + dice.sample(["9" * 40, "", "²", "٣"], 1)
        text = " ".join(words).replace(" \n ", "\n")
        if recital := recited(game, text, "[Assessor] Report"):
            assert all(1 <= first <= last <= text.count("\n") + 1 for first, last in recital.covered)
