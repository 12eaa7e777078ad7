"""The parts of a report. All text in them is plain: each format escapes it for itself."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

Tone = Literal["plain", "strong", "quiet", "good", "warn", "bad"]

SEVERITY_TONES: dict[str, Tone] = {
    "clean": "good",
    "info": "quiet",
    "low": "plain",
    "medium": "warn",
    "high": "bad",
    "critical": "bad",
}
VERDICT_TONES: dict[str, Tone] = {
    "near-identical": "good",
    "minor-drift": "good",
    "moderate-drift": "warn",
    "major-drift": "bad",
}


class Text(NamedTuple):
    """A paragraph, or a table's cell that has a tone."""

    text: str
    tone: Tone = "plain"


class Heading(NamedTuple):
    text: str


class Bars(NamedTuple):
    rows: Sequence[tuple[str, float, str]]  # A label, a value from 0 to 1, and a note.


class Table(NamedTuple):
    columns: Sequence[str]  # All empty for a table without a head.
    rows: Sequence[Sequence[str | Text]]


class Entry(NamedTuple):
    """One of a list of things to attend to, such as a finding."""

    mark: Text
    text: str
    notes: Sequence[str] = ()


class Entries(NamedTuple):
    entries: Sequence[Entry]


Block = Text | Heading | Bars | Table | Entries


def visible(text: str) -> str:
    """Spell out every character that could move the cursor, break a line or hide text."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def cell(value: str | Text) -> Text:
    return value if isinstance(value, Text) else Text(value)


def bar(value: float, width: int = 20) -> str:
    filled = round(value * width)
    return "█" * filled + "░" * (width - filled)


def some(names: Iterable[str], most: int = 4) -> str:
    """List the first few names and count the rest."""
    names = list(names)
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest} more" if rest > 0 else "")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    """Round to a whole percentage, but never up to "100%" or down to "0%"."""
    whole = round(share * 100)
    return (
        "over 99%" if whole == 100 and share < 1 else "under 1%" if whole == 0 and share > 0 else f"{whole}%"
    )
