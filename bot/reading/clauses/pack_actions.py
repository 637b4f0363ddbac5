"""The actions that a pack declares. A phrasing must account for every word, like any other clause."""

from collections.abc import Iterator, Sequence
from textwrap import dedent
from typing import Any

from msgspec.structs import replace

from bot.game.actions import Custom, Deed, Other, Perform
from bot.game.descriptions import Items
from bot.game.game import Refusal
from bot.game.moves import Option
from bot.game.procedures.custom_actions import MOST_REPEATS, REPEATS, awaited, lacks_its_item
from bot.game.responsibility import is_sealed, office_of
from bot.game.state import Player
from bot.reading.clause import Candidate, Clause, Meant, meaning
from bot.reading.clauses.intents import performance_of
from bot.reading.clauses.shown_texts import exhibit_after, text_shown
from bot.reading.context import Context
from bot.reading.message import Message
from bot.reading.phrasings import OWN, Saying
from bot.reading.proposal_layout import Layout
from bot.reading.sentence import Sentence, Words
from bot.reading.slots.pack_slots import BELOW, FREE
from bot.reading.unclear import Unclear
from bot.text.enclosures import Delimiters
from bot.text.parser import Node, Way
from bot.text.tokens import BRACED
from bot.text.words import Span, squeeze

LONGEST = 100  # tokens; the work on one sentence is bounded, so a message takes time in step with its length
_LONGEST_RUN_ON = 20_000  # characters, enclosed texts included
_MOST_QUOTED = 2000  # characters that are kept of a quotation, to tell which item it is about


def ways(sentence: Sentence, at: int, *, near: bool = False, statement: bool = False) -> list[Way]:
    """The matches from the verb on. Those that are only `near` begin like one of the actions' cues."""
    possible = sentence.sayings
    sayings = [each for each in possible if (each.cue, each.statement) == (near, statement)]
    sayings = [each for each in sayings if _is_listened_for(sentence.context, each)]
    if near:
        names = tuple(dict.fromkeys(each.action for each in sayings if sentence.ways(each.rule, at)))
        end = max((end for end, _ in sentence.slot("rest", at)), default=at + 1) if names else at
        return [(end, (Node("Near_custom", at, end, names),))] if names else []
    found = [
        (each.action, way) for each in sayings if sentence.count <= LONGEST for way in sentence.ways(each.rule, at)
    ]
    return list(_fullest(sentence, at, found))


def _is_listened_for(context: Context, saying: Saying) -> bool:
    """A sealed move is often terse, as in "A: cat". From someone who has none to make, such words are only chat."""
    sealed = context.game.pack.actions[saying.action].sealed
    if sealed is None or not (context.letter.public or saying.statement):
        return True
    try:
        return context.sender_name in awaited(context.game, sealed)
    except Refusal:
        return True  # the rules will report the pack's fault


def buys_an_action(sentence: Sentence, at: int) -> bool:
    """Whether the words here begin like one of the pack's actions that cost something."""
    actions = sentence.context.game.pack.actions
    return any(actions[each.action].cost and sentence.ways(each.rule, at) for each in sentence.sayings)


def ways_of_sentence(sentence: Sentence, at: int) -> list[Way]:
    """A phrasing may put some of its parts before the "I", or be a statement such as "P3654 is harfy"."""
    if not sentence.sayings:
        return []
    declares = sentence.ways("declaring", at)
    found = [(end, nodes) for end, nodes in ways(sentence, at) if declares or "i" in sentence.words[at + 1 : end]]
    found += ways(sentence, at, statement=True)
    is_head = any("i" in sentence.words[at:end] for end in sentence.ends("head", at))
    fronted = "i" in sentence.words[at:] and not is_head
    return found or (ways(sentence, at, near=True) if fronted else [])


def _fullest(sentence: Sentence, at: int, found: list[tuple[str, Way]]) -> Iterator[Way]:
    """Of two matches that differ only in that one passed over a word that the other used, the fuller counts."""
    filled = {
        (name, end, values, nodes)
        for name, (end, nodes) in _least_free(sentence, found)
        if (values := _values(sentence, nodes)) is not None
    }
    kinds = {(name, end, values) for name, end, values, _ in filled}
    for name, end, values, nodes in sorted(
        filled, key=lambda each: (each[0], sorted(map(repr, each[2])), len(each[3]))
    ):
        if not any((name, end) == (other, same) and values < more for other, same, more in kinds):
            remarks = tuple(replace(node, name="Remark") for node in nodes if node.name == "Remark_with_no_number")
            yield end, (Node("Custom", at, end, (name, values), (*remarks, *_free(sentence, nodes))),)


