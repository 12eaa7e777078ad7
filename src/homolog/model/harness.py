"""A harness as the commands see it, whichever kind of source it came from."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from homolog.model.fingerprint import Fingerprint, Genome, Score

if TYPE_CHECKING:
    from homolog.model.finding import Finding
    from homolog.model.inventory import Inventory
    from homolog.model.severity import Severity

Json = dict[str, Any]


class Harness(NamedTuple):
    """A fingerprint, and as much of what stands behind it as the source holds."""

    name: str  # For display and as the default stored name. Never evidence.
    source: str  # The absolute path or URL that it came from; empty for a dict or standard input.
    fingerprint: Fingerprint
    inventory: "Inventory | None" = None  # None for a bare fingerprint or an external audit.
    findings: "tuple[Finding, ...]" = ()
    worst: "Severity | None" = None  # None when nothing was audited.
    evidence: Mapping[str, list[str]] = {}  # For each field of the fingerprint, the signals behind it.
    commit: str | None = None  # Set when it was read from a git revision.

    @property
    def genome(self) -> Genome:
        return Genome.of(self.fingerprint)

    @property
    def score(self) -> Score:
        return Score.of(self.fingerprint)

    def __repr__(self) -> str:
        commit = f" at {self.commit[:8]}" if self.commit else ""
        return f"<Harness {self.name!r}{commit}: {self.inventory or 'a bare fingerprint'}>"
