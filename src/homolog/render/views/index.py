"""What `index` shows."""

from collections.abc import Iterator

from homolog.ops.index import Indexed
from homolog.render.blocks import Block, Heading, Table, Text
from homolog.render.views import View, completeness_status, failures

_MOST_RENAMED = 20


def view(result: Indexed) -> Iterator[Block]:
    yield Text(f"{tally(result)} in {result.store}", "bad" if result.degraded else "strong")
    if result.renamed:
        yield Heading("Stored under a longer name, because another source has the short one")
        yield Table(("name", "source"), [(name, source) for source, name in result.renamed[:_MOST_RENAMED]])
    if len(result.renamed) > _MOST_RENAMED:
        yield Text(
            f"And {len(result.renamed) - _MOST_RENAMED:,} more; `homolog list` shows them all.", "quiet"
        )


def tally(result: Indexed) -> str:
    failed = f", {len(result.failed):,} not indexed" if result.failed else ""
    return f"{result.added:,} added, {result.updated:,} updated, {result.unchanged:,} unchanged{failed}"


VIEW = View(
    view,
    status=completeness_status,
    notices=lambda result: failures(result.failed),
    progress=lambda so_far: f"Indexing: {tally(so_far)}",
)
