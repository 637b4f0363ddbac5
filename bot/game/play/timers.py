"""Letting time pass, and firing the timers that fall due. The result is the same in one step or in many."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from operator import attrgetter

from bot.game.calendar import clock_day, closing_time, next_time, running
from bot.game.court.cases import draw_judges, seat_judges
from bot.game.events import Occurrence
from bot.game.game import Game, Refusal
from bot.game.matter_kind import Stage, Timer
from bot.game.matters import KINDS
from bot.game.moves import Source
from bot.game.open_questions import lapse
from bot.game.procedures.revealing import reveal_due
from bot.game.procedures.triggers import next_due, run_due
from bot.game.proposals.pool import open_pool
from bot.game.proposals.self_resolving import conclude_votes
from bot.game.state import Status
from bot.game.turns import ending, taking
from bot.packs.schema import Clock

NEVER = datetime.max.replace(tzinfo=UTC)


def advance(game: Game, to: datetime) -> None:
    """Let time pass. What falls due at `to` itself happens before any move of that moment."""
    state = game.state
    while state.began is not None and game.due <= to:
        timers = [] if state.ending else list(_timers(game))
        game.due = min((timer.at for timer in timers), default=NEVER)
        if game.due <= to:
            state.now, game.source = max(state.now, game.due), Source()
            state.last_deadline = state.now
            for timer in sorted((timer for timer in timers if timer.at <= state.now), key=attrgetter("stage")):
                _run(game, timer.act)
            settle(game)
            _run(game, draw_judges, game)
    if to > state.now:
        state.now = to


def catch_up(game: Game) -> None:
    """After any change, do what is due at once, so that a checkpoint holds nothing half done."""
    settle(game)
    _run(game, draw_judges, game)
    advance(game, game.state.now)


def settle(game: Game) -> None:
    """Do what the rules do by themselves as soon as they can, even between two actions of one message."""
    for step in (reveal_due, conclude_votes, ending.end_if_won, taking.keep_turns, seat_judges):
        if game.state.began and not game.state.ending:
            _run(game, step, game)


def _run(game: Game, act: Callable[..., None], *values: object) -> None:
    try:
        act(*values)
    except Refusal as refusal:
        game.record(Occurrence.WARNING, f"The pack has a fault. {refusal.reason}", failed=True)


def _timers(game: Game) -> Iterator[Timer]:
    state, clock = game.state, game.pack.calendar.clock
    tick = next_time(game, clock.tick, state.now) if clock else NEVER
    if clock and running(game):
        yield Timer(tick, partial(_tick, game, clock), Stage.PERIOD)
    elif clock:
        yield Timer(tick, partial(forecast_closes, game), Stage.COUNT)
    if (due := next_due(game)) is not None:
        yield Timer(due, partial(run_due, game), Stage.PERIOD)
    yield from taking.timers(game)
    for kind in KINDS.values():
        yield from kind.timers(game)
    if oldest := min(state.questions.values(), key=attrgetter("at"), default=None):
        yield Timer(oldest.at + game.pack.publications.doubt_within, partial(_lapse, game, oldest.id), Stage.FILING)


def _lapse(game: Game, id_: str) -> None:
    if question := game.state.questions.get(id_):
        lapse(game, question, "it is too old to be doubted")


def forecast_closes(game: Game) -> None:
    """Where voting ends with the clock's period, work out again when that will be."""
    if game.pack.voting.closes == "clock":
        for proposal in game.state.proposals.values():
            if proposal.status == Status.VOTING:
                proposal.closes = closing_time(game, game.state.now)


def _tick(game: Game, clock: Clock) -> None:
    counters = game.state.clock
    day = clock_day(game, clock) + 1 if clock_day(game, clock) < clock.days else 1
    if clock.day:
        counters[clock.day] = day
    if day == 1:
        counters[clock.period] = int(counters[clock.period]) + 1
        game.record(Occurrence.PERIOD, f"{clock.period.capitalize()} {counters[clock.period]} began.")
        game.emit("period")
    if game.pack.proposals.opened == "clock" and day == game.pack.proposals.opening_day:
        open_pool(game)


def begin(game: Game) -> datetime:
    """When the game began. An empty one begins now."""
    if game.state.began is None:
        game.state.began = game.state.now
        game.wake()
        settle(game)
    return game.state.began
