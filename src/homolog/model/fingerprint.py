"""The formula's input: a genome, which describes a harness, and a score, which rates it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from homolog.formula import CATEGORICAL, NUMERIC, profile
from homolog.model.errors import SourceError


class Fingerprint(NamedTuple):
    """A genome and a score as JSON, exactly as they were given, so any value may be missing or invalid."""

    genome: Mapping[str, Any]
    score: Mapping[str, Any]

    @property
    def external(self) -> bool:
        """Whether another tool produced it, so that its numbers mean other things than ours."""
        return not any(str(half.get("producer")).startswith("homolog") for half in self)

    def to_json(self) -> dict[str, Any]:
        return {"genome": dict(self.genome), "score": dict(self.score)}


class Genome(NamedTuple):
    repo_type: str
    agent_topology: list[str]  # The harness's roles.
    risk_score: float  # This and the other numbers run from 0 to 1.
    mcp_surface: str  # Empty if an external fingerprint does not say.
    test_confidence: float
    publish_readiness: float

    @classmethod
    def of(cls, fingerprint: Fingerprint) -> "Genome":
        values = _checked(fingerprint, "genome")
        values["mcp_surface"] = str(fingerprint.genome.get("mcp_surface", ""))
        return cls(*(values[field] for field in cls._fields))

    def to_json(self) -> dict[str, Any]:
        return self._asdict()


class Score(NamedTuple):
    harness_fit: float  # This and the next four run from 0 to 100.
    compile_confidence: float
    task_coverage: float
    tool_safety: float
    memory_usefulness: float
    est_cost_per_run_usd: float
    recommended_mode: str
    archetype: str
    template: str

    @classmethod
    def of(cls, fingerprint: Fingerprint) -> "Score":
        values = _checked(fingerprint, "score")
        return cls(*(values[score_key(field)] for field in cls._fields))

    def to_json(self) -> dict[str, Any]:
        return {score_key(field): value for field, value in self._asdict().items()}


def score_key(field: str) -> str:
    """Spell a field of `Score` as the JSON does: toolSafety for tool_safety."""
    first, *others = field.split("_")
    return first + "".join(word.capitalize() for word in others)


def _checked(fingerprint: Fingerprint, half: str) -> dict[str, Any]:
    """Return the values that the formula reads from the genome or the score. All must be usable."""
    usable = profile(*fingerprint)
    halves = {field: holder for field, (holder, _) in NUMERIC.items()}
    halves |= CATEGORICAL
    halves["agent_topology"] = "genome"
    values = {
        field: value for field, value in zip(halves, usable.values, strict=True) if halves[field] == half
    }
    if None in values.values():
        raise SourceError(f"the fingerprint is degraded: {'; '.join(usable.problems)}")
    return values