def _free(sentence: Sentence, nodes: Sequence[Node]) -> list[Node]:
    """Those of the blanks that take any words."""
    blanks = sentence.context.game.pack.blanks
    return [node for node in nodes if node.name.startswith(OWN) and blanks[node.name.removeprefix(OWN)].takes in FREE]


def _least_free(sentence: Sentence, found: list[tuple[str, Way]]) -> list[tuple[str, Way]]:
    """Of the matches of the same words, those that understand most of them."""
    counts = [(end, sum(node.end - node.start for node in _free(sentence, nodes))) for _, (end, nodes) in found]
    least = dict(sorted(counts, reverse=True))
    return [each for each, (end, count) in zip(found, counts, strict=True) if count == least[end]]


def _values(sentence: Sentence, nodes: Sequence[Node]) -> frozenset[tuple[str, Any]] | None:
    """None if a slot is filled twice, and not alike."""
    values = {(node.name.removeprefix(OWN), node.value) for node in nodes if node.name.startswith(OWN)}
    for node in nodes:
        if node.name == "Repeats":
            spoken = {"once": 1, "twice": 2, "thrice": 3}.get(sentence.words[node.start])
            values.add((REPEATS, spoken or node.of("number")))
    alike = len(dict(values)) == len(values) and 0 < dict(values).get(REPEATS, 1) <= MOST_REPEATS
    return frozenset(values) if alike else None


@meaning("Custom", makes=Custom)
def _custom(clause: Clause) -> Meant:
    """Whoever pays a fee must say what it is, even where the pack knows."""
    name, values = clause.node.value
    message, rules, words = clause.message, clause.game.pack.actions[name], clause.words(clause.whole)
    has_performed = clause.previous and any(isinstance(each, Perform) for each in clause.previous.candidate.actions)
    if has_performed and words.words[-1] == "it":
        return None  # "I resolve this intent and ratify it" does one thing
    custom = Custom(name=name, values=dict(sorted(values)), askable=rules.confirm is not None)
    if clause.by and clause.says(clause.node, "my", "myself") and message.sender_name not in repr(values):
        raise Unclear(f'It is not clear whether "my" means the sender or {clause.by}.')
    if rules.find:
        quoted = squeeze(" ".join(message.quotations()[:1]))[:_MOST_QUOTED]
        custom = replace(custom, about=Items(entry=message.answered, quoted=quoted or None))
    takes_an_intent = any("method" in requirement.that.names for requirement in rules.requires)
    if takes_an_intent and (performance := performance_of(clause, custom)):
        return [performance]
    if _quotes_an_unknown_item(clause, custom):
        clause.remarks.append(clause.node)  # nothing on record can be wrong for want of it, so it is only shown
        return [Other(text=clause.typed(clause.whole))]
    candidate = _with_texts(clause, custom)
    if candidate and rules.cost and "fee" in words.words and not words.find("stated_fee"):
        option = Option("The fee is the usual one", tuple(candidate.actions))
        return replace(candidate, actions=(), doubt=Unclear("It does not say how much is paid.", options=[option]))
    return candidate


def _quotes_an_unknown_item(clause: Clause, custom: Custom) -> bool:
    """Such an item may be older than the record. One that this message makes is not on record until it is played."""
    message, actor = clause.message, clause.game.player(clause.actor)
    if not (custom.about and custom.about.quoted and actor) or message.outer or message.done(Custom):
        return False
    return lacks_its_item(clause.game, actor, custom)


def _with_texts(clause: Clause, custom: Custom) -> Candidate | None:
    """With the text that is set out below it, and with its deed read. None if such a text is wanted and lacking."""
    message, blanks, candidate = clause.message, clause.game.pack.blanks, Candidate(free=_words_to_weigh(clause))
    values = dict(custom.values)
    for node in _free(clause.sentence, clause.node.parts):
        if node.end == clause.node.end and (span := text_shown(clause)):
            values[node.name.removeprefix(OWN)], candidate.takes = f"{node.value}\n{_set_out(message, span)}", span
    for name, said in custom.values.items():
        if name in blanks and blanks[name].takes in ("passage", "deed"):
            if said == BELOW:
                if clause.typed(clause.node)[-1] != ":" and not message.sets_out_a_text(clause.end):
                    return None
                candidate.takes = _text_below(clause)
                said = _set_out(message, candidate.takes)
            elif clause.after.find("text_follows") and BRACED not in clause.words(clause.node).words:
                return None  # the quoted words may be only the title of the text that follows
            if not (text := dedent(str(said)).strip()):
                return None
            values[name] = text
            if blanks[name].takes == "deed":
                values[name], custom = True, replace(custom, deed=_deed(clause, text, blanks[name].stand_ins))
    return replace(candidate, actions=[replace(custom, values=values)])


