"""One module for each command, which says in its `VIEW` how the result is shown.

An option that only shapes the output is a keyword of the function that draws it, declared as an operation's
arguments are.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from homolog.model.command import Argument

if TYPE_CHECKING:
    from homolog.sources.intake import Failure

PASSED, GATE_FIRED, NO_ANSWER = 0, 1, 2

ALL = Argument("shorten no list", bool, flag="--all")

_MOST_FAILURES = 20

Notice = tuple[str, str]  # A line for standard error: its kind, such as "warning", and its message.


def gate_status(result: Any) -> int:
    return PASSED if result.passed else GATE_FIRED


def completeness_status(result: Any) -> int:
    return NO_ANSWER if result.degraded else PASSED


def warnings_of(result: Any) -> list[Notice]:
    return [("warning", warning) for warning in result.warnings]


def failures(failed: "list[Failure]") -> Iterator[Notice]:
    """Name the sources that gave no harness, the unreadable ones first."""
    for failure in sorted(failed, key=lambda failure: failure.empty)[:_MOST_FAILURES]:
        yield "skipped" if failure.empty else "failed", f"{failure.source}: {failure.reason}"
    if len(failed) > _MOST_FAILURES:
        yield "warning", f"{len(failed) - _MOST_FAILURES:,} more were left out; --format json lists them all"


class View(NamedTuple):
    """Each function here takes the operation's result."""

    blocks: Callable[..., Iterable[Any]]  # Drawn as text or as Markdown.
    formats: Mapping[str, Callable[..., str | dict[str, Any]]] = {}  # The other formats: text, or JSON.
    needs: Mapping[str, Mapping[str, Any]] = {}  # For a format, more keywords to give the operation.
    status: Callable[[Any], int] = lambda result: PASSED
    notices: Callable[[Any], Iterable[Notice]] = lambda result: ()  # Printed before the result.
    error: Callable[[Any], str | None] = lambda result: None  # Why it is incomplete; printed after it.
    shown: Callable[[Any], bool] = lambda result: True  # False if the operation used standard output itself.
    progress: Callable[[Any], str] | None = None  # Describes the totals so far, on a terminal.
