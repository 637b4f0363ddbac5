"""Transfers, fees and destroying what one owns."""

from msgspec.structs import replace

from bot.game.actions import Amount, Destroy, Transfer
from bot.game.descriptions import Holder, Players
from bot.reading.clause import Candidate, Clause, Meant, any_tracked, meaning
from bot.reading.clauses import pack_actions
from bot.reading.message import Listing
from bot.reading.unclear import Unclear, Unnamed
from bot.text.near import nearest
from bot.text.parser import Node


def _goods(clause: Clause, node: Node) -> tuple[str, Amount]:
    """An amount of a currency, or an item of the sender's."""
    count, again = node.of("number"), node.get("Again_in_words")
    if again and again.of("number") != count:
        raise Unclear(f'"{clause.typed(node)}" gives two amounts.')
    if not clause.by and clause.words(node).find("of_another"):
        raise Unclear("It speaks of another's assets, and does not say that it is on that player's behalf.")
    if clause.words(node).begin("the_ones"):
        raise Unclear("It is not clear how many are meant.")
    if near := node.get("near_currency"):
        raise Unclear(
            "It does not name a currency that the game has.", repairs=[(clause.sentence.span(near), near.value)]
        )
    asset = node.of("currency", "prefix", "item") or _only_item(clause, node) or _currency_before(clause, node)
    return asset, int(count) if count is not None else "all" if node.get("Everything", "The_rest") else 1


def _only_item(clause: Clause, node: Node) -> str | None:
    sender, kind = clause.message.sender, node.of("item_kind")
    alike = [item.name for item in sender.items if item.kind == kind] if sender else []
    if kind and (len(alike) != 1 or clause.by):
        raise Unclear("It is not clear what is meant, or the sender does not own it.")
    return alike[0] if kind else None


def _currency_before(clause: Clause, node: Node) -> str:
    """The currency of the item before, as in "2 coins to Cedar and 3 to Elm"."""
    earlier = (
        [each for each in clause.previous.candidate.actions if isinstance(each, Transfer)] if clause.previous else []
    )
    if earlier:
        return earlier[-1].asset
    if node.get("The_rest") or not (
        clause.sentence.slot("pause", node.end) or clause.sentence.ways("after_amount", node.end)
    ):
        raise Unnamed
    holdings, end = clause.message.sender.holdings if clause.message.sender else {}, clause.sentence.span(node)[1]
    repairs = [((end, end), f" {asset}") for asset, amount in holdings.items() if amount]
    raise Unclear("It does not name a currency that the game has.", repairs=repairs)


def _payees(clause: Clause, node: Node) -> list[Transfer]:
    """One transfer for each payee, with the asset and the amount still to be filled in."""
    nothing = Transfer(asset="", amount=0)
    if everyone := node.get("Everyone"):
        players = Players(others=bool(everyone.get("Other_players")), active=bool(everyone.get("Active")))
        if clause.sentence.ways("narrowing", everyone.end):
            raise Unclear("It is not clear which players are meant.")
        return [replace(nothing, described=players)]
    payees = [(payee, clause.person(payee)) for payee in node.all("Payee")]
    return [
        replace(nothing, described=Holder(office=payee.of("office")))
        if payee.get("office") and not payee.get("player")
        else replace(nothing, to=name)
        for payee, name in payees
    ]


@meaning("Transfer", "Passive_transfer", "More_transfers", "Transfer_below", makes=Transfer, more="More_transfers")
def _transfer(clause: Clause) -> Meant:
    node, payees = clause.node, clause.node.get("Payees")
    assert payees
    if clause.verb == "make" and node.name == "Transfer" and not clause.says(node, "of"):
        return None
    unnamed = payees.within("stranger") and not _is_a_name(clause, payees)
    among_others = clause.previous or len(payees.all("Payee")) > 1
    if unnamed and (among_others or (node.get("to_pay") and _is_a_purpose(clause, payees.start))):
        return None
    clause.by = clause.principal(node)
    goods = [_goods(clause, each) for each in node.all("Goods")]
    transfers = _payees(clause, payees)
    assets = [asset for asset, _ in goods]
    if len({*assets}) < len(assets) or len({*map(clause.person, payees.all("Payee"))}) < len(payees.all("Payee")):
        raise Unclear("It may give the same amount, or the same payee, twice over.")
    source = node.get("Source")
    is_mine = source and clause.says(source, "me", "myself", "my")
    if (source and bool(is_mine) == bool(clause.by)) or (
        clause.by and payees.get("Everyone") and clause.says(payees, "me")
    ):
        raise Unclear("It is not clear who pays whom.")
    is_own = clause.by and any(each.to == clause.by for each in transfers)
    if clause.previous and (is_own or clause.says(payees, "other")):
        raise Unclear("It is not clear who pays whom.")
    if len(transfers) > 1 and not (node.get("Each") or payees.get("Each") or clause.says(payees, "both")):
        raise Unclear("It is not clear whether each of them gets that amount.")
    return [replace(each, asset=asset, amount=amount) for each in transfers for asset, amount in goods]


