"""Public actions that change nothing that the bot tracks, and attempts at tracked ones that cannot be read."""

from bot.game.actions import CallCase, Judge, Other, Perform, Propose, Register, Support, Transfer, Vote
from bot.packs.words import Sense
from bot.reading.clause import WAVERING, Candidate, Clause, Meant, any_tracked, meaning
from bot.reading.clauses.judgements import no_verdict
from bot.reading.clauses.shown_texts import passage_after, text_shown
from bot.reading.clauses.which_intents import answers_to, own_intents_like
from bot.reading.doubts import shortened
from bot.reading.message import Kind, Message
from bot.reading.referents import mentioned_in, open_proposals
from bot.reading.sentence import Words
from bot.reading.unclear import Unclear
from bot.text.near import slips
from bot.text.parser import Node
from bot.text.words import Span

_SENSES: dict[Kind, tuple[Sense, ...]] = {
    Propose: ("submit", "revise", "distribute"),
    Transfer: ("give", "pay", "destroy"),
    Register: ("register", "deregister", "activate", "deactivate", "resign"),
    CallCase: ("judge", "call", "bar", "assign", "recuse"),
    Vote: ("vote", "endorse", "abstain", "resolve"),
}
# For each kind of the game's tokens, whose matter it is and the verbs that it likeliest goes with.
_OBJECTS: dict[str, tuple[Kind, tuple[str, ...]]] = {
    "Asset_token": (Transfer, ("transfer", "destroy")),
    "Vote_token": (Vote, ("vote",)),
    "On_a_proposal": (Vote, ("vote",)),
    "Verdict_token": (CallCase, ("judge",)),
    "A_case": (CallCase, ()),
    "A_proposal": (Propose, ("submit",)),
}
_ANY_FRONT = ("Method", "In_case", "Barring", "Coauthors", "Whose")


@meaning("Figure_of_speech")
def _figure_of_speech(_: Clause) -> Meant:
    return Candidate(talk=True)


@meaning("Notice", "Notice_given")
def _notice(clause: Clause) -> Meant:
    """A notice runs to the end of its paragraph, or to the sender's next action. That may be one that it cites."""
    message = clause.message
    start, end = passage_after(message, clause.end)[1]
    if (deed := _next_deed(message, clause.start, end)) is not None:
        message.effort.spend(end - deed)
        before = message.words(clause.start, deed)
        end, clause.unclear_end = max(start, before.span[1]), bool(before.find("reporting"))
    return _other(clause, (start, end))


def _next_deed(message: Message, start: int, end: int) -> int | None:
    """The offset of the first action that begins a later sentence or line."""
    for span in message.sentences.spans(start, end):
        words = message.words(*span)
        if span[0] > start and words.begin("Next_deed"):
            return span[0]
        if (found := words.since(words.start + 1).find("then_a_deed")) and (deed := found.get("Next_deed")):
            return words.sentence.span(deed)[0]
    return None


@meaning("Pledge", fronted=_ANY_FRONT)
def _pledge(clause: Clause) -> Meant:
    """What is pledged is not done, whatever its verbs and amounts."""
    rest = clause.node.get("promise")
    assert rest
    everyday = clause.verb in ("make", "promise", "swear")
    if (
        everyday
        and not {"pledge", "promise"} & {*clause.words(clause.node).words[1:]}
        and not clause.words(rest).begin("to_do")
    ):
        return None
    if clause.verb == "make" and rest.start == clause.node.start + 1:
        return None
    return _other(clause, text_shown(clause))


@meaning("Other", "Unknown_deed", fronted=_ANY_FRONT)
def _other_deed(clause: Clause) -> Meant:
    node, message = clause.node, clause.message
    verb = node.parts[0]
    everyday = verb.value in message.lexicon.everyday
    if everyday and clause.sentence.ways("not_a_thing", verb.end):
        return None
    if message.arguing and (everyday or node.name == "Unknown_deed" or (message.judging and not message.done(Judge))):
        return None
    if clause.previous and any(isinstance(action, Perform) for action in clause.previous.candidate.actions):
        return None  # it only says again what is performed
    if clause.previous and _may_say_do_so(clause):
        raise Unclear("It may perform the intent.", repairs=[(clause.sentence.span(node), "do so")])
    is_unknown = node.name == "Unknown_deed"
    if clause.whole.get("Request") or ((is_unknown or everyday) and clause.whole.get("Subjectless", "Wish")):
        return None  # as in "I'm travelling"
    if likely := own_intents_like(clause, clause.typed(node)):
        raise Unclear("It may perform an intent.", options=answers_to(likely, Perform))
    deed = clause.words(node).since(verb.end)
    if clause.whole.get("Subjectless") and deed.before("described_by").find("finite_verb"):
        return None
    senses = message.lexicon.senses.get(verb.value, ())
    if "retract" in senses and deed.begin("attempt_to_retract"):
        return None
    if "behalf" in senses and deed.begin("caused_deed"):
        raise Unclear(_not_understood(clause))
    _refuse_if_tracked(clause, verb, deed)
    has_subject = "i" in clause.sentence.words[clause.whole.start : node.start] or clause.by
    return _other(clause, text_shown(clause)) if has_subject or not is_unknown else None


