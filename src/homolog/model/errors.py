"""Errors that mean "could not answer". Each message is one line that names the cause."""

from collections.abc import Callable


class Keyword:
    """An argument that a message names, with a value if it suggests one."""

    def __init__(self, name: str, value: str | None = None) -> None:
        self.name = name
        self.value = value

    def __str__(self) -> str:
        return self.name if self.value is None else f'{self.name}="{self.value}"'

    def __repr__(self) -> str:
        return repr(str(self))


Spelling = Callable[[Keyword], str]


class HomologError(Exception):
    """The root of every error that homolog raises on purpose.

    Its message may come in pieces, as in `UsageError(Keyword("fail_on"), " needs findings")`, so that the
    library can say `fail_on` where the command line says `--fail-on`.
    """

    @property
    def keywords(self) -> tuple[str, ...]:
        """The arguments that the message names."""
        return tuple(piece.name for piece in self.args if isinstance(piece, Keyword))

    def message(self, spell: Spelling) -> str:
        return "".join(spell(piece) if isinstance(piece, Keyword) else str(piece) for piece in self.args)

    def __str__(self) -> str:
        return self.message(str)


class UsageError(HomologError):
    """An argument is missing, unknown or out of range."""


class SourceError(HomologError):
    """A source cannot be found or understood."""


class NoHarnessError(SourceError):
    """A folder or revision exists, and holds nothing that an agent host would load."""


class LimitError(SourceError):
    """An input is past one of the stated limits."""


class UnreadableFileError(HomologError):
    """One file cannot be read. Readers list it as skipped and go on with the rest."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.line = line


def describe_fault(error: Exception) -> str:
    """Report an error that homolog did not raise on purpose."""
    if isinstance(error, OSError):
        return str(error)
    # Its own message could quote the harness, secrets included.
    return f"a fault in homolog ({type(error).__name__}); PYTHONDEVMODE=1 shows where, for a bug report"
