"""What the journal hands to the rules: a message as it was read, with the rulings that bear on it."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from bot.game.actions import Action, Lines


def unplaced(actions: Iterable[Action]) -> list[Action]:
    """The actions without their lines, to be compared or recorded elsewhere."""
    return [replace(action, lines=(0, 0)) for action in actions]


class Option(Struct, frozen=True, omit_defaults=True):
    """One likely reading of a doubtful passage."""

    label: str  # in a player's words
    actions: tuple[Action, ...] = ()
    in_effect: bool = False  # its actions have been played, and stand unless the answer is another
    # Where the message has acted already, an option corrects it in one of these ways, or else leaves it alone.
    at: datetime | None = None  # the time from which it counts
    voids: tuple[int, ...] = ()  # the lines whose actions have no effect; 0 is the whole message


class Doubt(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Something that looks like an action and cannot be read or judged for certain."""

    lines: Lines  # (0, 0) for the whole message
    reason: str
    options: tuple[Option, ...] = ()
    office: str | None = None  # the role that should decide; None for the admin
    proposals: tuple[int, ...] = ()  # the decisions that the answer could alter

    @property
    def is_set_aside(self) -> bool:
        """Whether nothing at all could be made of the message."""
        return self.lines == (0, 0) and not (self.options or self.office)

    @property
    def is_dispute(self) -> bool:
        """Whether it was opened by a complaint from the message's sender."""
        return any(option.voids for option in self.options)

    @property
    def stands(self) -> bool:
        """Whether the message has acted, and stands until an answer corrects it."""
        return any(option.at or option.voids for option in self.options)


class Unread(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Words of the sender's that the bot did not understand. People are shown them, and they hold nothing up."""

    lines: Lines
    text: str  # on one line
    beside: Lines | None = None  # the lines of the action that they stand nearest to; None if the message has none
    office: str | None = None  # the role that is shown them; None for the admin
    proposals: tuple[int, ...] = ()  # the decisions that they are about
    logged: bool = False  # they were read as an action, but one that the bot cannot carry out


class Reading(Struct, frozen=True, omit_defaults=True):
    actions: tuple[Action, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    classes: tuple[str, ...] = ()  # proposal, vote, CFJ, public action, report, chat
    unread: tuple[Unread, ...] = ()


class Answer(Struct, frozen=True):
    """An officer's answer to a question. Its actions are played in place of the doubtful passage."""

    ruling: int
    actions: tuple[Action, ...]
    read: tuple[Action, ...] | None = None  # the message's actions at the time, if a later ruling may change them


class Complaint(Struct, frozen=True):
    """A sender says that what was recorded for one office is not what they meant, or was not from them."""

    question: str  # the id of the one that it opens
    office: str | None
    words: str


class Move(Struct, frozen=True, kw_only=True):
    """One message, ready to be played."""

    entry: int  # the message's number in the journal
    at: datetime
    address: str
    name: str = ""  # from the From header
    public: bool = True
    unvouched: str | None = None  # why the sender may not be who they claim
    route: str | None = None  # how the message reached the list, where that alone leaves it unvouched
    other_times: tuple[datetime, ...] = ()  # when else it may have been sent
    version: int = 2  # that of the letter's stored format; older letters keep the rules under which they were read
    reading: Reading
    office: str | None = None  # set on the bot's own posts, which act as this office whoever holds it
    answers: dict[str, Answer] = {}  # by question id
    complaints: tuple[Complaint, ...] = ()  # those that wait for an answer
    cut: tuple[Action, ...] = ()  # the message's other actions, which a ruling voided or moved to another time
    ruling: int | None = None  # the ruling that replaced, cut or retimed the reading


class Source(Struct, frozen=True, omit_defaults=True):
    """Where a figure comes from. With neither entry nor ruling, the rules or the opening state gave it."""

    entry: int | None = None  # a message in the journal
    lines: Lines = (0, 0)
    ruling: int | None = None