def _may_say_do_so(clause: Clause) -> bool:
    """As in "I support and initiate", where the verb has no object but the intent's own."""
    supports = clause.previous and any(isinstance(action, Support) for action in clause.previous.candidate.actions)
    deed = clause.node.get("deed")
    return bool(supports and (deed is None or clause.words(deed).are("this_thing")))


@meaning("On_a_thing", "Announcement", "Declaration", fronted=_ANY_FRONT, tentative=True)
def _on_a_thing(clause: Clause) -> Meant:
    """Whatever the verb, the action is only logged if its object is untracked and it names nothing else of the game."""
    words = clause.words(clause.node)
    if clause.message.arguing or clause.whole.get(*WAVERING) or own_intents_like(clause, words.typed):
        return None
    named = words.since(words.start + 1).before("described_by").search("game_object")
    if not all(clause.words(each).are("only_mentioned") and "to" in words.until(each.start).words for each in named):
        return None
    deed = clause.node.get("deed")
    declared = words.until(deed.start) if deed and clause.node.name == "Declaration" else words
    if clause.node.name in ("Announcement", "Declaration") and (
        declared.find("tracked_verb") or declared.find("tracked_noun")
    ):
        return None
    return _other(clause, text_shown(clause))


def _refuse_if_tracked(clause: Clause, verb: Node, deed: Words) -> None:
    """Raise Unclear if the verb has something of the game after it, or is a slip for one of the game's verbs."""
    message, found = clause.message, deed.before("described_by").find("game_object")
    known = [each for each in message.lexicon.senses if len(each) > 3 and message.lexicon.is_telling(each)]
    slipped = (
        [each for each in slips(verb.value, known) if set(each) == set(verb.value)]
        if verb.name == "unknown_verb"
        else []
    )
    if found or slipped:
        clause.makes, likely = _OBJECTS.get(found.parts[0].name if found else "", (Other, ()))
        repairs = [
            (clause.sentence.span(verb), each) for each in slipped or (likely if verb.name == "unknown_verb" else ())
        ]
        raise Unclear(_not_understood(clause), repairs=repairs, proposals=mentioned_in(message, deed.typed))


def _attempts(clause: Clause, verb: Node) -> set[str]:
    """The rules for what shows that an everyday verb is meant in one of its senses in the game."""
    lexicon = clause.message.lexicon
    return {f"attempt_to_{sense}" for sense in lexicon.senses.get(verb.value, ())} & lexicon.grammar.phrases.keys()


def _not_understood(clause: Clause) -> str:
    return f'It is not clear what "{shortened(clause.typed(clause.node), 80)}" does.'


@meaning("Attempt", fronted=(*_ANY_FRONT, "About", "Paying"))
def _attempt(clause: Clause) -> Meant:
    """A verb of the game, with words after it that the grammar does not have."""
    message, verb = clause.message, clause.node.parts[0]
    is_logged = (
        clause.previous and clause.previous.candidate.actions and not any_tracked(clause.previous.candidate.actions)
    )
    if is_logged and clause.sentence.words[verb.end] == "it":  # as in "I create a promise and give it to Elm"
        return _on_a_thing(clause)
    senses, deed = message.lexicon.senses[verb.value], clause.words(clause.node).since(verb.end)
    attempts = _attempts(clause, verb)
    if clause.sentence.ways("speaking", verb.start) or (verb.value == "find" and not message.judging):
        return None
    if message.judging and "judge" in senses and deed.begin("unknown_verdict") and not message.done(Judge):
        clause.makes = Judge
        raise no_verdict(clause)
    is_clear = message.lexicon.is_telling(verb.value) or deed.begin("Asset_token")
    if message.arguing and not (senses & {"vote", "give", "pay", "destroy"} and is_clear):
        return None
    if not (message.lexicon.is_telling(verb.value) or clause.whole.get("Paying") or any(map(deed.begin, attempts))):
        _refuse_if_tracked(clause, verb, deed)
        head = clause.sentence.words[clause.whole.start : verb.start]
        is_plain = (
            "i" in head and not clause.whole.get(*WAVERING) and clause.words(clause.node).begin("acts_on_a_thing")
        )
        if not (is_plain or "hereby" in head):
            return None
        clause.remarks.append(clause.node)
        return _other(clause, text_shown(clause))
    clause.makes = next((kind for kind, its in _SENSES.items() if senses.intersection(its)), Other)
    if clause.makes is Vote:
        raise Unclear(_not_understood(clause), proposals=mentioned_in(message, deed.typed) or open_proposals(message))
    return Candidate(doubt=Unclear(_not_understood(clause)), takes=text_shown(clause))


def _other(clause: Clause, takes: Span | None) -> Candidate:
    message = clause.message
    text = f"{clause.typed(clause.whole)} {message.text[slice(*takes)] if takes else ''}"
    return Candidate(actions=[Other(text=shortened(text, 500).rstrip(".:"))], takes=takes)
