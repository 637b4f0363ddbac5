"""A clause that the grammar has matched, and the candidate that a function of bot.reading.clauses makes of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from bot.game.actions import Action, Other
from bot.reading.layout.blocks import Role
from bot.reading.message import Kind, Message
from bot.reading.sentence import Sentence, Words
from bot.reading.unclear import Unclear
from bot.text.near import nearest
from bot.text.parser import Node
from bot.text.words import Span

# A head with one of these is not a plain "I do", so only a tracked action that reads cleanly may follow it.
WAVERING = ("Subjectless", "Wish", "Trying", "Must", "Request")
# The phrases whose words do nothing, and are kept as unread.
UNREAD = ("Remark", "Spare", "Spare_word", "Inserted", "Any_verb", "Cost", "Paid_in", "Recipient", "Of_some_sort")

_FREE_WORDS = ("statement", "description", "condition", "Remark")
_ANTECEDENT = 400  # characters; how far back "em" can point


class Candidate(Struct, kw_only=True):
    """What a clause would do. Nothing is recorded until the gate accepts it."""

    actions: Sequence[Action] = ()
    doubt: Unclear | None = None  # about the whole clause or, if there are actions too, about a further part
    replaces: Sequence[Action] = ()  # earlier actions of the message, which these complete
    takes: Span | None = None  # a text outside the clause that belongs to it
    inner: Message | None = None  # a text inside it that was read as a message of its own
    free: Words | None = None  # words that its actions keep as they were typed, such as a fee's purpose
    talk: bool = False  # it is only a manner of speaking, and stays unread
    closes: bool = False  # what follows it is a new sentence
    then: Callable[[], object] | None = None  # updates the message's topic, and runs only if this candidate is chosen


Meant = Candidate | Sequence[Action] | None  # None if the words turn out not to be of this kind


class Meaning(NamedTuple):
    read: Callable[[Clause], Meant]
    makes: Kind  # the kind of action, whose office answers any question about the clause
    fronted: tuple[str, ...]  # the parts that may stand before its "I", besides those that any clause may have
    more: str | None  # the rule for a further item that shares its verb
    tentative: bool  # if any words round it are in doubt, it is chat and not a question


MEANINGS: dict[str, Meaning] = {}


def any_tracked(actions: Iterable[Action]) -> bool:
    """Whether any of them is more than a public action that the bot only logs."""
    return any(not isinstance(action, Other) for action in actions)


def meaning(
    *rules: str,
    makes: Kind = Other,
    fronted: tuple[str, ...] = (),
    more: str | None = None,
    tentative: bool = False,
) -> Callable[[Callable[[Clause], Meant]], Callable[[Clause], Meant]]:
    """Marks the function that says what these rules of the grammar mean. It must change nothing."""

    def register(read: Callable[[Clause], Meant]) -> Callable[[Clause], Meant]:
        MEANINGS.update(dict.fromkeys(rules, Meaning(read, makes, fronted, more, tentative)))
        return read

    return register


def _first_parts(node: Node) -> Iterator[Node]:
    while node.parts:
        yield (node := node.parts[0])


class Clause:
    def __init__(
        self, message: Message, sentence: Sentence, node: Node, whole: Node, previous: Clause | None = None
    ) -> None:
        """`node` is the verb with its objects. `whole` adds the subject and whatever else stands before and after."""
        self.sentence, self.node, self.whole, self.previous = sentence, node, whole, previous
        self.message, self.game = message, message.game
        listing = message.topic.listing
        heading = listing if listing and listing.rule == node.name else message
        self.by: str | None = (previous or heading).by  # the principal
        # An "if" or an "otherwise" before one verb holds for the next too. An "if" after a verb does not.
        inherited = previous.condition if previous and not previous.whole.get("If_after") else None
        self.condition: Node | None = whole.get("If", "If_after") or inherited
        self.otherwise: Node | None = whole.get("Else") or (previous.otherwise if previous else None)
        self.candidate = Candidate()
        # The meaning function may set these while it reads the clause.
        self.remarks: list[Node] = []  # parts that prove not to be understood
        self.excepted: tuple[int, ...] = ()  # the proposals that it leaves out of "all"
        self.makes = MEANINGS[node.name].makes  # a meaning that covers several kinds may narrow this
        self.unclear_end = False  # it shows a text, and it is not clear where that ends

    @property
    def unread(self) -> list[Node]:
        return [*self.whole.within(*UNREAD), *self.remarks]

    @property
    def meaning(self) -> Meaning:
        return MEANINGS[self.node.name]

    @property
    def actor(self) -> str:
        return self.by or self.message.sender_name

    @property
    def verb(self) -> str:
        """The verb, in the form that the pack lists. A further item has the verb of the clause before it."""
        own = next((part.value for part in _first_parts(self.node) if part.name.startswith("to_")), None)
        return str(own or (self.previous.verb if self.previous else ""))

    @property
    def start(self) -> int:
        """The offset of its first word."""
        return self.sentence.tokens.offset(self.whole.start)

    @property
    def end(self) -> int:
        return self.sentence.span(self.whole)[1]

    def words(self, node: Node) -> Words:
        return Words(self.sentence, node.start, node.end)

    def typed(self, node: Node) -> str:
        return self.sentence.typed(node)

    def says(self, node: Node, *words: str) -> bool:
        """Whether the match has one of the words, outside any free words that it holds, such as a statement."""
        places = [at for at in range(node.start, node.end) if self.sentence.words[at] in words]
        free = [each for name in _FREE_WORDS for each in node.within(name)] if places else []
        return any(not any(each.start <= at < each.end for each in free) for at in places)

    def followed_by(self, rule: str) -> bool:
        """Whether the words just after the deed match the rule."""
        return bool(self.sentence.ways(rule, self.node.end))

    @property
    def after(self) -> Words:
        """The rest of the sentence after the deed."""
        return Words(self.sentence, self.node.end, self.sentence.count)

    def person(self, node: Node) -> str:
        """The player that a node names, by name, office or pronoun."""
        name, role = node.of("player"), node.of("office")
        if role:
            holder = self.game.officer(role)
            if holder is None or name not in (None, holder.name):
                raise Unclear(f"{name or 'Nobody'} {'does not hold' if name else 'holds'} the office of "
                              f"{self.game.pack.office_title(role)}.")  # fmt: skip
            return holder.name
        if stranger := node.get("stranger"):
            known = self.message.names.by_key
            repairs = [(self.sentence.span(stranger), known[near]) for near in nearest(stranger.value, known)]
            raise Unclear(f'Nobody on the roster is called "{stranger.value[:60]}".', repairs=repairs)
        return str(name) if name else self._by_pronoun(node.get("Pronoun") or node)

    def _by_pronoun(self, pronoun: Node) -> str:
        """The player that a pronoun means.

        One in the third person is certain only if a single other player has been named.
        """
        message, word = self.message, self.sentence.words[pronoun.start]
        if word in ("me", "myself"):
            return message.sender_name
        possessive = pronoun.name == "Owner"
        if word == "my" and self.by and self.node.within("Intents"):
            return message.sender_name
        if word == "my" or word.endswith("self") or (possessive and self.by):
            return self.actor
        span = self.sentence.span(pronoun)
        authors = [message.author_in(block) for block in message.blocks if block.role is Role.ATTRIBUTION]
        before = message.behind(span[0], _ANTECEDENT)
        holders = (self.game.officer(each.of("office")) for each in message.scan(before).search("an_office"))
        named = dict.fromkeys([*message.names.within(before), *(holder.name for holder in holders if holder)])
        if len(authors) == 1 and authors[0] and not named:
            if word == "you":
                return authors[0]
            named = dict.fromkeys([authors[0], *message.names.within(message.neighbour(-1)[-_ANTECEDENT:])])
        others = [name for name in named if name != message.sender_name]
        if len(others) == 1:
            return others[0]
        repairs = [(span, name + "'s" * possessive) for name in others or filter(None, authors[:1])]
        raise Unclear(f'It is not certain who "{word}" means.', repairs=repairs)

    def principal(self, node: Node) -> str | None:
        """The player on whose behalf the sender acts, if the parts of this node name one."""
        named = (node.get("On_behalf", "In_the_name") or node).get("Principal", "Owner", "Caused")
        name = self.person(named) if named else None if node.get("In_person") else self.by
        return None if name == self.message.sender_name else name
