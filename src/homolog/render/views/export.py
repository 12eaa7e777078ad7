"""What `export` shows."""

from collections.abc import Iterator

from homolog.ops.export import Export
from homolog.render.blocks import Block, Text, count
from homolog.render.views import Notice, View
from homolog.store.harnesses import HOW_TO_FILL


def view(result: Export) -> Iterator[Block]:
    yield Text(f"Wrote {count(result.records, 'record')} to {result.output}")


def _notices(result: Export) -> Iterator[Notice]:
    if not result.records:
        yield "warning", f"the store is empty; {HOW_TO_FILL}"


VIEW = View(view, notices=_notices, shown=lambda result: result.output is not None)
