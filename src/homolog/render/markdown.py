"""Blocks as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from homolog.render.blocks import (
    BETWEEN_FACTS,
    Bars,
    Block,
    Diff,
    Entries,
    Entry,
    Heading,
    Span,
    Table,
    Text,
    bar,
    cell,
    spans_of,
    visible,
)

_MARKUP = r"""(?x)
      [\\`*\[\]|~$]
    | (?<![^\W_]) _ | _ (?![^\W_])     # an underscore, unless it is inside a word
    | ^ [\#+=-]                        # what would start a heading or a list
    | (?<=^\d) [.)] (?=[ ])            # or a numbered list
"""
# GitHub links these after it has removed escapes, so only a code span keeps them from pinging or linking.
_LINKED_WORD = r"""(?x)
    ( (?<!\S) (?= \S*? (?: :// | www\. | @\w | \#\d ) ) \S+ )
"""
# A backtick would end the span, and a careless renderer might act on a tag. The marks of masked values are none.
_NOT_IN_CODE = r"`|<(?=[A-Za-z/!?])(?!(?:secret|hidden)[-\w]*>)"
_WORD_TAGS = {"removed": "del", "added": "ins"}
_DOT = Span(" · ")  # Two spaces would be drawn as one.
_LONGEST_FENCE = 12


def to_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(draw, blocks)) + "\n"


def draw(block: Block) -> str:
    match block:
        case Heading(text):
            return f"### {escape(text)}"
        case Text():
            return _inline(block)
        case Bars(rows):
            return _table(("", "", ""), [(label, f"{bar(v)} {v:.4f}", note) for label, v, note in rows])
        case Table(columns, rows):
            return _table(columns, rows)
        case Entries(entries):
            return "\n".join(map(draw_entry, entries))
        case Diff():
            return draw_diff(block)


def draw_entry(entry: Entry) -> str:
    first = f"- **{escape(entry.mark.text)}** {escape(entry.text)}"
    return "\\\n  ".join([first, *map(escape, entry.notes)])


def draw_diff(diff: Diff, room: int | None = None) -> str:
    """Fold a diff into a section of its own. With `room`, its lines take no more than that many bytes."""
    from homolog.render.diffs import left_out_note, rows_of, title_of

    title = title_of(diff.file)
    notes = " ".join(diff.file.notes)
    if not diff.file.hunks:
        return f"{escape(title)}: {escape(notes)}"

    drawn = rows_of(diff, merge=False)
    number_width = drawn.number_width
    lines = []
    for sign, number, text in drawn.rows:
        # A sign or a number starts each line, so that none can close the fence.
        line = f"{sign} {number or '':>{number_width}}  {visible(text)}".rstrip()
        if room is not None:
            room -= len(line.encode()) + 1
            if room < 0:
                break
        lines.append(line)
    left_out = drawn.left_out + len(drawn.rows) - len(lines)

    body = "\n".join(lines)
    fence = "`" * min(max(3, _longest_run_of_backticks(body) + 1), _LONGEST_FENCE)
    paragraphs = [f"<details><summary>{''.join(map(_as_html, title.spans))}</summary>"]
    if notes:
        paragraphs.append(escape(notes))
    if lines:
        paragraphs.append(f"{fence}diff\n{body}\n{fence}")
    if left_out:
        paragraphs.append(escape(left_out_note(left_out)))
    return "\n\n".join([*paragraphs, "</details>"])


def escape(text: str, *, in_table: bool = False) -> str:
    drawn = ""
    spans = [_DOT if span == Span(BETWEEN_FACTS) else span for span in spans_of(text)]
    for span in _merged(spans):
        piece = _span(span, in_table)
        if drawn.endswith("`") and piece.startswith("`"):
            drawn += " "  # Two code spans that touched would be read as other ones.
        if drawn.endswith("!") and span.url:
            drawn = drawn.removesuffix("!") + "\\!"  # It would make a picture of the link.
        drawn += piece
    return drawn


def _merged(spans: Iterable[Span]) -> Iterable[Span]:
    """Join plain spans, since what GitHub would link may lie across two."""
    for (style, url), run in groupby(spans, key=lambda span: (span.style, span.url)):
        yield Span("".join(span.text for span in run), style, url)


def _span(span: Span, in_table: bool) -> str:
    text = visible(span.text)
    if span.style == "plain":
        pieces = re.split(_LINKED_WORD, text)
        drawn = "".join(_code(p, in_table) if index % 2 else _literal(p) for index, p in enumerate(pieces))
    else:
        drawn = _code(text, in_table)
    if tag := _WORD_TAGS.get(span.style):
        drawn = f"<{tag}>{drawn}</{tag}>"
    return f"[{drawn}]({span.url})" if span.url else drawn


def _literal(text: str) -> str:
    return _without_html(re.sub(_MARKUP, r"\\\g<0>", text))


def _without_html(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _code(text: str, in_table: bool) -> str:
    """Set a text as code. The few characters that a code span cannot safely hold stand between two spans."""
    pieces = re.split(f"({_NOT_IN_CODE}|\\|)" if in_table else f"({_NOT_IN_CODE})", text)
    return "".join(
        f"&#{ord(piece)};" if index % 2 else _code_span(piece) for index, piece in enumerate(pieces)
    )


def _code_span(text: str) -> str:
    if not text.strip():
        return text
    loses_its_spaces = text.startswith(" ") and text.endswith(" ")
    return f"` {text} `" if loses_its_spaces else f"`{text}`"


def _longest_run_of_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _as_html(span: Span) -> str:
    """Markdown is not read inside a `<summary>`."""
    text = _without_html(visible(span.text))
    return f"<code>{text}</code>" if span.style == "code" else text


def _inline(value: str | Text, *, in_table: bool = False) -> str:
    text, tone = cell(value)
    drawn = escape(text, in_table=in_table)
    if drawn.strip() and tone in ("strong", "bad"):
        return f"**{drawn.strip()}**"
    return drawn


def _table(columns: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> str:
    rule = "|" + " --- |" * len(columns)
    return "\n".join([_table_row(columns), rule, *map(_table_row, rows)])


def _table_row(values: Sequence[str | Text]) -> str:
    return "| " + " | ".join(_inline(value, in_table=True) for value in values) + " |"
