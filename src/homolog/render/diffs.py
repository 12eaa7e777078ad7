"""A file's diff as rows, which text and Markdown each draw in their own way."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from homolog.compare.words import near_changes
from homolog.model.diff import SIGNS, FileDiff, Line, Words
from homolog.render.blocks import WORD_MARKS, Diff, Phrase, Span, Style, code, count

EDITED = "~"
GAP = "⋮"

_MOST_ROWS = 400
_MOST_ROWS_DELETED = 20  # What a deleted file said matters less than that it is gone.
_LONGEST_CONTEXT = 200
_LONGEST_CHANGE = 4000
_NEAR = 100
_TAB = "    "
_STYLES: dict[str, Style] = {"same": "plain", "removed": "removed", "added": "added"}


class Row(NamedTuple):
    sign: str  # One of `SIGNS`, `EDITED` or `GAP`.
    number: int | None  # In the new file; or in the old, for a line that was removed.
    text: Phrase


class Rows(NamedTuple):
    rows: list[Row]
    left_out: int

    @property
    def number_width(self) -> int:
        return len(str(max((row.number or 0 for row in self.rows), default=0)))


def title_of(file: FileDiff) -> Phrase:
    """Say "old → new (+3 -1)"."""
    facts = [] if file.status == "changed" else [file.status]
    sizes = [f"{sign}{lines:,}" for sign, lines in (("+", file.added), ("-", file.removed)) if lines]
    if sizes:
        facts.append(" ".join(sizes))
    name = Phrase(code(file.renamed_from), " → ", code(file.path)) if file.renamed_from else code(file.path)
    return Phrase(name, f" ({', '.join(facts)})") if facts else name


def rows_of(diff: Diff, *, merge: bool) -> Rows:
    """With `merge`, an edited line is one row. Without, it is a row as it was and a row as it is."""
    rows: list[Row] = []
    for hunk in diff.file.hunks:
        if rows:
            rows.append(Row(GAP, None, Phrase()))
        for line in hunk.lines:
            rows += _rows_of_line(line, merge, diff.whole)
    if diff.whole:
        return Rows(rows, 0)
    most = _MOST_ROWS_DELETED if diff.file.status == "deleted" else _MOST_ROWS
    return Rows(rows[:most], max(0, len(rows) - most))


def left_out_note(rows: int) -> str:
    return f"And {count(rows, 'more line')}; --all shows them."


def marked(words: Iterable[Words]) -> Phrase:
    return Phrase(*(Span(text, _STYLES[fate]) for fate, text in words))


def can_be_marked(text: str) -> bool:
    """Text that holds a mark of its own could pass off what was added as what was removed."""
    return not any(mark in text for marks in WORD_MARKS.values() for mark in marks)


def _rows_of_line(line: Line, merge: bool, whole: bool) -> Iterator[Row]:
    def plain(text: str, longest: int) -> Phrase:
        return Phrase(shortened(text.replace("\t", _TAB), None if whole else longest))

    if line.is_context:
        yield Row(SIGNS["same"], line.after, plain(line.new_text, _LONGEST_CONTEXT))
    elif line.is_edited and can_be_marked(line.old_text + line.new_text):
        words = _words_to_show(line, whole)
        if merge:
            yield Row(EDITED, line.after, marked(words))
        else:
            yield Row(SIGNS["removed"], line.before, marked(run for run in words if run.fate != "added"))
            yield Row(SIGNS["added"], line.after, marked(run for run in words if run.fate != "removed"))
    else:
        if line.before is not None:
            yield Row(SIGNS["removed"], line.before, plain(line.old_text, _LONGEST_CHANGE))
        if line.after is not None:
            yield Row(SIGNS["added"], line.after, plain(line.new_text, _LONGEST_CHANGE))


def _words_to_show(line: Line, whole: bool) -> list[Words]:
    """A tab that came or went is spelled out, or it could not be told from spaces."""
    words = [Words(fate, text.replace("\t", _TAB if fate == "same" else "\\t")) for fate, text in line.words]
    if whole:
        return words
    return [Words(fate, shortened(text, _LONGEST_CHANGE)) for fate, text in near_changes(words, _NEAR)]


def shortened(text: str, longest: int | None) -> str:
    if longest is None or len(text) <= longest:
        return text
    return f"{text[:longest]}… ({count(len(text) - longest, 'more character')})"
