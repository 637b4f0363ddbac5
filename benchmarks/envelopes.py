"""A post as it stands in an mbox: bare, or as mail clients, Mailman and a mailbox provider leave it."""

import html
import random
from base64 import encodebytes
from quopri import encodestring

_COMMON = """\
Return-Path: <{forum}-bounces@lists.example.org>
Authentication-Results: mx.example.org; dkim=pass header.d=lists.example.org
Received: from lists.example.org by mx.example.org with ESMTPS; {date}
Received: from mail.example.org by lists.example.org with ESMTPS; {date}
From: <{address}>
To: {forum}@lists.example.org
Subject: {subject}
Date: {date}
Message-ID: <{serial}@example.org>
MIME-Version: 1.0
Precedence: list
List-Id: <{forum}.lists.example.org>
List-Post: <mailto:{forum}@lists.example.org>
"""
_PROVIDER = """\
Delivered-To: bot@example.org
Received: by 10.0.0.7 with SMTP id {serial}; {date}
Received-SPF: pass (example.org: 192.0.2.25 is a permitted sender) client-ip=192.0.2.25;
"""
_MAILMAN = """\
X-MailFrom: {address}
X-Mailman-Version: 3.3.10
Reply-To: discussion@lists.example.org
Archived-At: <https://lists.example.org/archives/list/{forum}@lists.example.org/message/{serial}/>
List-Archive: <https://lists.example.org/archives/list/{forum}@lists.example.org/>
List-Help: <mailto:{forum}-request@lists.example.org?subject=help>
List-Subscribe: <mailto:{forum}-join@lists.example.org>
List-Unsubscribe: <mailto:{forum}-leave@lists.example.org>
"""
_SEPARATOR = "From list Mon Jan  1 00:00:00 2001\n"
_PLAIN = "Content-Type: text/plain; charset=utf-8"


def bare(dice: random.Random, text: str, **fields: object) -> bytes:
    """Plain text under a kilobyte of headers. A bare parse of it has the least to do."""
    head = _SEPARATOR + _signature(dice, "DKIM-Signature") + _COMMON.format(**fields)
    return head.encode() + dice.choice((_eight_bit, _eight_bit, _printable))(text) + b"\n"


def dressed(dice: random.Random, text: str, **fields: object) -> bytes:
    """Three kilobytes of headers, and a third of the clients add HTML."""
    seals = (_signature(dice, name) for name in ("ARC-Seal", "ARC-Message-Signature", *["DKIM-Signature"] * 2))
    head = _SEPARATOR + "".join((_PROVIDER, *seals, _COMMON, _MAILMAN)).format(**fields)
    [client] = dice.choices((_eight_bit, _printable, _base64, _flowed, _with_html), (35, 10, 10, 12, 33))
    return head.encode() + client(text) + b"\n"


def _signature(dice: random.Random, name: str) -> str:
    folded = encodebytes(dice.randbytes(256)).decode().strip().replace("\n", "\n\t")
    return f"{name}: v=1; a=rsa-sha256; d=lists.example.org; s=mail;\n\th=from:to:subject:date;\n\tb={folded}\n"


def _eight_bit(text: str, kind: str = _PLAIN) -> bytes:
    return f"{kind}\nContent-Transfer-Encoding: 8bit\n\n{text}".encode()


def _printable(text: str, kind: str = _PLAIN) -> bytes:
    return f"{kind}\nContent-Transfer-Encoding: quoted-printable\n\n".encode() + encodestring(text.encode())


def _base64(text: str) -> bytes:
    return f"{_PLAIN}\nContent-Transfer-Encoding: base64\n\n".encode() + encodebytes(text.encode())


def _flowed(text: str) -> bytes:
    return _eight_bit(text.replace("\n ", "\n  "), f"{_PLAIN}; format=flowed")


def _with_html(text: str) -> bytes:
    page = "".join(f"<div>{html.escape(line) or '<br>'}</div>" for line in text.splitlines())
    parts = _printable(text), _printable(f"{page}\n", "Content-Type: text/html; charset=utf-8")
    body = b"".join(b"--part\n%b\n" % part for part in parts)
    return b"Content-Type: multipart/alternative; boundary=part\n\n%b--part--\n" % body
