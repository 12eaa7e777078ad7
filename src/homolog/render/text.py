"""Blocks as terminal text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from homolog.render.blocks import (
    BETWEEN_FACTS,
    Bars,
    Block,
    Diff,
    Entries,
    Entry,
    Heading,
    Phrase,
    Table,
    Text,
    bar,
    cell,
    visible,
)

_COLOURS = {
    "strong": "1",
    "quiet": "2",
    "good": "32",
    "warn": "33",
    "bad": "31",
    "removed": "9;31",  # Struck through or underlined as well, which also shows changed spaces.
    "added": "4;32",
}
_ROW_TONES = {"-": "bad", "+": "good"}
_INDENT = "  "
_BETWEEN_COLUMNS = "  "
_NARROWEST = 12
_SHORT_RULE = r"\w\([^()]{1,30}\)"  # Such as `Bash(git push *)`.
_UNBREAKABLE_SPACE = "\0"  # `visible` leaves none of these in a text.


def to_text(blocks: Iterable[Block], *, width: int = 100, colour: bool = False) -> str:
    terminal = _Terminal(width, colour)
    lines: list[str] = []
    follows_heading = True
    for block in blocks:
        if not follows_heading:
            lines.append("")
        lines += [_defuse(line.rstrip()) for line in terminal.draw(block)]
        follows_heading = isinstance(block, Heading)
    return "\n".join(lines) + "\n"


class _Terminal:
    def __init__(self, width: int, colour: bool) -> None:
        self._width = width
        self._colour = colour

    def draw(self, block: Block) -> Iterable[str]:
        match block:
            case Heading(text):
                return [self._paint(visible(text), "strong")]
            case Text(text, tone):
                return [self._paint(line, tone) for line in _wrap_between_facts(text, self._width)]
            case Bars(rows):
                cells = [
                    (label, f"{bar(value)} {value:.4f}", Text(note, "quiet")) for label, value, note in rows
                ]
                return self._table(Table(("", "", ""), cells))
            case Table():
                return self._table(block)
            case Entries(entries):
                return self._entries(entries)
            case Diff():
                return self._diff(block)

    def _paint(self, text: str, tone: str) -> str:
        if self._colour and text and tone in _COLOURS:
            return f"\x1b[{_COLOURS[tone]}m{text}\x1b[0m"
        return text

    def _table(self, table: Table) -> Iterator[str]:
        rows = [[cell(value) for value in row] for row in table.rows]
        if any(table.columns):
            rows.insert(0, [Text(column, "quiet") for column in table.columns])
        widths = _column_widths(rows, self._width - len(_INDENT))
        for row in rows:
            wrapped = [_wrap(value.text, room) for value, room in zip(row, widths, strict=True)]
            for line in zip_longest(*wrapped, fillvalue=""):
                cells = [
                    self._paint(text, value.tone) + " " * (room - len(text))
                    for text, value, room in zip(line, row, widths, strict=True)
                ]
                yield _INDENT + _BETWEEN_COLUMNS.join(cells)

    def _entries(self, entries: Sequence[Entry]) -> Iterator[str]:
        widest_mark = max((len(visible(entry.mark.text)) for entry in entries), default=0)
        margin = widest_mark + len(_BETWEEN_COLUMNS)
        room = self._width - len(_INDENT) - margin
        for mark, text, notes in entries:
            label = visible(mark.text)
            first, *rest = _wrap(text, room)
            for note in notes:
                rest += self._note(note, room)
            yield _INDENT + self._paint(label, mark.tone) + " " * (margin - len(label)) + first
            yield from (_INDENT + " " * margin + line for line in rest)

    def _note(self, note: str, room: int) -> list[str]:
        if not (isinstance(note, Phrase) and any(span.style in ("removed", "added") for span in note.spans)):
            return [self._paint(line, "quiet") for line in _wrap_between_facts(note, room)]
        # Colour's escapes take no room, so such a line is left for the terminal to wrap.
        return [self._changed_words(note)] if self._colour else _wrap(note, room)

    def _changed_words(self, phrase: Phrase) -> str:
        if not self._colour:
            return visible(phrase)
        return "".join(self._paint(visible(span.text), span.style) for span in phrase.spans)

    def _diff(self, diff: Diff) -> Iterator[str]:
        """No line of a file is wrapped, so none can pass for a line of the report."""
        from homolog.render.diffs import left_out_note, rows_of, title_of

        yield self._paint(visible(title_of(diff.file)), "strong")
        for note in diff.file.notes:
            yield _INDENT + self._paint(visible(note), "quiet")
        drawn = rows_of(diff, merge=True)
        number_width = drawn.number_width
        for sign, number, text in drawn.rows:
            tone = _ROW_TONES.get(sign, "plain")
            gutter = self._paint(sign, tone) + " " + self._paint(f"{number or '':>{number_width}}", "quiet")
            yield f"{_INDENT}{gutter}  {self._paint(self._changed_words(text), tone)}"
        if drawn.left_out:
            yield _INDENT + self._paint(left_out_note(drawn.left_out), "quiet")


def _column_widths(rows: list[list[Text]], width: int) -> list[int]:
    """Narrow the widest columns until the table fits, but none so far that a word would not fit in it."""
    widths = []
    narrowest = []
    for column in zip(*rows, strict=True):
        texts = [visible(value.text) for value in column]
        longest_word = max(map(len, " ".join(texts).split()), default=0)
        widths.append(min(width, max(map(len, texts))))
        narrowest.append(min(width // 2, max(_NARROWEST, longest_word)))
    excess = sum(widths) + len(_BETWEEN_COLUMNS) * (len(widths) - 1) - width
    for _ in range(excess):
        with_room = [index for index, room in enumerate(widths) if room > narrowest[index]]
        if with_room:
            widths[max(with_room, key=widths.__getitem__)] -= 1
    return widths


def _wrap(text: str, width: int) -> list[str]:
    """Break a text into lines. A path, an id or a short rule stays whole, so that it can be copied."""
    text = visible(text)
    if len(text) <= width:
        return [text]
    from textwrap import wrap  # Importing it takes a millisecond that short reports can save.

    text = re.sub(_SHORT_RULE, lambda rule: rule[0].replace(" ", _UNBREAKABLE_SPACE), text)
    lines = wrap(text, max(width, _NARROWEST), break_long_words=False, break_on_hyphens=False)
    return [line.replace(_UNBREAKABLE_SPACE, " ") for line in lines] or [""]


def _wrap_between_facts(note: str, width: int) -> list[str]:
    if len(note) <= width or not isinstance(note, Phrase):
        return _wrap(note, width)
    lines: list[str] = []
    for fact in visible(note).split(BETWEEN_FACTS):
        if lines and len(lines[-1] + BETWEEN_FACTS + fact) <= width:
            lines[-1] += BETWEEN_FACTS + fact
        else:
            lines += _wrap(fact, width)
    return lines


def _defuse(line: str) -> str:
    """Keep a line from being taken for a command by the log of a CI runner."""
    line = line.replace("##[", "## [").replace("##vso[", "## vso[")
    return line.replace("::", ": :", 1) if line.lstrip().startswith("::") else line
