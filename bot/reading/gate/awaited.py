"""Mail that did nothing, from a player for whom a game of one proposal to a turn is waiting.

If it passed as chat, its sender would think the move made, and the game would stand still until the deadline.
"""

from bot.game.actions import Propose, Vote
from bot.game.ballot_choices import Word
from bot.game.decisions.voters import yet_to_vote
from bot.game.moves import Option
from bot.reading.clauses.shown_texts import is_draft
from bot.reading.clauses.which_proposals import in_its_thread, the_one_at_a_time
from bot.reading.doubts import ask
from bot.reading.layout.blocks import Role
from bot.reading.message import Message
from bot.reading.referents import awaits_proposal

_SHORT_LINE = 16  # tokens


def check(message: Message) -> None:
    if message.doubts or not message.game.pack.proposals.one_each:
        return
    own = ((block, message.text[block.start : block.end].strip()) for block in message.blocks if block.role is Role.OWN)
    block, text = next((each for each in own if each[1]), (None, ""))
    if block:
        check_text = _check_proposal if awaits_proposal(message) else _check_vote
        check_text(message, text, message.lines(block.start, block.end))


def _check_proposal(message: Message, text: str, lines: tuple[int, int]) -> None:
    in_subject = message.in_subject("hinted_proposal") and not message.in_subject("reply_mark")
    if (in_subject or message.scan(text[:2000]).find("hinted_proposal")) and not is_draft(message):
        options = [Option("It is a proposal", (Propose(text=text),)), Option("It is only talk")]
        reason = 'It may be a proposal. To make it one, begin with "Proposal:", and say how the rules are to change.'
        ask(message, lines, reason, options, Propose)


def _check_vote(message: Message, text: str, lines: tuple[int, int]) -> None:
    game, numbers = message.game, the_one_at_a_time(message) and in_its_thread(message)
    if not numbers or message.sender_name not in yet_to_vote(game, game.numbered(numbers[0])):
        return
    said = (message.scan(line[:300]) for line in text.split("\n", 8)[:8] if "?" not in line)
    if any(len(words.words) <= _SHORT_LINE and words.find("hinted_vote") for words in said):
        votes = {word: Vote(choice=Word(value=word), proposals=numbers) for word in game.pack.voting.words}
        options = [*(Option(f"I vote {word}", (vote,)) for word, vote in votes.items()), Option("It is no vote")]
        ask(message, lines, 'It may be a vote. To be sure, begin with "I vote".', options, Vote, numbers)
