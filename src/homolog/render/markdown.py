"""Blocks as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from homolog.render.blocks import Bars, Block, Entries, Heading, Table, Text, bar, cell, visible

_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|(?<=^\d)[.)](?= )")
# GitHub links these after it has removed escapes, so only a code span keeps them from pinging or linking.
_LINKED = re.compile(r"((?<!\S)(?=\S*?(?:://|www\.|@\w|#\d))\S+)")


def to_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join("\n".join(_draw(block)) for block in blocks) + "\n"


def escape(text: str) -> str:
    pieces = _LINKED.split(visible(text))
    return "".join(_code(piece) if index % 2 else _literal(piece) for index, piece in enumerate(pieces))


def _literal(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _code(word: str) -> str:
    return "`" + "".join(f"\\x{ord(c):02x}" if c in "`|<>" else c for c in word) + "`"


def _inline(value: str | Text) -> str:
    text, tone = cell(value)
    return f"**{escape(text.strip())}**" if text.strip() and tone in ("strong", "bad") else escape(text)


def _table(columns: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> Iterator[str]:
    yield "| " + " | ".join(map(escape, columns)) + " |"
    yield "|" + " --- |" * len(columns)
    for row in rows:
        yield "| " + " | ".join(map(_inline, row)) + " |"


def _draw(block: Block) -> Iterator[str]:
    match block:
        case Heading(text):
            yield f"### {escape(text)}"
        case Text():
            yield _inline(block)
        case Bars(rows):
            yield from _table(("", "", ""), ((label, f"{bar(v)} {v:.4f}", note) for label, v, note in rows))
        case Table(columns, rows):
            yield from _table(columns, rows)
        case Entries(entries):
            for mark, text, notes in entries:
                first = f"- **{escape(mark.text)}** {escape(text)}"
                yield "\\\n  ".join([first, *map(escape, notes)])