def _is_a_name(clause: Clause, payees: Node) -> bool:
    return all(clause.sentence.raw(each.start)[0].isupper() for each in payees.within("stranger"))


def _is_a_purpose(clause: Clause, at: int) -> bool:
    """Whether the word after a "to" is a verb, and not someone's name or a slip in it."""
    sentence, message = clause.sentence, clause.message
    if sentence.ways("no_purpose", at) or not sentence.raw(at).islower():
        return False
    if sentence.slot("any_verb", at):
        return True
    return not (sentence.ways("after_a_name", at + 1) or nearest(sentence.words[at], message.names.by_key))


@meaning("Transfers_below", makes=Transfer)
def _transfers_below(clause: Clause) -> Meant:
    goods = [_goods(clause, each) for each in clause.node.all("Goods")]
    if clause.verb == "make" and not clause.says(clause.node, "transfers", "payments"):
        return None
    model = tuple(Transfer(asset=asset, amount=amount) for asset, amount in goods)
    listing = Listing(
        "Payee_below" if goods else "Transfer_below", (clause.start, clause.end), Transfer, model, clause.by
    )
    return Candidate(closes=True, then=lambda: setattr(clause.message.topic, "listing", listing))


@meaning("Payee_below", makes=Transfer)
def _payee_below(clause: Clause) -> Meant:
    listing = clause.message.topic.listing
    assert listing
    if (
        clause.node.within("stranger")
        and clause.message.text[: clause.start].rstrip(" ").endswith("\n\n")
        and listing.items
    ):
        return None
    if listing.items and clause.words(clause.node).are("signing_off"):
        return None
    models = [each for each in listing.model if isinstance(each, Transfer)]
    transfers = [
        replace(payee, asset=m.asset, amount=m.amount) for payee in _payees(clause, clause.node) for m in models
    ]
    return Candidate(actions=transfers, closes=True)


@meaning("Fee", makes=Destroy)
def _fee(clause: Clause) -> Meant:
    """A payment to a player is a transfer, and any other a fee."""
    node, purpose = clause.node, clause.node.get("Purpose")
    deed = purpose and purpose.get("deed")
    paying = bool(node.get("to_pay"))
    has_payee = any(
        clause.game.pack.payee_of_fees(each.value) for each in (*node.within("currency"), *node.within("prefix"))
    )
    if deed and clause.sentence.words[deed.start - 1] == "to" and paying and not _is_a_purpose(clause, deed.start):
        return None
    if paying and not (
        node.get("A_fee", "Fee_of") or (purpose and clause.sentence.words[purpose.start] in ("to", "in"))
    ):
        return None
    if paying and deed and not node.get("A_fee", "Fee_of") and not (has_payee or clause.words(deed).begin("buying")):
        return None  # it may be a payment to someone
    if deed and pack_actions.buys_an_action(clause.sentence, deed.start):
        if pack_actions.ways(clause.sentence, node.start, near=True):
            return None  # the action's own cue covers the fee too
        repair = (clause.sentence.tokens.span(node.start, deed.start)[0], clause.sentence.span(deed)[0]), ""
        raise Unclear("It pays for an action that takes its own fee.", repairs=[repair])
    if deed and clause.sentence.words[deed.start - 1] == "to" and not clause.message.nesting:
        bought = clause.message.read_part(f"I {clause.typed(deed)}.", clause.message.line(clause.start))
        if any_tracked(bought.actions) or (bought.doubts and clause.words(deed).find("tracked_noun")):
            raise Unclear("It is not clear whether the action that it pays for is taken too.")
    fees = _fees(clause, node, clause.typed(purpose) if purpose else None)
    return Candidate(actions=fees, free=clause.words(purpose) if purpose else None)


@meaning("Purchase", "Bought_after_paying", makes=Destroy, fronted=("Paying",))
def _purchase(clause: Clause) -> Meant:
    """What a fee buys is no action of its own."""
    paying, bought = clause.node.get("Paying", "Price") or clause.whole.get("Paying"), clause.node.get("Bought")
    if not paying or not bought or clause.sentence.words[bought.end - 1] == "by":
        return None
    if paying.name == "Price" and not clause.says(bought, "buy", "purchase", "pend"):  # one may also sell for a price
        return None
    return Candidate(actions=_fees(clause, paying, f"to {clause.typed(bought).rstrip(',')}"), free=clause.words(bought))


def _fees(clause: Clause, node: Node, purpose: str | None) -> list[Destroy]:
    goods = [_goods(clause, each) for each in node.all("Goods", "Fee_of")]
    is_paid = not node.get("to_destroy") and clause.game.pack.payee_of_fees(goods[0][0])
    purpose = purpose or ("a fee" if is_paid else None)
    return [Destroy(asset=asset, amount=amount, purpose=purpose) for asset, amount in goods]
