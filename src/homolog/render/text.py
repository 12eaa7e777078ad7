"""Blocks as terminal text."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from homolog.render.blocks import Bars, Block, Entries, Heading, Table, Text, Tone, bar, cell, visible

_COLOURS = {"strong": "1", "quiet": "2", "good": "32", "warn": "33", "bad": "31"}
_INDENT = "  "
_NARROWEST = 12


def to_text(blocks: Iterable[Block], *, width: int = 100, colour: bool = False) -> str:
    def paint(text: str, tone: Tone) -> str:
        return f"\x1b[{_COLOURS[tone]}m{text}\x1b[0m" if colour and text and tone in _COLOURS else text

    def draw(block: Block) -> Iterator[str]:
        match block:
            case Heading(text):
                yield paint(visible(text), "strong")
            case Text(text, tone):
                yield from (paint(line, tone) for line in _wrap(text, width))
            case Bars(rows):
                cells = [
                    [label, f"{bar(value)} {value:.4f}", Text(note, "quiet")] for label, value, note in rows
                ]
                yield from draw(Table(("", "", ""), cells))  # type: ignore[arg-type]
            case Table():
                for row in _lay_out(block, width - len(_INDENT)):
                    yield _INDENT + "  ".join(paint(text, tone) + padding for text, tone, padding in row)
            case Entries(entries):
                margin = max((len(visible(entry.mark.text)) for entry in entries), default=0) + 2
                room = width - len(_INDENT) - margin
                for mark, text, notes in entries:
                    label = visible(mark.text)
                    first, *rest = _wrap(text, room)
                    yield _INDENT + paint(label, mark.tone) + " " * (margin - len(label)) + first
                    rest += [paint(line, "quiet") for note in notes for line in _wrap(note, room)]
                    yield from (_INDENT + " " * margin + line for line in rest)

    lines: list[str] = []
    after_heading = True
    for block in blocks:
        lines += [] if after_heading else [""]
        lines += [_defuse(line.rstrip()) for line in draw(block)]
        after_heading = isinstance(block, Heading)
    return "\n".join(lines) + "\n"


def _lay_out(table: Table, width: int) -> Iterator[list[tuple[str, Tone, str]]]:
    """Yield lines of (text, tone, padding), wrapping the widest columns until the table fits."""
    head = [[Text(column, "quiet") for column in table.columns]] if any(table.columns) else []
    rows = head + [[cell(value) for value in row] for row in table.rows]
    widths = [max(len(visible(value.text)) for value in column) for column in zip(*rows, strict=True)]
    widths = [min(width, natural) for natural in widths]
    words = [" ".join(visible(value.text) for value in column).split() for column in zip(*rows, strict=True)]
    least = [min(width // 2, max(_NARROWEST, *map(len, column), 0)) for column in words]
    for _ in range(sum(widths) + 2 * (len(widths) - 1) - width):
        spare = [index for index, room in enumerate(widths) if room > least[index]]
        if spare:
            widths[max(spare, key=widths.__getitem__)] -= 1
    for row in rows:
        wrapped = [_wrap(value.text, room) for value, room in zip(row, widths, strict=True)]
        for line in zip_longest(*wrapped, fillvalue=""):
            parts = zip(line, row, widths, strict=True)
            yield [(text, value.tone, " " * (room - len(text))) for text, value, room in parts]


def _wrap(text: str, width: int) -> list[str]:
    text = visible(text)
    if len(text) <= width:
        return [text]
    from textwrap import wrap  # Importing it takes a millisecond that short reports can save.

    # A path, an id or a short rule stays whole, so that it can be copied. `visible` has left no NUL.
    text = re.sub(r"\w\([^()]{1,30}\)", lambda rule: rule[0].replace(" ", "\0"), text)
    lines = wrap(text, max(width, _NARROWEST), break_long_words=False, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines] or [""]


def _defuse(line: str) -> str:
    """Keep a line from being taken for a command by the log of a CI runner."""
    line = line.replace("##[", "## [").replace("##vso[", "## vso[")
    return line.replace("::", ": :", 1) if line.lstrip().startswith("::") else line
