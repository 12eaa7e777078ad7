"""Add harnesses to the store. What has not changed is skipped; a bad source is named, and the rest go on."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from homolog.cli.output import emit, warn_of
from homolog.cli.parser import Parser

if TYPE_CHECKING:
    from homolog.ops.index import Indexed

EXAMPLE = "homolog index ~/src/*/"


def configure(parser: Parser) -> None:
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="SOURCE",
        help="a folder, folder@REV, git URL, marketplace.json, audit, JSON Lines file, "
        "ruflo's memory.db or its export, or - for standard input",
    )
    parser.add_store()
    parser.add_format()


def run(args: Namespace) -> int:
    from homolog.ops.index import index
    from homolog.render.views.index import view

    with _progress() as progress:
        result = index(args.sources, store=args.store, progress=progress)
    warn_of(result.failed)
    emit(result, args.format, lambda: view(result))
    return 2 if result.degraded else 0


@contextmanager
def _progress() -> Iterator[Callable[["Indexed"], object] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    from homolog.render.views.index import tally

    columns = SpinnerColumn(), TimeElapsedColumn(), "{task.description}"
    display = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = display.add_task("", total=None)

    def show(so_far: "Indexed") -> None:
        display.update(task, description=f"Indexing: {tally(so_far)}")
        display.start()  # Not before now, so that its thread does not exist when the workers are forked.

    try:
        yield show
    finally:
        display.stop()
