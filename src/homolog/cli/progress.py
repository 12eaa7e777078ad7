"""Showing on a terminal how far a long command has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn


@contextmanager
def spinner(describe: Callable[[Any], str]) -> Iterator[Callable[[Any], None]]:
    """Yield a function to call with the totals so far."""
    columns = SpinnerColumn(), TimeElapsedColumn(), "{task.description}"
    display = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = display.add_task("", total=None)

    def show(so_far: Any) -> None:
        display.update(task, description=describe(so_far))
        display.start()  # Not before now, so that its thread does not exist when the workers are forked.

    try:
        yield show
    finally:
        display.stop()