def _text_below(clause: Clause) -> Span:
    """The text that is set out under the clause. With no marks round it, a further paragraph may be more of it."""
    message = clause.message
    span, clear = exhibit_after(message, clause.end)
    clause.unclear_end, rest = not clear, Layout(message, span[1], max(span[1], message.block.end))
    if rest.begins_here():
        raise Unclear("It is not clear which of the texts below belong to it.")
    if not clear and rest.has_text() and not message.scan_line(*rest.line(span[1])).begin("own_voice"):
        raise Unclear("It is not clear where its text ends.")
    return span


def _words_to_weigh(clause: Clause) -> Words | None:
    """The free words that may hide something else. What is promised after a "to" or a "that" may hold any deed."""
    sentence, blanks = clause.sentence, clause.game.pack.blanks
    free = _free(sentence, clause.node.parts)
    if any(node.end < clause.node.end and sentence.ways("Repeats", node.end) for node in free):
        raise Unclear("It is not clear whether the action is repeated.")
    weighed = [
        node
        for node in free
        if blanks[node.name.removeprefix(OWN)].takes == "words" or not sentence.ways("before_a_promise", node.start - 1)
    ]
    return Words(sentence, weighed[0].start, weighed[-1].end) if weighed else None


def _set_out(message: Message, span: Span) -> str:
    """The text in that span, without the marks that enclose it."""
    text = dedent(message.text[slice(*span)]).strip()
    enclosure = Delimiters(text).enclosure(0, expected=True)
    is_whole = enclosure and not text[enclosure.end :].strip(" .\n")
    return dedent(text[slice(*enclosure.inside)]).strip() if enclosure and is_whole else text


def _deed(clause: Clause, text: str, stand_ins: tuple[str, ...]) -> Deed:
    """Its stand-ins are read as the names of one more player."""
    game, message = clause.game, clause.message
    if stand_ins:
        someone = Player(name=stand_ins[0], aliases=list(stand_ins[1:]))
        game = game.with_state(replace(game.state, players=game.state.players | {someone.name: someone}))
    part = message.read_apart(text, message.line(clause.start), game)
    understood = not (part.doubts or part.unread or part.passages)
    return Deed(text=text, actions=tuple(part.actions), understood=understood, stand_in=next(iter(stand_ins), None))


@meaning("Near_custom", makes=Custom, fronted=("Paying",))
def _near_custom(clause: Clause) -> Meant:
    if candidate := _run_on(clause):
        return candidate
    names = [name.replace("_", " ") for name in clause.node.value]
    what = " or ".join(names) if len(names) < 4 else names[0].split()[0]
    # The rules tell from its likely reading that a passage may be a sealed move, and so ask no officer.
    sealed = [each for name in clause.node.value if is_sealed(clause.game, each := Custom(name=name))]
    options = [] if clause.message.letter.public else [Option(what, (each,)) for each in sealed]
    reason = f"This looks like an attempt to {what}, but not in words that the bot knows, or not in full."
    raise Unclear(reason, options=options, office=office_of(clause.game, Custom(name=clause.node.value[0])))


def _run_on(clause: Clause) -> Candidate | None:
    """A phrasing may be completed by the next sentences or lines, such as "Trigger: ..." and "Payload: ..."."""
    message, start = clause.message, clause.sentence.span(clause.node)[0]
    tokens = message.words(start, min(message.block.end, start + _LONGEST_RUN_ON)).sentence.tokens
    longer = Sentence(message, tokens.part(0, LONGEST))
    ends_cleanly = [
        nodes[0]
        for end, nodes in ways(longer, 0)
        if longer.tokens.offset(end) >= clause.end and _ends_cleanly(longer, end)
    ]
    longest = [node for node in ends_cleanly if node.end == max(each.end for each in ends_cleanly)]
    if clause.whole.get("Paying") or len({node.value for node in longest}) != 1:
        return None
    whole = Clause(message, longer, longest[0], Node("", 0, longest[0].end, None, (longest[0],)))
    candidate = _custom(whole)
    if not isinstance(candidate, Candidate):
        return None
    clause.unclear_end = whole.unclear_end
    return replace(candidate, takes=(clause.end, max(whole.end, candidate.takes[1] if candidate.takes else 0)))


def _ends_cleanly(sentence: Sentence, end: int) -> bool:
    """A mere line break does not do, since the next line may be more of a list that was not understood."""
    is_set_apart = sentence.words[end] in ("", "i") or sentence.tokens.gap(end).count("\n") > 1
    is_closed = sentence.slot("full_stop", end) or sentence.words[end - 1] in (":", BRACED)
    return bool(is_closed or (is_set_apart and sentence.begins_line(end)))
