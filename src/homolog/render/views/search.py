"""What `search` shows."""

from collections.abc import Iterator

from homolog.ops.search import Hit, Search
from homolog.render.blocks import Block, Entries, Entry, Text
from homolog.render.views import View, warnings_of


def view(result: Search) -> Iterator[Block]:
    subject = f'"{result.query}"' if result.by == "text" else f"{result.query}, by {result.by}"
    if not result.results:
        reason = "no stored harness has any of its words" if result.by == "text" else "nothing else is stored"
        yield Text(f"No results for {subject}: {reason}{' with text' * (result.by == 'content')}.")
        return
    yield Text(f"Nearest to {subject}", "strong")
    yield Entries([Entry(Text(f"{hit.score:.4f}"), _title(hit, result), hit.why) for hit in result.results])


def _title(hit: Hit, result: Search) -> str:
    if hit.overall is None:
        return hit.name
    shape = hit.verdict if result.by == "genome" else f"shape {hit.overall:.4f}"
    marks = [mark for mark, applies in (("external", hit.external), ("degraded", hit.degraded)) if applies]
    return f"{hit.name}  ({', '.join([str(shape), *marks])})"


VIEW = View(view, notices=warnings_of)
