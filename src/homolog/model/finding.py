"""Something wrong with a harness as it stands."""

from typing import NamedTuple

from homolog.model.severity import Severity


class Finding(NamedTuple):
    rule: str
    severity: Severity
    path: str  # Empty in an external audit, which gives no locations.
    line: int | None
    message: str
    remedy: str
    subject: str  # With `rule`, what makes it the same finding after its file is edited or moved.
