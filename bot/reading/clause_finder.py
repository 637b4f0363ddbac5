"""Goes through one sentence, finds its clauses, and hands them and the words between them to the gate."""

from bisect import bisect_right
from functools import cached_property

from bot.game.actions import Judge, Other, Propose, RetractVote, Vote
from bot.reading.candidates import best, further_items, with_head
from bot.reading.clause import WAVERING, Clause, any_tracked
from bot.reading.clauses import pack_actions, shown_texts
from bot.reading.doubts import ask
from bot.reading.gate import recording, signs, unclear_replies
from bot.reading.message import Message
from bot.reading.referents import awaits_vote
from bot.reading.sentence import Sentence, Words
from bot.reading.unclear import ON_WHOSE_BEHALF
from bot.text.parser import Node
from bot.text.tokens import QUOTED

_PAUSES = frozenset(",;:(.!-–—…") | {"so", "but", "and", "then", "therefore", "thus", "hence"}
_SUBMITTING = ("Submission", "Presentation", "Heading")
_JOINTS = frozenset({",", ";", "and", "then", "but", "so", "&"})


def _is_subject(sentence: Sentence, at: int) -> bool:
    """Whether "I" begins here, or what a judge may say in place of it."""
    words = sentence.words
    return words[at] == "i" or words[at + 1] == "court" or (words[at + 1] == "judge" and words[at] == "this")


def _is_within(lead: Words, clause: Clause) -> bool:
    """Whether the words before a clause take it back, or run into it as in "The day I join the club"."""
    runs_on = not lead.sentence.is_mark(lead.end - 1) and recording.doubt_of_lead(lead, clause)
    is_a_reason = runs_on and lead.are("short_reason") and not (lead.find("telling") or lead.find("embedding"))
    return bool((runs_on and not is_a_reason) or lead.find("taking_back"))


def _names_a_principal(clause: Clause) -> bool:
    """Whether an unknown deed, such as "I speak on behalf of Zed", may say whom the next one is for."""
    return clause.node.name == "Unknown_deed" and bool(clause.words(clause.node).find("On_behalf"))


def end_listing(message: Message) -> None:
    listing, message.topic.listing = message.topic.listing, None
    if listing and not listing.items:
        ask(message, message.lines(*listing.span), "It announces a list, and none can be read.", (), listing.makes)


