"""Options that several commands share, and how their values are read."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from everwhen_client import Cardinality
from everwhen_client.errors import invalid


class UsageError(typer.BadParameter):
    """Options that do not go together, though no one value is at fault."""

    def format_message(self) -> str:
        return self.message


def _read_time(text: str) -> datetime:
    try:
        moment = datetime.now().astimezone() if text == "now" else datetime.fromisoformat(text)
        return moment if moment.tzinfo else moment.astimezone()
    except (ValueError, OverflowError):
        raise typer.BadParameter(f"{text!r} is not a time like 2026-03-01 or 2026-03-01T14:30+01:00") from None


def time_option(*names: str, help: str) -> Any:
    """An ISO 8601 time. Without an offset it is local, and a date alone is its midnight."""
    return typer.Option(*names, help=help, parser=_read_time, metavar="TIME")


def time_argument(name: str, *, help: str) -> Any:
    return typer.Argument(help=help, parser=_read_time, metavar=name)


def read_pairs(pairs: list[str] | None) -> dict[str, str]:
    if wrong := [pair for pair in pairs or () if "=" not in pair]:
        raise invalid("--meta", f"must look like KEY=VALUE, not {wrong[0]!r}")
    return dict(pair.split("=", 1) for pair in pairs or ())


def given(values: Mapping[str, object]) -> list[str]:
    """The names of the options that were used. An empty text counts."""
    return [name for name, value in values.items() if value not in (None, False, [])]


def exactly_one(values: Mapping[str, object]) -> None:
    if len(given(values)) != 1:
        *others, last = values
        raise UsageError(f"give exactly one of {', '.join(others)} and {last}")


Space = Annotated[str, typer.Option("--space", metavar="NAME", help="The memory to use.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Data = Annotated[Path | None, typer.Option("--data", metavar="DIR", help="The local server's data folder.")]
Address = Annotated[str | None, typer.Option("--address", metavar="HOST:PORT", help="Use the server at this address.")]
Pairs = Annotated[list[str] | None, typer.Option("--meta", metavar="KEY=VALUE", help="A label. May be repeated.")]

ValidAt = Annotated[
    datetime | None, time_option("--valid-at", help="What was true then. By default --known-at, or now.")
]
KnownAt = Annotated[datetime | None, time_option("--known-at", help="As the memory knew it then. By default, now.")]
Revision = Annotated[
    int | None, typer.Option("--revision", min=1, metavar="N", help="As the memory knew it at this journal revision.")
]

FactId = Annotated[str, typer.Argument(metavar="FACT_ID", help="As `everwhen facts` shows it.")]
Reason = Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why, for the record.")]
Sources = Annotated[
    list[str] | None, typer.Option("--source", metavar="EPISODE_ID", help="An episode that says so. May be repeated.")
]
Etag = Annotated[
    str | None, typer.Option("--etag", metavar="ETAG", help="Refuse if it has changed since --json showed this etag.")
]
HowMany = Annotated[
    Cardinality | None, typer.Option("--cardinality", help="How many values the attribute can have at once.")
]
Protected = Annotated[
    bool | None, typer.Option("--protected/--no-protected", help="Whether extracted claims can only dispute it.")
]
Receipts = Annotated[
    bool | None, typer.Option("--receipts/--no-receipts", help="Whether every search leaves a receipt.")
]
Extraction = Annotated[
    bool | None, typer.Option("--extraction/--no-extraction", help="Whether episodes give facts and names.")
]
