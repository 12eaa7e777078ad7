"""A harness as the commands see it, whichever kind of source it came from."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from homolog.model.finding import Finding
    from homolog.model.inventory import Inventory
    from homolog.model.severity import Severity

Json = dict[str, Any]


class Fingerprint(NamedTuple):
    """The formula's input, exactly as given: `measure.formula.profile` judges its values."""

    genome: Mapping[str, Any]
    score: Mapping[str, Any]

    @property
    def external(self) -> bool:
        """Whether another tool produced it, so that its numbers mean other things than ours."""
        return not any(str(part.get("producer")).startswith("homolog") for part in self)

    def to_json(self) -> Json:
        return {"genome": dict(self.genome), "score": dict(self.score)}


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
