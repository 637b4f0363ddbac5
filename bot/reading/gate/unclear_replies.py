"""Words under a row or an intent that did nothing, and may yet be meant as a vote or an answer."""

from bot.game.actions import Object, Perform, Support, Vote
from bot.game.ballot_choices import Word
from bot.game.moves import Option
from bot.reading.clause import any_tracked
from bot.reading.clauses.which_intents import Answer, answers_to, quoted_intents
from bot.reading.doubts import ask
from bot.reading.layout.blocks import Role, without_marks
from bot.reading.message import Message, Passage
from bot.reading.quoted_mail import read_quoted
from bot.reading.referents import open_proposals, row_above, rows_in
from bot.reading.sentence import Words
from bot.text.words import caseless

_MAYBE_AN_ANSWER = "It may be an answer to the intent."
_SHORT_REPLY = 16  # tokens
_SHORT_ROW = 4  # lines in a quotation that is no more than a row


def check(message: Message, *, quiet: bool) -> None:
    """Check the words that did nothing in a block, at its end.

    It is `quiet` if it has neither acted nor raised a question.
    """
    remark = message.topic.remark
    if message.topic.row:
        check_row(message)
        return
    _keep_drawing(message)
    reply = remark or _bare_marks(message) if quiet and not message.nesting else None
    if reply and not (reply.begin("sameness") and _may_do_the_same(message, reply)):
        check_row(message, reply)
        _check_intent(message, reply)


def _bare_marks(message: Message) -> Words | None:
    """A block that is only an emoji, such as a thumbs-up, which anywhere else would be courtesy."""
    block = message.block
    words = message.words(block.start, block.end) if block.end - block.start < 20 else None
    return words if words and words.find("gesture") else None


def _keep_drawing(message: Message) -> None:
    """Lines of marks under a quotation may spell a word in large letters."""
    text = message.text[message.block.start : message.block.end].strip()
    if not any(map(str.isalnum, text)) and text.count("\n") > 1 and message.neighbour(-1):
        message.passages.append(Passage((message.block.start, message.block.end)))


def _may_do_the_same(message: Message, reply: Words) -> bool:
    """As in "Me too" under someone's actions. Under a row or an intent, it is more likely an answer to that."""
    quoted = read_quoted(message, None)
    if quoted is None or (not quoted.done(Vote) and (row_above(message) or quoted_intents(message))):
        return False
    actions = tuple(quoted.done(Vote) or quoted.actions)
    if not (quoted.doubts or any_tracked(actions)):
        message.passages.append(Passage(reply.span))
        return True
    options = [Option("It does", actions)] if actions else []
    ask(message, message.lines(*reply.span), "It may do the same as the quoted message.", options)
    return True


def check_row(message: Message, reply: Words | None = None) -> None:
    reply, row = reply or message.topic.remark, row_above(message)
    if not reply or not row or row[0] not in open_proposals(message) or reply.find("no_vote"):
        return
    if any(row[0] in vote.proposals for vote in message.done(Vote)):
        return
    title = caseless(open_proposals(message)[row[0]].title or "")
    if title.endswith(caseless(reply.typed)) and title not in caseless(message.neighbour(-1)):
        return  # the end of a row that was wrapped
    if "?" in reply.words and not reply.find("leaning"):
        return
    among_ballots = message.pending.ballot or message.done(Vote)
    unanswered = among_ballots and message.neighbour(-1).strip().count("\n") < _SHORT_ROW
    if unanswered or len(reply.typed.split()) <= (3 if among_ballots else 1) or reply.begin("takes_a_side"):
        near = reply.sentence.slot("not_a_vote", reply.start) if len(reply.typed.split()) == 1 else ()
        likely = [word for _, nodes in near for word in nodes[0].value if word in message.game.pack.voting.words]
        options = [Option(f"I vote {word}", (Vote(choice=Word(value=word), proposals=row),)) for word in likely]
        reason = f"It stands under the row of {row[0]}, and is no clear vote."
        ask(message, message.lines(*reply.span), reason, options, Vote, row)
    elif len(reply.words) <= _SHORT_REPLY:
        message.passages.append(Passage(reply.span))


def check_rows_left(message: Message) -> None:
    """Keep as unread any proposal's number that got no vote, and any quoted row into which a vote was typed."""
    dealt_with = {number for vote in message.done(Vote) if vote.scope == "listed" for number in vote.proposals}
    dealt_with |= {number for doubt in message.doubts for number in doubt.proposals}
    message.passages += [Passage(span) for number, span in message.pending.rows if number not in dealt_with]
    may_hold_votes = not message.nesting and (dealt_with or not (message.actions or message.passages))
    if may_hold_votes and (left := open_proposals(message).keys() - dealt_with):
        for block in (each for each in message.blocks if each.role is Role.QUOTE):
            text = without_marks(message.text[block.start : block.end])
            rows = ((n, text[start : start + 200].partition("\n")[0]) for n, start in rows_in(message, text))
            if any(n in left and message.scan(row).find("row_with_vote") for n, row in rows):
                message.passages.append(Passage((block.start, block.end)))


def _check_intent(message: Message, reply: Words) -> None:
    quoted = quoted_intents(message) if message.game.state.intents else []
    if not quoted:
        return
    whole = message.words(reply.span[0], min(message.block.end, reply.span[0] + 300))
    answer = whole.find("an_answer") if "?" not in whole.words else None
    # Each answer is paired with the method of intent on which it would have no effect.
    sides: list[tuple[Answer, str]] = [(Support, "objection"), (Object, "support")]
    sides = sides[bool(answer.get("Dissent")) :][:1] if answer else sides
    options = [option for kind, vain in sides for option in answers_to([i for i in quoted if i.method != vain], kind)]
    if options and answer:
        ask(message, message.lines(*reply.span), _MAYBE_AN_ANSWER, options)
    elif options and whole.end <= _SHORT_REPLY and not whole.find("no_answer"):
        message.pending.replies.append((reply.span, [] if whole.find("opposing") else options))
    else:
        message.passages.append(Passage(reply.span))


def check_replies(message: Message) -> None:
    """A sender who has answered some intent in so many words would have done the same under any other."""
    for span, options in message.pending.replies:
        if any(isinstance(each, Support | Object | Perform) for each in message.actions):
            message.passages.append(Passage(span))
        else:
            ask(message, message.lines(*span), _MAYBE_AN_ANSWER, options)
