"""Which open intents a clause means: by their words, their sponsor, a quotation or the thread."""

import re

from msgspec.structs import replace

from bot.game.actions import Intend, Object, Perform, Support
from bot.game.descriptions import Intents
from bot.game.intents.referents import intents_that_fit, telling_words
from bot.game.moves import Option
from bot.game.state import Intent
from bot.reading.clause import Clause
from bot.reading.message import Message, remembered
from bot.reading.unclear import Unclear, Unnamed
from bot.text.parser import Node
from bot.text.words import squeeze

Answer = type[Support | Object | Perform]
_TABLING = re.compile(r"\binten[dt]s?\b", re.I)
_OWN_TABLING = re.compile(r"\bI intend\b", re.I)
_OF_ANYTHING = ("anything", "anyone", "something")
_TABLED = 400  # characters after that word, in which a quotation says what is intended


@remembered
def _tablings(message: Message, text: str) -> str:
    """The sentences of a quotation that table intents."""
    return " ".join(text[found.start() : found.end() + _TABLED] for found in list(_TABLING.finditer(text))[:50])


def _in_quotation(message: Message, below: bool = False) -> Intents | None:
    """The intents that a quotation tables or, failing that, those of the message that this one answers."""
    for text in message.quotations(below):
        if tablings := _tablings(message, text):
            return Intents(quoted=squeeze(tablings))
    by_thread = Intents(entry=message.answered) if message.answered is not None else None
    return by_thread if by_thread and intents_that_fit(message.game, by_thread) else None


def quoted_intents(message: Message) -> list[Intent]:
    described = _in_quotation(message)
    return intents_that_fit(message.game, described) if described else []


def answers_to(intents: list[Intent], kind: Answer, *, withdrawn: bool = False) -> list[Option]:
    verb = "support" if kind is Support else "object to" if kind is Object else "perform"
    model = replace(kind(), withdrawn=True) if withdrawn else kind()
    said = f"I no longer {verb}" if withdrawn else f"I {verb}"
    return [
        Option(f"{said} {each.sponsor}'s intent to {each.text}", (replace(model, intent=each.key),))
        for each in intents[:5]
    ]


def own_intents_like(clause: Clause, deed: str) -> list[Intent]:
    """The actor's open intents that have the deed's verb and another of its words."""
    said, verb = telling_words(deed), deed.split()[0].casefold()
    own = (each for each in clause.game.state.intents.values() if clause.actor in (each.sponsor, *each.supporters))
    return [
        each for each in own if each.text.casefold().startswith(f"{verb} ") and len(said & telling_words(each.text)) > 1
    ]


def which_one(clause: Clause, kind: Answer, likely: list[Intent]) -> Unclear:
    withdrawn = clause.node.name == "Withdrawal"
    options = answers_to(likely or intents_that_fit(clause.game, Intents()), kind, withdrawn=withdrawn)
    return Unclear("It is not clear which open intent is meant.", options=options)


def only_one(clause: Clause, kind: Answer, described: Intents) -> Intents:
    fitting = intents_that_fit(clause.game, described)
    own = [each for each in fitting if kind is Perform and clause.actor in (each.sponsor, *each.supporters)]
    if len(own or fitting) != 1:
        raise which_one(clause, kind, fitting)
    return described


def described_by(clause: Clause, kind: Answer, node: Node | None) -> Intents | None:
    """The intents that a match of `Intents` describes. None stands for the one that this message has just tabled."""
    is_quoted = node and clause.says(node, "above", "below", "quoted") and _in_quotation(clause.message)
    if is_quoted and clause.message.topic.intent and not clause.previous and not (node and node.get("Every_intent")):
        raise which_one(clause, kind, [])
    if node is None or node.get("This_intent"):
        return _implied(clause, kind, below=bool(node and clause.says(node, "below")))
    if every := node.get("Every_intent"):
        return _every(clause, kind, every)
    owner, words = node.get("Owner"), node.of("description")
    described = Intents(number=node.of("small_number"), sponsor=clause.person(owner) if owner else None, words=words)
    said = telling_words(words or "")
    fitting = intents_that_fit(clause.game, described)
    if not fitting and len(said) > 1 and (alike := _much_like(clause, words)) and not owner:
        described, fitting = alike, intents_that_fit(clause.game, alike)
    if words and not (said and len(fitting) == 1 and _has_all(fitting[0], said)):
        related = _related(clause, words)
        if not said and not clause.words(node).find("which_of_them"):
            return only_one(clause, kind, replace(described, words=None)) if owner else _implied(clause, kind)
        if related or clause.words(node).find("which_of_them"):
            raise which_one(clause, kind, related)
        raise Unnamed
    return only_one(clause, kind, described)


