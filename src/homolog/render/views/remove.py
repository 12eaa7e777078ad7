"""What `remove` shows."""

from collections.abc import Iterator

from homolog.ops.remove import Removal
from homolog.render.blocks import Block, Text, count, some
from homolog.render.views import View


def view(result: Removal) -> Iterator[Block]:
    yield Text(f"Removed {some(result.removed)}: {count(result.records, 'record')}.")


VIEW = View(view)
