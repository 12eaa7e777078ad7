"""Errors that mean "could not answer". Each message is one line that names the cause."""


class HomologError(Exception):
    """The root of every error that homolog raises on purpose."""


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
