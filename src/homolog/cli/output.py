"""Results go to standard output; warnings and errors go to standard error."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from homolog.render.blocks import Block
    from homolog.sources.intake import Failure

_WIDEST = 110
_MOST_WARNINGS = 20


class Result(Protocol):
    def to_json(self) -> dict[str, Any]: ...


def emit(result: Result, form: str, view: "Callable[[], Iterable[Block]]") -> None:
    """Print a result as text, JSON or Markdown. `view` is called only when its blocks are needed."""
    if form == "json":
        write_json(result.to_json())
    elif form == "markdown":
        from homolog.render.markdown import to_markdown

        write(to_markdown(view()))
    else:
        from homolog.render.text import to_text

        terminal = sys.stdout.isatty()
        width = min(os.get_terminal_size().columns or _WIDEST, _WIDEST) if terminal else 100
        colour = terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        write(to_text(view(), width=width, colour=colour))


def write(text: str) -> None:
    sys.stdout.write(text)


def write_json(value: object) -> None:
    # Indenting makes json use its Python encoder, which is several times slower. Only people need it.
    write(json.dumps(value, indent=2 if sys.stdout.isatty() else None) + "\n")


def warn_of(failed: "Sequence[Failure]") -> None:
    """Name the sources that gave no harness, the unreadable ones first."""
    for failure in sorted(failed, key=lambda failure: failure.empty)[:_MOST_WARNINGS]:
        warn(f"{failure.source}: {failure.reason}", "skipped" if failure.empty else "failed")
    if len(failed) > _MOST_WARNINGS:
        warn(f"{len(failed) - _MOST_WARNINGS:,} more were left out; --format json lists them all")


def warn(message: str, kind: str = "warning") -> None:
    from homolog.render.blocks import visible

    print(f"homolog: {kind}: {visible(message)}", file=sys.stderr)
