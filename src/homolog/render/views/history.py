"""What `history` shows."""

from collections.abc import Iterator, Sequence

from homolog.ops.history import History, Revision
from homolog.render.blocks import Block, Entries, Entry, Heading, Table, Text, count
from homolog.render.views import View, warnings_of

_LEVELS = "▁▂▃▄▅▆▇█"
_CHART_WIDTH = 60
_MOST_WIDENINGS = 3
_SUBJECT_WIDTH = 48


def view(result: History) -> Iterator[Block]:
    revisions = result.revisions
    widened = [revision for revision in revisions if revision.widenings]
    span = f"{revisions[0].date[:10]} to {revisions[-1].date[:10]}"
    yield Text(
        f"{result.name}: {count(len(revisions), 'revision')}, {span}; {len(widened) or 'none'} widened it.",
        "strong",
    )

    recent = revisions[-_CHART_WIDTH:]
    first, last = recent[0], recent[-1]
    chart = [
        (
            "words",
            _spark([r.words for r in recent], max(r.words for r in recent)),
            f"{first.words:,} to {last.words:,}",
        ),
        (
            "toolSafety",
            _spark([r.tool_safety for r in recent], 100),
            f"{first.tool_safety} to {last.tool_safety}",
        ),
        ("widened", "".join("▲" if r.widenings else "·" for r in recent), ""),
    ]
    yield Table(("", "", ""), chart)
    yield Table(
        ("commit", "date", "overall", "changes", "subject"), [_row(revision) for revision in revisions]
    )
    if widened:
        yield Heading("Commits that widened it")
        yield Entries([_entry(revision) for revision in widened])


def _spark(values: Sequence[int], top: int) -> str:
    return "".join(_LEVELS[round(value / max(1, top) * (len(_LEVELS) - 1))] for value in values)


def _row(revision: Revision) -> tuple[str | Text, ...]:
    wider = len(revision.widenings)
    changes = Text(f"{len(revision.changes)}, {wider} wider", "warn") if wider else str(len(revision.changes))
    subject = (
        revision.subject
        if len(revision.subject) <= _SUBJECT_WIDTH
        else revision.subject[: _SUBJECT_WIDTH - 3] + "..."
    )
    return revision.commit[:8], revision.date[:10], f"{revision.overall:.4f}", changes, subject


def _entry(revision: Revision) -> Entry:
    first, *others = (change.message for change in revision.widenings[:_MOST_WIDENINGS])
    rest = len(revision.widenings) - _MOST_WIDENINGS
    return Entry(Text(revision.commit[:8], "warn"), first, others + [f"And {rest} more."] * (rest > 0))


VIEW = View(view, notices=warnings_of)
