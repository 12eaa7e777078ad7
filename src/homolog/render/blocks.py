"""The parts of a report. All text in them is plain: each format escapes it for itself."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from homolog.text.visible import visible as visible

if TYPE_CHECKING:
    from homolog.model.diff import FileDiff

Tone = Literal["plain", "strong", "quiet", "good", "warn", "bad"]
Style = Literal["plain", "code", "removed", "added"]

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
BETWEEN_FACTS = "  "  # As between a place and an id. A long phrase is broken there if it can be.
# What stands around changed words where there is no colour, as in `git diff --word-diff`.
WORD_MARKS = {"removed": ("[-", "-]"), "added": ("{+", "+}")}


class Span(NamedTuple):
    text: str
    style: Style = "plain"
    url: str = ""  # Made by homolog and already quoted, never taken from a harness.

    def __str__(self) -> str:
        opening, closing = WORD_MARKS.get(self.style, ("", ""))
        return opening + self.text + closing


class Phrase(str):
    """A string that knows which of its parts are code, links or changed words, for a format that can show it.

    It goes wherever a string does. Anything that is made from it, as by `+`, is a plain string again.
    """

    spans: tuple[Span, ...]

    def __new__(cls, *parts: str | Span) -> Self:
        spans = [span for part in parts for span in spans_of(part) if span.text]
        phrase = super().__new__(cls, "".join(map(str, spans)))
        phrase.spans = tuple(spans)
        return phrase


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


class Diff(NamedTuple):
    """One file's changed lines. Only text and Markdown draw it."""

    file: "FileDiff"
    whole: bool = False  # Whether to shorten neither a long diff nor a long line.


Block = Text | Heading | Bars | Table | Entries | Diff


def spans_of(text: str | Span) -> tuple[Span, ...]:
    if isinstance(text, Phrase):
        return text.spans
    return (text if isinstance(text, Span) else Span(text),)


def code(text: str, url: str = "") -> Phrase:
    return Phrase(Span(text, "code", url))


def joined(parts: Iterable[str], separator: str = ", ") -> Phrase:
    """Join strings as `str.join` does, and keep what phrases know."""
    pieces: list[str] = []
    for part in parts:
        pieces += [separator, part] if pieces else [part]
    return Phrase(*pieces)


def cell(value: str | Text) -> Text:
    return value if isinstance(value, Text) else Text(value)


def bar(value: float, width: int = 20) -> str:
    filled = round(value * width)
    return ("█" * filled).ljust(width, "░")


def some(names: Iterable[str], most: int = 4) -> str:
    """List the first few names and count the rest."""
    names = list(names)
    listed = joined(names[:most])
    if len(names) > most:
        return Phrase(listed, f" and {len(names) - most:,} more")
    return listed


def count(number: int, noun: str, plural: str = "") -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural or noun + 's'}"


def percent(share: float) -> str:
    """Round to a whole percentage, but never up to "100%" or down to "0%"."""
    whole = round(share * 100)
    if whole == 100 and share < 1:
        return "over 99%"
    if whole == 0 and share > 0:
        return "under 1%"
    return f"{whole}%"
