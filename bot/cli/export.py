"""nomicbot export"""

from datetime import datetime
from pathlib import Path

import click
from msgspec import json

from bot.cli.common import at_option, looking
from bot.errors import Mistake, suggestion
from bot.store import handover

_ENDINGS = {".csv": "csv", ".db": "sqlite", ".sqlite": "sqlite", ".sqlite3": "sqlite"}


@click.command()
@at_option
@click.option("--public", is_flag=True, help="Only what the site shows, as tables.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["json", "csv", "sqlite"], case_sensitive=False),
    help="With --public. [default: by the ending of --output, else json]",
)
@click.option("--table", "tables", multiple=True, metavar="NAME", help="With --public: only this table.")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="With --public: a new file, or a folder for CSV.")
@click.option("--force", is_flag=True, help="Replace the output if it is there already.")
def export(
    at: datetime | None, public: bool, form: str | None, tables: tuple[str, ...], output: Path | None, force: bool
) -> None:
    """Print the whole state as JSON, private ballots and addresses included. `init --state` takes it.

    With --public, write the public record instead, which is safe to publish.
    """
    if public:
        _export_public(at, form or _ENDINGS.get(output.suffix.lower() if output else "", "json"), tables, output, force)
    elif form or tables or output:
        raise Mistake("--format, --table and --output are for the public record. Add --public.")
    else:
        with looking(at) as (store, snapshot):
            click.echo(json.format(json.encode(handover.export(store.journal, snapshot)), indent=1))


def _export_public(at: datetime | None, form: str, asked: tuple[str, ...], output: Path | None, force: bool) -> None:
    from bot.site import exporting  # the private export has no need of the site's imports
    from bot.site.tables import TABLES
    from bot.site.view import PublicView

    names = list(dict.fromkeys([name.strip().lower() for name in asked] or TABLES))
    if unknown := next((name for name in names if name not in TABLES), None):
        raise Mistake(f"There is no table {unknown!r}. {suggestion(unknown, TABLES)}")
    if form == "sqlite" and output is None:
        raise Mistake("A database needs a file. Add --output public.db.")
    several = form == "csv" and len(names) > 1
    if several and (output is None or output.suffix.lower() == ".csv"):
        raise Mistake("A CSV file holds one table. Name it with --table, or give a folder as --output.")
    with looking(at) as (store, snapshot):
        view = PublicView(store, snapshot)
        if form != "csv":
            files = {output: (exporting.as_json if form == "json" else exporting.as_sqlite)(view, names)}
        elif output and (several or output.is_dir()):
            files = {output / f"{name}.csv": exporting.as_csv(view, name) for name in names}
        else:
            files = {output: exporting.as_csv(view, names[0])}
    _deliver(files, store.settings.database_path, force)


def _deliver(files: dict[Path | None, bytes], database: Path, force: bool) -> None:
    own = [database, *database.parent.glob(f"{database.name}-*")]  # SQLite's log beside it holds the latest mail
    for path in files:
        if path and path.exists() and any(map(path.samefile, own)):
            raise Mistake(f"{path} is part of the game's own database. Choose another name.")
        if path and path.exists() and not force:
            raise Mistake(f"{path} is there already. Choose another name, or add --force to replace it.")
    for path, content in files.items():
        if path is None:
            click.echo(content, nl=False)
            continue
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            raise Mistake(f"{path} could not be written: {error.strerror}.") from None
