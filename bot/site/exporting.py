"""The public tables as JSON, CSV and SQLite."""

import csv
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from msgspec import json, to_builtins

from bot.site.tables import TABLES, Table
from bot.site.view import PublicView

_SEARCHED = {
    "proposals": "title, text",
    "cases": "title, arguments",
    "rules": "title, text",
    "messages": "subject, text",
}


def write_json(view: PublicView, names: Iterable[str], path: Path) -> None:
    """A row at a time, since an old game's record would not fit in a small machine's memory."""
    with path.open("wb") as out:
        for place, name in enumerate(names):
            heads, rows = [column.name for column in TABLES[name].columns], 0
            out.write(b'%b\n "%b": [' % (b"," if place else b"{", name.encode()))
            for rows, row in enumerate(TABLES[name].rows(view), 1):
                record = json.format(json.encode(dict(zip(heads, row, strict=True))), indent=1)
                out.write((b",\n  " if rows > 1 else b"\n  ") + record.replace(b"\n", b"\n  "))
            out.write(b"\n ]" if rows else b"]")
        out.write(b"\n}\n")


def write_csv(view: PublicView, names: Iterable[str], path: Path) -> None:
    """Of one table. With a byte order mark, without which Excel misreads accents."""
    [table] = (TABLES[name] for name in names)
    with path.open("w", encoding="utf-8-sig", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(column.name for column in table.columns)
        writer.writerows(map(_inert, row) for row in _flat(view, table))


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula. An apostrophe keeps it text."""
    formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠"))
    return f"'{cell}" if formula else cell


def write_sqlite(view: PublicView, names: Iterable[str], path: Path) -> None:
    """Datasette finds the foreign keys and the search indexes by itself, and shows the comments under each table."""
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE documentation (table_name TEXT, column_name TEXT, description TEXT)")
        for name in names:
            table = TABLES[name]
            db.execute(_definition(name, table))
            marks = ", ".join("?" * len(table.columns))
            db.executemany(f"INSERT OR REPLACE INTO {name} VALUES ({marks})", _flat(view, table))
            described = [(name, None, table.about), *((name, column.name, column.about) for column in table.columns)]
            db.executemany("INSERT INTO documentation VALUES (?, ?, ?)", described)
            for column in (column.name for column in table.columns if "REFERENCES" in column.declared):
                db.execute(f"CREATE INDEX {name}_by_{column} ON {name} ({column})")
            if searched := _SEARCHED.get(name):
                db.execute(
                    f'CREATE VIRTUAL TABLE {name}_fts USING FTS5 ({searched}, tokenize=porter, content="{name}")'
                )
                db.execute(f"INSERT INTO {name}_fts ({name}_fts) VALUES ('rebuild')")
        db.commit()


def _definition(name: str, table: Table) -> str:
    last = table.columns[-1]
    lines = (f"  {each.name} {each.declared}{'' if each is last else ','} -- {each.about}\n" for each in table.columns)
    return f"CREATE TABLE {name} ( -- {table.about}\n{''.join(lines)})"


def _flat(view: PublicView, table: Table) -> Iterator[list[object]]:
    """Numbers and text alone: times in ISO 8601, flags as 1 and 0, and anything nested as JSON."""
    for row in table.rows(view):
        yield [
            json.encode(cell).decode() if isinstance(cell, dict) else int(cell) if isinstance(cell, bool) else cell
            for cell in to_builtins(row)
        ]
