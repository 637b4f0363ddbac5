"""Intents: tabling them, supporting, objecting and performing."""

import re
from decimal import Decimal

from msgspec.structs import replace

from bot.game.actions import Action, Custom, Intend, Method, Object, Other, Perform, Support
from bot.game.descriptions import Intents
from bot.game.intents.referents import intents_that_fit, telling_words
from bot.game.moves import unplaced
from bot.game.state import Intent
from bot.reading.clause import Candidate, Clause, Meant, meaning
from bot.reading.clauses.shown_texts import exhibit_after
from bot.reading.clauses.which_intents import (
    Answer,
    described_by,
    only_one,
    quoted_intents,
    which_one,
)
from bot.reading.message import Message
from bot.reading.quoted_mail import read_quoted
from bot.reading.referents import open_proposals
from bot.reading.unclear import Unclear, Unnamed
from bot.text.parser import Node
from bot.text.words import squeeze

_METHODS: dict[str, Method] = {
    "Without_objection": "objection",
    "With_support": "support",
    "With_consent": "consent",
    "With_notice": "notice",
}
_ITEM = re.compile(r"\n[ \t]*+(?:[-*•·+]|\(?\d{1,2}[.)]|\(?[a-h]\))[ \t]((?:.|\n(?![ \t]*+(?:\n|[-*•·+(\d])))*)")
_NO_ANTECEDENT = 'It is not clear what "so" or "it" stands for.'


@meaning("Intent", fronted=("Method",))
def _intent(clause: Clause) -> Meant:
    message, rest, fronted = clause.message, clause.node.get("rest"), clause.whole.get("Method")
    assert rest
    words = clause.words(rest)
    found = [node.parts[0] for node in words.search("method")] + (fronted.all(*_METHODS) if fronted else [])
    second = found and found[0].name != "Without_objection" and words.find("no_objection")
    if (
        second
        or len({(each.name, each.of("decimal") or 1) for each in found}) > 1
        or (not found and words.find("garbled_method"))
    ):
        raise Unclear("The method of the intent is not clear.")
    is_formal = clause.verb in ("announce", "declare", "table")
    if is_formal and not (found or message.arguing or words.find("joining_sign")):
        raise Unclear("It announces an intent, and does not say by which method.")
    takes, clear = exhibit_after(message, clause.end) if words.words[-1] == ":" else (None, True)
    if takes and not found and message.words(*takes).find("method"):
        return Candidate(doubt=Unclear("It is not clear what is intended by which method."), takes=takes)
    if not found or clause.sentence.ways("from_a_thing", found[0].end):  # only a plan
        return Candidate(talk=True)
    is_set_off = found[0].start <= rest.start or clause.sentence.is_mark(found[0].start - 1)
    is_support_for = clause.sentence.words[found[0].end] == "for" and clause.words(found[0]).are("bare_support")
    if not is_set_off and (words.until(found[0].start).find("subordinate") or is_support_for):
        raise Unclear("It is not clear whether it gives the intent's own method.")
    if words.since(words.start + (words.words[0] == ",")).begin("Times"):
        raise Unclear("It is not clear whether it tables one intent or several.")
    method, count = _METHODS[found[0].name], found[0].of("decimal")
    start, end = found[0].start, max(clause.sentence.ends("whose_support", found[0].end), default=found[0].end)
    parts = [words.until(start), words.since(end)] if start >= rest.start else [words]
    if len(parts) > 1 and (clause.sentence.words[start - 1], clause.sentence.words[end]) == ("(", ")"):
        parts = [parts[0].until(parts[0].end - 1), parts[1].since(parts[1].start + 1)]
    if parts[0] and parts[-1].begin("reason_for_intent") and words.words[-1] != ":":
        clause.remarks.append(Node("Remark", parts[-1].start, words.end))
        parts = parts[:1]
    text = " ".join(part.typed.strip(" ,") for part in parts).strip(" ,.").removeprefix("to ").strip(" ,")
    if not text:
        raise Unclear("It does not say what is intended.")
    n = count if count is not None else Decimal(1) if method in ("objection", "support") else None
    clause.unclear_end = not clear or bool(not takes and words.find("deeds_below") and "{" not in text)
    intents = [
        Intend(text=deed, method=method, n=n, action=_action(clause, deed))
        for deed in _deeds(message, text, message.text[slice(*takes)] if takes else "")
    ]
    free = parts[-1] or parts[0]
    free = free.since(free.start + (free.words[:1] == [","]))
    if len(intents) > 1 and not message.scan(text).are("only_several"):
        clause.remarks.append(rest)
    return Candidate(actions=intents, takes=takes, free=free, then=lambda: setattr(message.topic, "intent", Support()))


def _deeds(message: Message, text: str, below: str) -> list[str]:
    """What is intended may go on below a colon. Only "each of the following" makes several intents."""
    items = _ITEM.findall(below) if below and message.scan(text).find("several_intents") else []
    return [squeeze(item).rstrip(".;,") for item in items] or [squeeze(f"{text} {below}").removeprefix("to: ")]