def _related(clause: Clause, words: str) -> list[Intent]:
    return [each for each in clause.game.state.intents.values() if telling_words(words) & telling_words(each.text)]


def _has_all(intent: Intent, said: frozenset[str]) -> bool:
    """Whether the intent has all these words. A stem may keep a doubled letter, as that of "flipping" does."""
    own = telling_words(intent.text)
    return all(word in own or word[:-1] in own for word in said)


def _every(clause: Clause, kind: Answer, node: Node) -> Intents:
    message, owner = clause.message, node.get("Owner")
    pointing = node.get("Quoted_here") or clause.says(node, "these", "those", "them")
    besides = clause.says(node, "other") and any(
        isinstance(each, Support | Object | Intend) for each in message.actions
    )
    if besides or clause.sentence.ways("excepting_next", node.end):
        raise Unclear("It is not clear which intents are left out.")
    sponsor, words = clause.person(owner) if owner else node.of("player"), node.of("description")
    words = words and " ".join(word for word in words.split() if word.lower() not in _OF_ANYTHING)
    both = clause.says(node, "both")
    are_the_only_two = both and len(clause.game.state.intents) == 2 and not (pointing and message.quotations())
    if (pointing or both) and not are_the_only_two:
        quoted = _in_quotation(message, below=clause.says(node, "below"))
        if quoted is None or not intents_that_fit(clause.game, quoted):
            if alike := quoted and not (sponsor or words) and _much_like(clause, quoted.quoted or ""):
                return alike
            raise which_one(clause, kind, [])
        quoted = replace(quoted, sponsor=sponsor, words=words)
        if not (fitting := intents_that_fit(clause.game, quoted)) or (both and len(fitting) != 2):
            raise which_one(clause, kind, fitting)
        return replace(quoted, which="all")
    every = Intents(which="all", sponsor=sponsor, words=words)
    if words and not intents_that_fit(clause.game, every) and (related := _related(clause, words)):
        raise which_one(clause, kind, related)
    return every


def _implied(clause: Clause, kind: Answer, below: bool = False) -> Intents | None:
    """The intent that a bare answer is about: the one just spoken of, or the quoted one (CFJ 3704)."""
    message = clause.message
    if (whose := clause.whole.get("Whose")) and whose.get("player"):  # "Birch's I object to"
        return only_one(clause, kind, Intents(sponsor=whose.of("player")))
    if isinstance(spoken_of := message.topic.intent, Support | Object | Perform):
        return spoken_of.described
    if described := _in_quotation(message, below):
        _, *tabled = _OWN_TABLING.split(message.neighbour(-1))
        if len(tabled) > 1 and not (below or intents_that_fit(clause.game, Intents(quoted=tabled[-1][:_TABLED]))):
            raise which_one(clause, kind, [])  # the nearest is one that the bot does not have
        return only_one(clause, kind, described)
    for text in (message.behind(clause.start, _TABLED), *message.quotations(), message.letter.subject):
        if text.strip() and (fitting := intents_that_fit(clause.game, Intents(quoted=text))):
            return only_one(clause, kind, Intents(quoted=squeeze(text) if len(fitting) > 1 else fitting[0].text))
    quotations = message.quotations()
    answers_unseen_mail = message.letter.parent and message.answered is None and not quotations
    on_topic = all(message.scan(text[-500:]).find("answering") for text in quotations)
    if len(clause.game.state.intents) == 1 and on_topic and not answers_unseen_mail:
        return Intents()
    raise which_one(clause, kind, [])


def _much_like(clause: Clause, quoted: str) -> Intents | None:
    """The one intent that has most of its words in a quotation, which may have been trimmed."""
    said, intents = telling_words(quoted), clause.game.state.intents.values()
    alike = [
        each for each in intents if 3 * len(telling_words(each.text) & said) >= 2 * len(telling_words(each.text)) > 0
    ]
    return Intents(quoted=alike[0].text) if len(alike) == 1 else None
