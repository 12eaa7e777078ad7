"""What `accept` shows."""

from collections.abc import Iterator

from homolog.ops.accept import Accepted
from homolog.render.blocks import Block, Text, count
from homolog.render.views import View


def view(result: Accepted) -> Iterator[Block]:
    until = f", until {result.expires}" if result.expires else ""
    yield Text(f"Accepted {count(len(result.ids), 'change')} in {result.path}{until}.")
    yield Text("The gate reads this file from the base branch, so merge it there first.", "quiet")


VIEW = View(view)