class ClauseFinder:
    def __init__(self, message: Message, sentence: Sentence, doubt: str | None = None) -> None:
        self.sentence, self.message, self.end = sentence, message, sentence.count
        self._begin(0)
        self.doubt: str | None = doubt

    @cached_property
    def _breaks(self) -> list[Node]:
        """Where one sentence is joined to another, in order of their ends."""
        return sorted(self.sentence.search("break"), key=lambda node: (node.end, -node.start))

    def _begin(self, at: int) -> None:
        """Treat the words from here as a sentence of their own."""
        self.start = self.done = max(self.sentence.ends("bullet", at), default=at) if at < self.end else at
        self.run: list[Clause] = []  # the clauses that share the latest subject, and are yet to be settled
        self.lead = Words(self.sentence, at, at)
        self.subject: int | None = None  # where the latest "I" stands, if a later verb may share it
        self.doubt = None

    def read(self) -> int:
        """Gives the place at which it stopped: its end, or the start of a text that a clause has taken."""
        at = self.start
        while at < self.end:
            clause = self._clause_at(at)
            at = self._take(clause) if clause else at + 1
        rest = Words(self.sentence, self.done, self.end)
        if self.run:
            recording.settle(self.run, self.lead, rest, self.doubt)
            self.message.topic.shown |= any(clause.unclear_end for clause in self.run)
            recording.note_final_colon(self.run[-1], rest)
        elif rest and not rest.are("small_talk"):
            self._leave(rest)
        return self.end

    def _leave(self, words: Words) -> None:
        message = self.message
        if message.topic.listing and self.start > 0:
            kind = message.topic.listing.makes
            ask(message, message.lines(*words.span), "It is not a clear item of the list.", (), kind)
            return
        end_listing(message)
        recording.leave(self.message, words, always=any(words.search("unknown_deed")))
        shown_texts.pass_what_is_introduced(self.message, words)

    def _clause_at(self, at: int) -> Clause | None:
        sentence, words = self.sentence, self.sentence.words
        begins = at == self.start or words[at - 1] in _PAUSES or sentence.follows_short_line(at)
        begins = begins or (words[at - 1] == QUOTED and sentence.begins_line(at))
        is_subject = _is_subject(sentence, at)
        may_begin = begins or is_subject or words[at] in _JOINTS
        if not may_begin or sentence.tokens.offset(at) < self.message.topic.example:
            return None
        found = self._opener(at) if begins else None
        if not found and words[at] in _JOINTS and (self.run or self.subject is not None):
            found = self._further_verb(at)
        has_head = is_subject or (begins and (at == self.start or "i" in words[at:]))
        if has_head and not (found and (found.whole.end == self.end or found.candidate.closes)):
            with_subject = self._with_subject(at)
            found = with_subject if with_subject and (not found or with_subject.whole.end >= found.whole.end) else found
        return found

    def _opener(self, at: int) -> Clause | None:
        """The clause here that has no "I", or that is an item of a list."""
        sentence, message = self.sentence, self.message
        listing = message.topic.listing if at == self.start else None
        if listing and (found := best(self.message, sentence, at, sentence.ways(listing.rule, at))):
            return found
        lead = self._parted(at)[1]
        plain = not lead or lead.are("quiet_lead") or lead.are("reason_given")
        if not (plain or message.judging or awaits_vote(message)) or sentence.words[at] == "i":
            return None
        ways = [*sentence.ways("opener" if plain else "after_musing", at), *pack_actions.ways_of_sentence(sentence, at)]
        found = best(self.message, sentence, at, ways)
        if found and not plain and found.node.get("Subjects"):
            return None
        if not found and at == self.start and (message.commanding or self._goes_on()):
            found = with_head(self.message, sentence, "command" if message.commanding else "next_head", at, sure=True)
        return found if found and (self._stands_clear(found) or (plain and not found.meaning.tentative)) else None

    def _goes_on(self) -> bool:
        """Whether the sentence continues one that a text in braces broke off, as in "and pay 5 coins"."""
        return bool(self.message.taken and self.message.actions) and self.sentence.raw(self.start) == "and"

    def _with_subject(self, at: int) -> Clause | None:
        sentence = self.sentence
        heads = sentence.ways("head", at)
        if not heads:
            return None
        lead = self._parted(at)[1]
        if any(node.end == at for node in lead.search("supposing")) and not lead.are("quiet_lead"):
            self.subject = None
            return None
        found = with_head(self.message, sentence, "head", at, sure=True)
        if found and found.whole.get(*WAVERING):
            found = found if self._stands_clear(found, alone="i" not in sentence.words[at : found.node.start]) else None
        if (found is None or found.candidate.talk) and (_is_subject(sentence, at)):
            self.subject = at if sentence.ways("present_verb", max(end for end, _ in heads)) else None
        if found is None or found.candidate.talk:
            return None
        only_logs = found.candidate.actions and not any_tracked(found.candidate.actions)
        return None if only_logs and _is_within(lead, found) else found

    def _further_verb(self, at: int) -> Clause | None:
        """One "I" may govern several verbs, with other words between: "I thank Bo and give em 5 coins"."""
        sentence, previous = self.sentence, self.run[-1] if self.run else None
        between = Words(sentence, self.done if previous else self.subject or 0, at)
        if (previous and not self._has_subject()) or not sentence.ways("conjunction", at):
            return None
        found = with_head(self.message, sentence, "next_head", at, previous, sure=False)
        if found is None or found.candidate.talk or found.whole.get("Subjectless"):
            return None
        begins_anew = not previous and sentence.words[at : found.node.start][-2:] == ["so", "i"]
        if begins_anew and not sentence.find("On_behalf", 0, at):
            return None  # it is a sentence of its own, which is read from its "I"
        if not self._stands_clear(found, lead=False):
            return None
        if not any(isinstance(action, Judge) for action in found.candidate.actions):
            if any(words.find("governing") for words in between.parted()[0]):
                return None
            if not previous and between.find("may_govern"):
                if "i" in sentence.words[at : found.node.start] and any(n.start <= at < n.end for n in self._breaks):
                    return None  # it is a sentence of its own, which is read from its "I"
                self.doubt = "It is not clear who is to do it."
            if previous and sentence.words[at] == "and" and any(each.find("may_go_on") for each in between.parted()[0]):
                self.doubt = "It is not clear where the reason ends."
            if between.find("On_behalf"):
                self.doubt = ON_WHOSE_BEHALF
        return found

    def _has_subject(self) -> bool:
        first = self.run[0]
        return first.node.start > first.whole.start or self.message.commanding

    def _stands_clear(self, clause: Clause, *, alone: bool = False, lead: bool = True) -> bool:
        """Whether nothing round it is in doubt. If it must be `alone`, no remark may follow it either."""
        before, tail = self._parted(clause.whole.start)[1], Words(self.sentence, clause.whole.end, self.end)
        if lead and (recording.doubt_of_lead(before, clause) or (before and signs.against([clause], before, ()))):
            return False
        if clause.candidate.doubt and (alone or (self.message.arguing and not clause.node.get("Verdict"))):
            return False
        if self.sentence.words[self.end - 1] == "?" and clause.meaning.tentative:
            return False
        if further_items(self.sentence, clause, tail.start) or tail.are("finished") or self._ends_line(tail.start):
            return True
        musing = lead and bool(before) and clause.node.name == "Value_first" and not before.are("quiet_lead")
        return not (alone or musing or clause.candidate.doubt or recording.doubt_of_tail(tail, clause))

    def _parted(self, at: int) -> tuple[Words, Words]:
        """Split the words since the last clause into its tail and the lead of the clause that begins here."""
        gap = Words(self.sentence, self.done, at)
        if not gap:
            return gap, gap
        before = self._breaks[: bisect_right(self._breaks, at, key=lambda node: node.end)][-1:]
        for last in (node for node in before if node.start >= gap.start):
            goes_on = gap.begin("if") or (gap.are("reason_given") and not gap.since(last.end).are("quiet_lead"))
            if not (goes_on and self.sentence.words[last.end - 1] in ("and", "so")):
                return gap.until(last.start + (self.sentence.words[last.start] == ")")), gap.since(last.end)
        if (self.run or gap.are("small_talk")) and self.sentence.follows_short_line(at):
            return gap, gap.since(at)
        if self.run:
            joint = next((node.start for node in gap.search("joint") if node.end == at), None)
            return (gap, gap) if joint is None else (gap.until(joint), gap.since(at))
        return gap.until(gap.start), gap

    def _ends_line(self, at: int) -> bool:
        """Whether a new sentence begins here, after a whole clause, because a line begins as sentences do."""
        sentence = self.sentence
        if not sentence.begins_line(at) or sentence.is_mark(at) or sentence.ends_a_ballot(at):
            return False
        is_row = self.run and not self._has_subject() and sentence.follows_short_line(at)
        return not sentence.raw(at)[:1].islower() or bool(is_row and not sentence.ways("tail", at))

    def _take(self, clause: Clause) -> int:
        """Enter a clause and those that go on from it, and give the place after them."""
        before, lead = self._parted(clause.whole.start)
        shares_subject = self.sentence.words[clause.whole.start] in _JOINTS
        if shares_subject:
            before, lead = Words(self.sentence, self.done, clause.whole.start), lead.since(lead.end)
        if self.run:
            self.doubt = recording.settle(self.run, self.lead, before, self.doubt)
            if self.run[0].whole.get("If") and not (clause.previous or clause.whole.get("Else", "If")):
                self.doubt = "It is not clear whether the condition before it applies to it."
        elif shares_subject and self.subject is not None:
            self.done = self.start
            before, lead = self._parted(self.subject)
            recording.leave(self.message, before)
            recording.keep(self.message, Words(self.sentence, self.subject, clause.whole.start), None, always=False)
        else:
            recording.leave(self.message, before)
        self.run, self.lead, self.doubt = [], lead, self.doubt or self._announced_in_doubt(clause)
        following: Clause | None = clause
        while following:
            self._enter(clause := following)
            following = None if clause.candidate.closes or self.done >= self.end else self._next(clause)
            if following and not following.by and _names_a_principal(clause):
                self.doubt = ON_WHOSE_BEHALF
        if self.done < self.end and (clause.candidate.closes or self._ends_line(self.done)):
            recording.settle(self.run, self.lead, Words(self.sentence, self.done, self.done), self.doubt)
            self._begin(self.done)
        return self.done

    def _announced_in_doubt(self, clause: Clause) -> str | None:
        has_verb = clause.node.start > clause.whole.start
        return None if has_verb and not self.message.topic.listing else self.message.pending.doubted

    def _next(self, previous: Clause) -> Clause | None:
        sentence, at = self.sentence, self.done
        if at + 1 == sentence.count and sentence.is_mark(at):
            return None
        found = (
            with_head(self.message, sentence, "next_head", at, previous, sure=False) if self._has_subject() else None
        )
        found = found or best(self.message, sentence, at, further_items(sentence, previous, at), previous)
        if not found and self._has_subject() and sentence.ways("sure_joint", at):
            found = with_head(self.message, sentence, "next_head", at, previous, sure=True)
        return None if found is None or found.candidate.talk else found

    def _enter(self, clause: Clause) -> None:
        message, candidate = self.message, clause.candidate
        listing = message.topic.listing
        if listing and clause.node.name == listing.rule:
            listing.items += 1
        elif not clause.previous:
            end_listing(message)
        voted_on = (number for each in candidate.actions if isinstance(each, Vote) for number in each.proposals)
        if message.topic.row and message.topic.row[0] not in voted_on:
            unclear_replies.check_row(message)
        recording.enter(clause)
        self.run.append(clause)
        self.done, self.subject = clause.whole.end, None
        if candidate.takes:
            message.taken.append(candidate.takes)
            self.end = max(self.done, min(self.end, self.sentence.tokens.place(candidate.takes[0])))
        if candidate.then:
            candidate.then()
        for action in candidate.actions:
            message.topic.condition = action.provided or message.topic.condition
            if isinstance(action, Vote | RetractVote) and action.scope == "listed":
                message.topic.proposals = action.proposals
        if candidate.doubt or any_tracked(candidate.actions):
            message.topic.row, message.topic.remark = (), None
        message.pending.submitting |= (
            clause.node.name in _SUBMITTING
            or any(isinstance(action, Propose) for action in candidate.actions)
            or (clause.makes is Propose and clause.meaning.makes is Other)
        )
        if candidate.doubt and self.sentence.words[self.end - 1] == ":" and not candidate.takes:
            message.pending.doubted = candidate.doubt.reason
        if candidate.talk:
            recording.keep(self.message, clause.words(clause.whole), None, always=False)
