"""What servers say about a message: where it really came from (RFC 8601), and when (RFC 5321, 4.4).

A sender can write any header, but only below those that later servers add. So headers are believed from the top.
"""

import re
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from bot.mail.head import Head, time_in
from bot.settings import Forum

_TOKEN = re.compile(r'"(?>(?:[^"\\]|\\.)*)"?|\\.|[();]|[^"\\();]++')
_PROPERTY = re.compile(r'([\w./-]++)\s*+=\s*+((?>(?:"(?>(?:[^"\\]|\\.)*)"|[^\s"])*))|\S[\w./-]*+')
_DOMAIN_PROPERTIES = {"dkim": ("header.d", "header.i"), "spf": ("smtp.mailfrom",), "dmarc": ("header.from",)}
# Fastmail spreads its verdicts over several headers, always with one for DKIM, SPF and DMARC among them.
_SPREADS_VERDICTS = "messagingengine.com"

_BY = re.compile(r"by(?<!\Sby)\s+([^\s;()]+)")
_ADDRESS = re.compile(r"[\[(](?:ipv6:)?([0-9a-f]*+[.:][0-9a-f.:]++)[\])]")
_PRIVATE_ADDRESS = re.compile(r"127\.|10\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.|::1$|f[cd][0-9a-f]{2}:")


class Verdict(NamedTuple):
    method: str  # dkim, spf or dmarc
    result: str
    domain: str


class Verdicts(NamedTuple):
    """One Authentication-Results header."""

    authserv_id: str
    each: list[Verdict]

    def passed(self) -> list[str]:
        """The domains that the mail surely comes from. DMARC passes only where DKIM or SPF does."""
        return [verdict.domain for verdict in self.each if verdict.result == "pass" and verdict.domain]

    def show_forgery(self) -> bool:
        """A failed signature alone shows nothing: any list that adds a footer breaks it."""
        failed = {verdict.method for verdict in self.each if verdict.result == "fail"}
        return "dmarc" in failed or ("spf" in failed and not self.passed())


def within(host: str, domain: str) -> bool:
    return host == domain or host.endswith("." + domain)


def _clauses(value: str) -> list[str]:
    """Split at semicolons and drop comments. Both comments and quoted strings can hold a sender's own words."""
    clauses, depth = [""], 0
    for token in _TOKEN.findall(value):
        if token in "()":
            depth = depth + 1 if token == "(" else max(depth - 1, 0)
            clauses[-1] += " "
        elif token == ";" and not depth:
            clauses.append("")
        elif not depth:
            clauses[-1] += token
    return clauses


def verdicts_in(value: str) -> Verdicts:
    clauses, verdicts = _clauses(value.lower()), []
    for clause in clauses:
        (method, result), *properties = _PROPERTY.findall(clause) or [("", "")]
        if keys := _DOMAIN_PROPERTIES.get(method):
            named = next((text for key in keys for name, text in properties if name == key), "")
            verdicts.append(Verdict(method, result, named.rpartition("@")[2].strip('"<>')))
    # Microsoft leaves out the server's name, and begins with the first verdict.
    name = "" if "=" in clauses[0] else next(iter(clauses[0].split()), "")
    return Verdicts(name.strip('"'), verdicts)


def providers_verdicts(head: Head) -> Verdicts | None:
    """The topmost Authentication-Results."""
    for value in head.all("authentication-results"):
        verdicts = verdicts_in(value)
        if verdicts.each or not within(verdicts.authserv_id, _SPREADS_VERDICTS):
            return verdicts
    return None


def doubt_of_origin(head: Head, authserv_id: str | None, domain: str, *, or_parent: bool = False) -> str | None:
    """Why the provider does not vouch that this comes from `domain`, or None if it does."""
    verdicts = providers_verdicts(head)
    if verdicts is None or authserv_id is None:
        return "the mailbox provider has not said where it comes from (Authentication-Results)"
    if not within(verdicts.authserv_id, authserv_id):
        return f"its topmost Authentication-Results is by {verdicts.authserv_id!r}, not by {authserv_id!r}"
    if any(
        passed == domain or (or_parent and "." in passed and within(domain, passed)) for passed in verdicts.passed()
    ):
        return None
    return f"it passed neither DKIM nor SPF for {domain or 'its sender'}"


def doubt_of_author(head: Head, *, enclosed: bool = False) -> str | None:
    """Whether the list's host found the post forged. A forger gains nothing by adding such a verdict."""
    values = head.all("authentication-results")
    if not enclosed:
        own = providers_verdicts(head)
        values = [value for value in values if verdicts_in(value) != own]
    values += head.all("x-original-authentication-results")  # Google Groups moves its verdict here
    if any(verdicts_in(value).show_forgery() for value in values):
        return "it failed the list's own check of its sender"
    return None


class _Hop(NamedTuple):
    """One Received header."""

    source: str  # the from clause: the name that the sending host gave, and what the receiver saw
    by: str

    @classmethod
    def of(cls, value: str) -> "_Hop":
        value = value.lower()
        by = _BY.search(value)
        source = value[: by.start()] if by else value
        return cls(source[5:].strip() if source.startswith("from") else "", by[1].rstrip(".") if by else "")

    def comes_from(self, domain: str) -> bool:
        return any(within(name.rstrip("."), domain) for name in re.findall(r"[\w.-]+", self.source))


@lru_cache(maxsize=256)
def _is_internal(hop: _Hop, list_domain: str) -> bool:
    """Whether the provider merely passed the mail from one of its machines to another."""
    if addresses := _ADDRESS.findall(hop.source):
        return all(_PRIVATE_ADDRESS.match(address) for address in addresses)
    site = ".".join(hop.by.split(".")[-2:])
    is_own = hop.comes_from(site) or hop.comes_from("localhost")
    return not hop.source or (is_own and not hop.comes_from(list_domain))


def _stamp(received: str) -> datetime | None:
    return time_in(received.rpartition(";")[2])


def time_received(head: Head, forum: Forum | None) -> datetime | None:
    """When the forum's host last handled the message, if the trail to it is unbroken; else when it arrived."""
    trail = head.all("received")
    if forum:
        border: _Hop | None = None  # where the mail came in from outside
        for received in trail:
            hop = _Hop.of(received)
            if within(hop.by, forum.domain):
                if at := _stamp(received):
                    return at
                break
            # Beyond the border we believe only a relay that had the mail straight from the list.
            if border and not (border.comes_from(hop.by) and hop.comes_from(forum.domain)):
                break
            if border or not _is_internal(hop, forum.domain):
                border = hop
    return _stamp(trail[0]) if trail else None
