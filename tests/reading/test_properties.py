"""What holds for every message. The seeds are fixed."""

import random
import re
import textwrap

import pytest
from msgspec import json

from bot.game.actions import Propose
from bot.game.moves import Reading
from bot.reading.layout.line_labels import label_lines
from tests.reading.games import gist, reading
from tests.reading.samples import SAMPLES

pytestmark = pytest.mark.slow

ACTING = [sample for sample in SAMPLES if sample.gist not in ("nothing", "?")]
PROSE = [sample for sample in SAMPLES if sample.text.count("\n") == 1 and re.match(r"[A-Z][a-z ]", sample.text)]
PIECES = sorted({piece for sample in SAMPLES for piece in re.findall(r"\w+|\s+|.", sample.text)})
FOOTER = "_" * 47 + "\nbusiness mailing list\nTo unsubscribe, write to business-leave@lists.example\n"


def failures(samples, change, expected=None):
    """The samples whose gist, once changed, is not the expected one or else their own."""
    found = ((sample, gist(change(sample.text), **sample.context)) for sample in samples)
    return [(sample.name, made) for sample, made in found if made != (expected or sample.gist)]


@pytest.mark.parametrize("mark", ["> ", ">", "> > ", "| "])
def test_quoting_a_message_removes_its_actions(mark):
    samples = [sample for sample in ACTING if "|" not in sample.text]
    assert not failures(samples, lambda text: "Bo wrote:\n" + textwrap.indent(text, mark), "nothing")


def test_forwarding_a_message_removes_its_actions():
    samples = [sample for sample in ACTING if not sample.text.startswith((">", "On ", "Bo wrote"))]
    header = "---- Original Message ----\nFrom: Bo\n\n"
    unsigned = [
        sample
        for sample in samples
        if "wren\n" not in sample.text and not re.search("judge|below|this:|> I intend", sample.gist + sample.text)
    ]
    assert not failures(unsigned, lambda text: f"Look at this.\n\n{header}{text}", "nothing")
    assert not [sample.name for sample in samples if reading(header + sample.text, **sample.context).actions]


@pytest.mark.parametrize("above", ["On 05/04/26 17:23, Bo wrote:\n\n", "---- Original Message ----\nFrom: Bo\n\n"])
def test_no_action_vanishes_under_an_attribution_whose_quotation_was_deleted(above):
    tracked = [each for each in ACTING if not each.gist.startswith("other") and "\n>" not in each.text]
    assert not [sample.name for sample in tracked if gist(above + sample.text, **sample.context) == "nothing"]


@pytest.mark.parametrize("layout", ["{{{{{{\n{}}}}}}}\n", "%s\n{}%s\n" % (("#" * 40,) * 2)])
def test_wrapping_a_message_in_a_proposal_removes_its_actions_and_keeps_its_text(layout):
    for sample in ACTING:
        text = f"Enact this:\n\n{sample.text}"
        made = reading("I submit this proposal:\nTitle: Tea\n" + layout.format(text), **sample.context)
        assert [(type(each), each.text) for each in made.actions] == [(Propose, text.strip())], sample.name
        assert not made.doubts, sample.name


@pytest.mark.parametrize("width", [30, 45, 60])
def test_rewrapping_changes_nothing(width):
    changed = failures(PROSE, lambda text: textwrap.fill(text, width, break_on_hyphens=False) + "\n")
    gists = {sample.name: sample.gist.split("; ") for sample in PROSE}
    for name, made in changed:  # so short a line may be a row, which turns an action into a question
        *actions, last = made.split("; ")
        assert width < 40 and last == "?" and {*actions} <= {*gists[name]}, name


@pytest.mark.parametrize("before", ["Hello all. ", "Good evening!  ", "What a week.\n", "Hi,\n\n"])
def test_chat_before_a_sentence_changes_nothing(before):
    assert not failures(PROSE, lambda text: before + text)


@pytest.mark.parametrize("after", [" See you soon.\n", "\nHave a good week!\n", " -- a friend\n"])
def test_chat_after_a_sentence_changes_nothing(after):
    assert not failures([each for each in PROSE if each.text.endswith(".\n")], lambda text: text.rstrip() + after)


def test_a_signature_and_the_lists_footer_change_nothing():
    assert not failures(SAMPLES, lambda text: f"{text}\n-- \nA. Player\n{FOOTER}")


def test_curly_quotation_marks_change_nothing():
    def curled(text):
        return re.sub(r'"(?=\w)', "“", text).replace('"', "”").replace("'", "’")

    samples = [sample for sample in SAMPLES if not re.search("""["']""", sample.gist)]
    assert not failures(samples, curled)


def garbled(dice):
    pieces = re.findall(r"\w+|\s+|.", "".join(sample.text for sample in dice.choices(SAMPLES, k=dice.randint(1, 3))))
    for _ in range(dice.randint(1, 8)):
        at = dice.randrange(len(pieces) + 1)
        pieces[at : at + dice.randint(0, 3)] = dice.choices([*PIECES, *"{}[]()\n\n>İſ²٣"], k=dice.randint(0, 3))
    return "".join(pieces)


@pytest.mark.parametrize("game", ["agora", "agora-2008", "bnomic", "ackanomic", "mornington"])
def test_no_text_crashes_the_reader_and_every_reading_can_be_stored(game):
    dice = random.Random(game)
    for _ in range(400):
        text = garbled(dice)
        made = reading(text, dice.choice(["wren", "Dee", "Newcomer"]), game=game)
        assert json.decode(json.encode(made), type=Reading) == made, text
        for first, last in [each.lines for each in (*made.actions, *made.doubts)]:
            assert 0 <= first <= last <= text.count("\n") + 1, text
        assert len(label_lines(text, made)) == text.rstrip("\n").count("\n") + 1


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_no_action_vanishes_after_another(gap):
    def is_accounted_for(sample):
        text = sample.text.rstrip()
        made = reading(f"{text}{gap}I destroy 7771 coins.\n", **sample.context)
        kept = [getattr(each, "amount", None) for each in made.actions], [each.text for each in made.unread]
        return "7771" in str(kept) or any(doubt.lines[1] > (text + gap).count("\n") for doubt in made.doubts)

    agoran = (each for each in ACTING if "game" not in each.context)
    ends_in_a_shown_text = re.compile(r"^([> ]|\d\. ).*\n\Z|wrote:|^From: |^=== CFJ", re.M)
    own = [each for each in agoran if not ends_in_a_shown_text.search(each.text)]
    assert not [each.name for each in own if (gap != " " or each.text.endswith(".\n")) and not is_accounted_for(each)]
