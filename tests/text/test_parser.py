import pytest

from bot.text.near import nearest, slips
from bot.text.notation import keywords, parse, parse_rules
from bot.text.parser import Grammar, Parser, TooTangled
from bot.text.tokens import Tokens

RULES = """
# A comment, and a phrase that goes on over two lines.
order = (buy | get) [some] <Fruit> (and <Fruit>)**
      | sell ... now
Fruit = [{count}] (apples | blood oranges | oranges)
errand = wash; dry; fold
marks = \\( a \\| b \\) \\;
twice = (a | a a) (a | a a)
nested = x [<nested>]
ripe = (?! blood) <Fruit> (?= today | now) ...
"""


class Shop(Parser):
    def fill(self, name, at):
        return [(int(self.words[at]), at + 1)] if self.words[at].isdecimal() else []


def parser(text):
    return Shop(Grammar(parse_rules(RULES)), Tokens.of(text))


def test_tokens_keep_enclosures_whole_and_split_what_is_run_together():
    tokens = Tokens.of("""Bo's FORx2, I don't {say "this" {twice}} "or that" A$5""")
    assert tokens.words[:-1] == ["bo", "'s", "for", "x", "2", ",", "i", "don't", "{}", '""', "a", "$", "5"]
    assert (tokens.enclosed(8), tokens.typed(0, 5)) == ('say "this" {twice}', "Bo's FORx2")


def test_a_match_has_a_node_for_each_blank_and_each_phrase_with_a_capital():
    order = parser("Buy 3 apples and blood oranges").whole("order")
    assert [(fruit.of("count"), fruit.start, fruit.end) for fruit in order.all("Fruit")] == [(3, 1, 3), (None, 4, 6)]


def test_every_end_of_a_match_is_given():
    assert sorted(node.end for node in parser("buy apples and oranges today").matches("order", 0)) == [2, 4]
    assert sorted(node.end for node in parser("a a a").matches("twice", 0)) == [2, 3]


@pytest.mark.parametrize(
    ("name", "text", "matches"),
    [
        ("order", "sell it all now", True),
        ("order", "buy apples today", False),
        ("errand", "fold wash dry", True),
        ("errand", "wash dry dry", False),
        ("marks", "(a|b);", True),
        ("ripe", "oranges today", True),
        ("ripe", "oranges tomorrow", False),
        ("ripe", "blood oranges today", False),
    ],
)
def test_a_whole_match_accounts_for_every_token(name, text, matches):
    assert bool(parser(text).whole(name)) == matches


def test_a_search_finds_a_phrase_anywhere():
    assert [(node.start, node.end) for node in parser("no apples, 2 oranges").search("Fruit")] == [
        (1, 2),
        (3, 5),
        (4, 5),
    ]


def test_a_text_that_nests_too_deeply_is_refused():
    with pytest.raises(TooTangled):
        parser("x " * 100).whole("nested")


def test_brackets_must_pair_up():
    with pytest.raises(ValueError, match="do not pair up"):
        parse("(buy|get apples")


def test_the_keywords_of_a_phrase_are_words_that_no_match_can_lack():
    assert keywords(parse("[please] (harvest|reap) <what>"), {"what": parse("{count} corn")}) == [
        {"corn"},
        {"harvest", "reap"},
    ]


def test_a_near_match_is_a_slip_away_or_a_part():
    assert slips("Adda", ["Ada", "Bo"]) == ["Ada"]
    assert (slips("Moss", ["Dr. Moss"]), nearest("Moss", ["Dr. Moss"])) == ([], ["Dr. Moss"])


def test_a_sentence_like_an_earlier_one_is_parsed_anew_if_a_slot_is_filled_differently():
    grammar = Grammar(parse_rules("Greeting = hello {friend}"))

    def greeted(friend):
        parser = Parser(grammar, Tokens.of("hello you"))
        parser.fill = lambda name, at: [(friend, at + 1)] if friend else []
        parser.recall()
        return [each.of("friend") for each in parser.matches("Greeting", 0)]

    assert [greeted(each) for each in ("Bo", "Bo", "Cy", None, "Bo")] == [["Bo"], ["Bo"], ["Cy"], [], ["Bo"]]


@pytest.mark.parametrize(
    ("rule", "text", "may"),
    [
        ("order", "BUY 3 Apples", True),
        ("order", "sell it now", True),
        ("Fruit", "buy 3 pears", False),
        ("marks", "a, then b", True),  # only words are looked for
        ("marks", "( a )", False),
    ],
)
def test_a_text_that_lacks_the_words_of_a_phrase_cannot_match(rule, text, may):
    assert Grammar(parse_rules(RULES)).may_match(rule, text) is may