def _action(clause: Clause, deed: str) -> Action | None:
    """What performing the intent would do, if that is one action which the bot tracks and wholly understands."""
    part = clause.message.read_part(f"I {deed}.", clause.message.line(clause.start), by=clause.by)
    if part.doubts or len(part.actions) != 1 or isinstance(part.actions[0], Other | Intend):
        return None
    if isinstance(again := part.actions[0], Perform):  # an open intent has the same words
        alike = intents_that_fit(clause.game, again.described) if again.described else []
        return next((each.action for each in alike if each.text == deed), None)
    return unplaced(part.actions)[0]


def performance_of(clause: Clause, action: Action | None) -> Perform | None:
    """For a pack's action that the actor has one intent to take, however differently the two are worded."""
    if not isinstance(action, Custom) or clause.message.outer:
        return None
    own = (each for each in clause.game.state.intents.values() if clause.actor in (each.sponsor, *each.supporters))
    meant = [each for each in own if isinstance(each.action, Custom) and _is_same_deed(each.action, action)]
    return Perform(described=Intents(sponsor=meant[0].sponsor, quoted=meant[0].text)) if len(meant) == 1 else None


def _as_if_unintended(clause: Clause, deed: str) -> Action | None:
    """The one action that the words would be if no intent were open."""
    game, message = clause.game, clause.message
    without_intents = game.with_state(replace(game.state, intents={}))
    part = message.read_apart(f"I {deed}.", message.line(clause.start), without_intents)
    return part.actions[0] if len(part.actions) == 1 and not part.doubts else None


def _is_same_deed(one: Custom, other: Custom) -> bool:
    """One of them may say more, as "expel Eve as Registrar" does beside "impeach the Registrar"."""
    fewer, more = sorted((one.values.items(), other.values.items()), key=len)
    return one.name == other.name and bool(fewer) and all(value in more for value in fewer)


def _answer(clause: Clause, kind: Answer, *, withdrawn: bool = False) -> Candidate:
    described = described_by(clause, kind, clause.node.get("Intents"))
    answer = replace(kind(described=described), withdrawn=True) if withdrawn else kind(described=described)
    spoken_of = None if described and described.which == "all" else answer
    return Candidate(actions=[answer], then=lambda: setattr(clause.message.topic, "intent", spoken_of))


@meaning("Support", "Objection", fronted=("Whose",), more="More_answers")
def _support_or_objection(clause: Clause) -> Meant:
    node, supporting = clause.node, clause.node.name == "Support"
    if clause.verb not in ("support", "second", "object") and not clause.says(node, "support", "objection"):
        return None
    if supporting and (named := node.get("Intents")) and clause.words(named).begin("proposal_number"):
        raise Unclear("Support is for intents; it may be meant as a vote.")
    if _answers_an_answer(clause):
        raise Unclear("It is not clear whether it is about the intent, or about someone's answer to it.")
    try:
        if not node.get("Intents") and not clause.followed_by("after_bare_answer"):
            return None
        return _answer(clause, Support if supporting else Object)
    except Unnamed:
        if quoted := quoted_intents(clause.message):
            raise which_one(clause, Support if supporting else Object, quoted) from None
        return Candidate(talk=True)


def _answers_an_answer(clause: Clause) -> bool:
    """As in "I support Bo's objection", or "Seconded" under a quoted objection."""
    named, message = clause.node.get("Intents"), clause.message
    if named and clause.words(named).since(named.end - 1).are("an_answer_noun"):
        return True
    return clause.says(clause.node, "second", "seconded") and bool(
        message.scan(message.neighbour(-1)[-40:]).find("Objecting")
    )


@meaning("More_answers", more="More_answers")
def _more_answers(clause: Clause) -> Meant:
    last = clause.previous.candidate.actions[-1:] if clause.previous else ()
    named = clause.node.parts[0]
    if last and isinstance(last[0], Support | Object) and clause.words(named).begin("another_intent"):
        return _answer(clause, type(last[0]))
    return None


@meaning("Bare_answer", "Voted_answer", tentative=True)
def _bare_answer(clause: Clause) -> Meant:
    """As in "Support." or "Objection!" next to a quoted intent."""
    message = clause.message
    opens_the_message = not (clause.start or message.quotations() or open_proposals(message))
    is_the_only_matter = opens_the_message and len(clause.game.state.intents) == 1
    if _answers_an_answer(clause) or not (is_the_only_matter or quoted_intents(message)):
        return None
    return _answer(clause, Object if clause.node.get("Objecting") else Support)


@meaning("Me_too", tentative=True)
def _me_too(clause: Clause) -> Meant:
    """As in "So do I" under someone's support or objection."""
    quoted = read_quoted(clause.message, None) if quoted_intents(clause.message) else None
    if quoted and not quoted.doubts and len(quoted.actions) == 1 and isinstance(quoted.actions[0], Support | Object):
        return [replace(quoted.actions[0], lines=(0, 0), by=None)]
    return None


