"""One message while it is being read: its text, what has been made of it so far, and what "it" would now mean."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from bot.game.actions import Action, Judge, Lines, Propose, Ref, Vote
from bot.game.descriptions import Proviso
from bot.game.game import Game
from bot.game.moves import Doubt, Option, Unread
from bot.game.state import Case, Status
from bot.mail.letter import Letter
from bot.reading.context import Context
from bot.reading.layout.blocks import Block, Role, split_blocks, without_marks
from bot.reading.limits import MOST_NESTING, Effort, PastLimit
from bot.reading.proposal_headers import Draft
from bot.reading.sentence import Sentence, Words
from bot.text.delimiters import brace_pairs, outline, quotation_pairs
from bot.text.parser import Node
from bot.text.sentences import Sentences
from bot.text.tokens import Tokens
from bot.text.words import Span, straighten

T = TypeVar("T")
Kind = type[Action]

_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w.-]+")
_ROUND_THE_NAME = re.compile(r"\A.*(?:\d|\b[AP]M),?\s|(?:\svia\s\S+)?\swr[oi]tes?:.*", re.S)  # in an attribution
_SET_OUT = re.compile(r"(?:[ \t]*+\n){1,3}(?:[ \t]{2}|[-*•] |\d\. |[-=~]{3}|\{)")
_LONGEST_LINE = 300  # characters, of one that is tested for being a header or a subject

Parent = Callable[[], int | None]  # looks up the journal's number for the message that a letter answers


class Listing(Struct):
    """A clause such as "I transfer:", which the lines below complete."""

    rule: str  # for each line
    span: Span
    makes: Kind
    model: tuple[Action, ...] = ()  # what each line does, once it has said to whom or on what
    by: str | None = None
    items: int = 0


class Topic(Struct):
    """What the sender spoke of last. A quotation changes the subject."""

    proposals: tuple[int, ...] = ()
    row: tuple[int, ...] = ()  # a proposal's row that the sender pasted, and has yet to vote on
    since: int = 0  # the offset after the latest clause and its remarks
    case: Ref | None = None
    intent: Action | None = None  # the latest that was tabled, or the latest answer to one
    latest: tuple[Sequence[Action], Sequence[str]] = ((), ())  # the last clause's actions, and its words
    condition: Proviso | None = None  # the latest "if"
    listing: Listing | None = None
    remark: Words | None = None  # the first unread words since the row or quotation
    shown: bool = False  # what follows may be a text that is only being shown
    example: int = 0  # up to this offset, the text is certainly only shown
    introduced: tuple[int, str] = (0, "")  # an offset, and the unknown words that introduce the text up to it


class Pending(Struct):
    """What the sender began, and the end of the message must account for."""

    ballot: Span | None = None  # an "I vote as follows"
    voters: list[str | None] = []  # for whom those ballots are cast; None is the sender
    changing: bool = False  # they are changes of vote
    doubted: str | None = None  # why the ballots, or whatever else a colon introduced, are in doubt
    verdicts: list[Words] = []  # where a judge announced or named a verdict, and gave none
    above_quotations: bool = False  # an answer has been taken to be about the quotation below it
    rows: list[tuple[int, Span]] = []  # each proposal's number that stands by itself, with no vote after it
    announced: bool = False  # a judge has said that a verdict follows
    in_passing: list[Judge] = []  # verdicts that were stated, and not declared with "I judge"
    name: str | None = None  # a newcomer's, given before they register
    draft: Span | None = None  # a proposal's layout that nothing has submitted
    submitting: bool = False  # a sentence or heading has submitted one, or tried to
    particulars: Draft | None = None  # what was said of a proposal that is yet to come
    arguments: int | None = None  # where the words on a case that the message calls begin
    barred: tuple[str, Span] | None = None  # a player barred from a case that is yet to be called
    joining: Span | None = None  # words about joining or coming back, from one who is not an active player
    not_joining: bool = False  # the sender spoke of joining, but for later
    disowned: tuple[Span, str] | None = None  # words that put all its actions in doubt, and why
    resent: Span | None = None  # a "TTttPF"
    quoted: Sequence[Action] = ()  # the actions that it takes from a quotation
    replies: list[tuple[Span, list[Option]]] = []  # short words under an intent, and the answers that they may be


class Passage(NamedTuple):
    """Words that were not understood."""

    span: Span
    words: Words | None = None  # None if they are to be shown whatever else the message does
    beside: Lines | None = None


class Message(Context):
    def __init__(
        self, letter: Letter, text: str, game: Game, parent: Parent | None, read: Callable[[Message], None]
    ) -> None:
        super().__init__(letter, game, Effort(len(text)))
        self.text, self.parent = text, parent
        self.blocks = split_blocks(text, self.sender_name)
        self.view = "".join([(outline if b.role is Role.OWN else str)(text[b.start : b.end]) for b in self.blocks])
        self.sentences = Sentences(text, self.view, self.names.goes_on)
        self.actions: list[Action] = []
        self.doubts: list[Doubt] = []
        self.passages: list[Passage] = []
        self.unread: list[Unread] = []  # the passages that people will be shown, once it has all been read
        self.taken: list[Span] = []  # texts that belong to an action, such as a proposal's
        self.topic, self.pending = Topic(), Pending()
        self.at, self.block = 0, self.blocks[0]  # the block being read
        self.settled = 0  # how many actions came before that block, or its latest pasted row
        self.drafting = False  # the sender has said that this is only a draft
        self.arguing = False  # the sender is arguing or judging a case
        self.answers_own_case = False  # its subject or a quotation has a case that the sender is to judge
        self.commanding = False  # verbs need no "I", as after "I do the following:"
        self.round_a_post = False  # this is what is left once an officer's post has been taken out
        self.outer: Message | None = None  # the message whose quotations it shares
        self.nesting = 0
        self.memory: dict[object, Any] = {}
        self._read = read
        self._neighbours: dict[int, str] = {}  # those of the current block
        self._counted = (0, 1)  # an offset and its line number

    @cached_property
    def answered(self) -> int | None:
        return self.parent() if self.parent else None

    @cached_property
    def quotations_closed(self) -> dict[int, int]:
        """Where each quotation in marks ends, however many paragraphs it has."""
        return quotation_pairs(straighten(self.text), across_paragraphs=True)

    @cached_property
    def braces(self) -> dict[int, int]:
        return brace_pairs(self.text)

    @cached_property
    def judging(self) -> list[Case]:
        """The sender's open cases."""
        return self.cases_of(self.sender_name)

    def cases_of(self, judge: str) -> list[Case]:
        return [case for case in self.game.state.cases.values() if case.status == "open" and case.judge == judge]

    @cached_property
    def subject(self) -> Words:
        return self.scan(self.letter.subject[:_LONGEST_LINE])

    def enter(self, at: int) -> None:
        self.at, self.block, self.settled = at, self.blocks[at], len(self.actions)
        self._neighbours = {}
        if at:
            self.topic = Topic()

    def words(self, start: int, end: int) -> Words:
        """The words between two offsets, with comments and the insides of quotations hidden."""
        tokens = Tokens.of(self.text, self.view, start, end)
        return Words(Sentence(self, tokens), 0, tokens.count)

    def scan(self, text: str) -> Words:
        """The words of some other text, such as a line as it was typed, a quotation or the subject."""
        tokens = Tokens.of(text)
        return Words(Sentence(self, tokens), 0, tokens.count)

    def search(self, rule: str, text: str) -> Iterable[Node]:
        """The matches of a rule in some other text, which is not even scanned if it lacks the rule's words."""
        return self.scan(text).search(rule) if self.lexicon.grammar.may_match(rule, text) else ()

    def in_subject(self, rule: str) -> Node | None:
        may_match = self.lexicon.grammar.may_match(rule, self.letter.subject[:_LONGEST_LINE])
        return self.subject.find(rule) if may_match else None

    def scan_line(self, start: int, end: int) -> Words:
        return self.scan(self.text[start : min(end, start + _LONGEST_LINE)])

    def behind(self, offset: int, characters: int) -> str:
        """The sender's latest words in this block."""
        return self.view[max(self.block.start, offset - characters) : offset]

    def line(self, offset: int) -> int:
        known, line = self._counted
        line += self.text.count("\n", known, offset) - self.text.count("\n", offset, known)
        self._counted = offset, line
        return line

    def lines(self, start: int, end: int) -> Lines:
        words = self.text[start:end]
        first = self.line(start + len(words) - len(words.lstrip()))
        return first, first + words.strip().count("\n")

    def done(self, kind: type[T], since: int = 0) -> list[T]:
        return [action for action in self.actions[since:] if isinstance(action, kind)]

    @property
    def just_submitted(self) -> int | None:
        """In a game of one proposal to a turn, the number that this message's own has if it succeeds."""
        state = self.game.state
        if not (self.game.pack.proposals.one_each and self.done(Propose)):
            return None
        own = (p.id for p in state.proposals.values() if p.author == self.sender_name and p.status == Status.VOTING)
        return next(own, state.next_proposal)

    def is_numbered(self, number: int) -> bool:
        return super().is_numbered(number) or number == self.just_submitted

    def votes_here(self) -> list[Vote]:
        """The votes since the latest quotation or pasted row."""
        return self.done(Vote, self.settled)

    def span_of(self, lines: Lines) -> Span:
        first, every = self.line(0), self.text.split("\n")
        start, end = (sum(len(each) + 1 for each in every[: n - first]) for n in (lines[0], lines[1] + 1))
        return start, end

    def sets_out_a_text(self, offset: int) -> bool:
        """Whether an indented, listed or delimited text comes next."""
        return bool(_SET_OUT.match(self.view, offset))

    def drop(self, actions: Iterable[Action]) -> None:
        """Remove these actions by identity, since an equal action may have been done twice."""
        dropped = set(map(id, actions))
        self.actions[:] = [action for action in self.actions if id(action) not in dropped]

    def part(self, text: str, line: int, game: Game | None = None) -> Message:
        """A text that stands at that line, as a message of its own that has yet to be read."""
        if self.nesting == MOST_NESTING:
            raise PastLimit(f"Its actions are nested more than {MOST_NESTING} deep, the limit for one message.")
        self.effort.spend(len(text))
        part = Message(self.letter, text, game or self.game, None, self._read)
        part.nesting, part.effort, part._counted = self.nesting + 1, self.effort, (0, line)
        return part

    def read_part(
        self, text: str, line: int, *, commanding: bool = False, by: str | None = None, quoted: bool = False
    ) -> Message:
        """Read a text that stands at that line as a message of its own. Unless it was quoted, it shares our context."""
        part = self.part(text, line)
        part.commanding, part.by = commanding, by
        if not quoted:
            part.outer, part.memory, part.parent = self, self.memory, self.parent
            part.topic = Topic(proposals=self.topic.proposals, row=self.topic.row, case=self.topic.case)
        self._read(part)
        return part

    def read_apart(self, text: str, line: int, game: Game) -> Message:
        """Read a text that will count at some later time, by itself and against that game."""
        part = self.part(text, line, game)
        part.commanding = True
        self._read(part)
        return part

    def neighbour(self, step: int) -> str:
        """The words of the quotation just above (-1) or below (+1) the current block, without their marks."""
        if step not in self._neighbours:
            self._neighbours[step] = self._quotation_beside(step)
        return self._neighbours[step] or (self.outer.neighbour(step) if self.outer else "")

    def _quotation_beside(self, step: int) -> str:
        at = self.at + step
        while 0 <= at < len(self.blocks) and self.blocks[at].role in (Role.ATTRIBUTION, Role.SIGNATURE):
            at += step
        if not 0 <= at < len(self.blocks) or self.blocks[at].role is not Role.QUOTE:
            return ""
        return straighten(without_marks(self.text[self.blocks[at].start : self.blocks[at].end]))

    def quotations(self, below: bool = False) -> list[str]:
        """The quotations that the current block may be about, the likelier first."""
        return [text for step in ((1, -1) if below else (-1, 1)) if (text := self.neighbour(step))]

    def author_in(self, attribution: Block) -> str | None:
        """The player to whom an attribution gives its quotation."""
        words = self.text[attribution.start : attribution.end][:1000]
        players = (self.game.player_at(address.lower()) for address in _ADDRESS.findall(words))
        if player := next(filter(None, players), None):
            return player.name
        shown = _ROUND_THE_NAME.sub("", words).strip('" \n')
        if shown and shown == self.letter.name and not self.names.find(shown):
            return self.sender_name  # a client gives the name in From, of which a part may be another's nickname
        return next(iter(self.names.within(words)), None)


def remembered(search: Callable[[Message, str], T]) -> Callable[[Message, str], T]:
    """Cache a search of a quotation, since every sentence beside the quotation may ask for it."""

    @wraps(search)
    def once(message: Message, text: str) -> T:
        if (search, text) not in message.memory:
            message.memory[search, text] = search(message, text)
        found: T = message.memory[search, text]
        return found

    return once