@meaning("Withdrawal")
def _withdrawal(clause: Clause) -> Meant:
    return _answer(clause, Support if clause.node.get("Of_support") else Object, withdrawn=True)


@meaning("Performance", fronted=("Method",))
def _performance(clause: Clause) -> Meant:
    named = clause.node.get("Intents")
    words = clause.words(named) if named else None
    if words and (words.begin("deeds_below") or not (words.find("intent_noun") or words.are("it"))):
        return None
    if clause.whole.get("Subjectless") and clause.followed_by("set_off_reason") and not clause.whole.get("Method"):
        return Candidate(talk=True)  # "I'm doing it because ..." explains an intent
    message, spoken_of, tail = clause.message, clause.message.topic.intent, clause.after
    follows_an_action = any(each.lines[1] + 1 >= message.line(clause.start) for each in message.actions[-1:])
    is_bare = not (
        named or spoken_of or clause.whole.get("Method") or clause.node.get("Method") or quoted_intents(message)
    )
    if (
        is_bare
        and clause.says(clause.node, "it", "this", "that")
        and not clause.sentence.slot("first", clause.whole.start)
    ):
        return None  # as in "Twelve years, and I still do this"
    if follows_an_action and is_bare:
        if tail.since(clause.whole.start).find("taking_back"):
            return None  # the gate asks about the action that it changes
        raise Unclear(_NO_ANTECEDENT)
    if message.actions and not named and tail.begin("in_what_way"):
        raise Unclear(_NO_ANTECEDENT)
    # "I support, and do so because ..." may only go on about the support. "I support and do so" is a set phrase.
    set_phrase = clause.previous and clause.sentence.words[clause.whole.start] == "and" and tail.begin("set_off_reason")
    repeats = isinstance(spoken_of, Object) or (spoken_of and (clause.by or not (set_phrase or tail.are("courteous"))))
    if not (named or clause.node.get("Method")) and (repeats or (not spoken_of and clause.says(clause.whole, "also"))):
        raise Unclear(_NO_ANTECEDENT)
    return _answer(clause, Perform)


@meaning("Restated", "Restated_with_method", fronted=("Method",))
def _restated(clause: Clause) -> Meant:
    """The intended action itself, as in "Without objection, I ratify the roster"."""
    node, [deed, *_] = clause.node, clause.node.parts
    method = clause.whole.get("Method") or node.get("Method")
    if clause.words(deed).begin("never_restated") or (node.name == "Restated") == bool(method):
        return None
    if clause.previous and not {"i", "and", "then"} & {*clause.sentence.words[clause.whole.start : node.start]}:
        return None
    described, said = Intents(words=deed.value), telling_words(deed.value)
    fitting = intents_that_fit(clause.game, described)
    if clause.message.arguing and not (fitting or method):
        return None
    if clause.by and any(_is_to_act_for(each, clause.message.sender_name, clause.by) for each in fitting):
        clause.by = None  # the words on whose behalf it is done are the intent's own
    own = [each for each in fitting if clause.actor in (each.sponsor, *each.supporters)]
    if in_hand := _in_hand(clause, deed, with_method=bool(method)):
        return [Perform(described=only_one(clause, Perform, Intents(quoted=in_hand.text)))]
    if not method and not (len(own) == 1 and telling_words(own[0].text) <= said):
        return None
    may_be_reworded = clause.game.state.intents and not (len(own) == 1 and said <= telling_words(own[0].text))
    if may_be_reworded and (performance := performance_of(clause, _as_if_unintended(clause, deed.value))):
        return [performance]
    if not said or not all(said <= telling_words(each.text) for each in own or fitting):
        raise which_one(clause, Perform, own or fitting)
    return [Perform(described=only_one(clause, Perform, described))]


def _in_hand(clause: Clause, deed: Node, *, with_method: bool) -> Intent | None:
    """The intent that was just supported or is quoted, if the deed has its verb and only points to its object."""
    spoken_of, thing = clause.message.topic.intent, clause.words(deed).since(deed.start + 1)
    supported = spoken_of.described if isinstance(spoken_of, Support) else None
    at_hand = intents_that_fit(clause.game, supported) if supported else quoted_intents(clause.message)
    alike = [each for each in at_hand if each.text.casefold().split()[0] == clause.sentence.words[deed.start]]
    if len(alike) != 1:
        return None
    may_perform = isinstance(spoken_of, Support) or clause.actor == alike[0].sponsor
    if not (thing.are("this_thing") if with_method else may_perform and thing.words in (["it"], ["this"])):
        return None
    if not telling_words(thing.typed) <= telling_words(alike[0].text):
        clause.remarks.append(Node("Remark", thing.start + 1, thing.end))
    return alike[0]


def _is_to_act_for(intent: Intent, sponsor: str, principal: str) -> bool:
    return intent.sponsor == sponsor and f"on behalf of {principal}".casefold() in intent.text.casefold()
