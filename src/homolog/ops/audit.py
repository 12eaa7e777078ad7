"""What is a harness made of, what does it let the agent do, and what is wrong with it?"""

from typing import Any, NamedTuple

from homolog.formula import NUMERIC, profile
from homolog.model.arguments import threshold
from homolog.model.clock import timestamp
from homolog.model.errors import SourceError
from homolog.model.finding import Finding
from homolog.model.harness import Harness, Json
from homolog.model.severity import Severity, gate_level
from homolog.sources.source import Source, resolve


class Audit(NamedTuple):
    harness: Harness
    alerts: tuple[str, ...]  # Why each gate that fired did.
    saved: str | None  # The record's key in the store.
    generated_at: str

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.harness.findings

    @property
    def worst(self) -> Severity | None:
        return self.harness.worst

    @property
    def passed(self) -> bool:
        return not self.alerts

    def to_json(self) -> Json:
        from homolog.store.audits import to_document

        extra = {"passed": self.passed, "alerts": list(self.alerts), "saved": self.saved}
        origin = {"name": self.harness.name, "source": self.harness.source, "commit": self.harness.commit}
        return {**origin, **to_document(self.harness), **extra, "generatedAt": self.generated_at}


def audit(
    source: Source = ".",
    *,
    fail_on: str | None = None,
    alert_on_fit_below: float | str | None = None,
    alert_on_risk_above: float | str | None = None,
    save: bool = False,
    store: Any = None,
) -> Audit:
    """Inventory, score and check one harness. Without a gate, `passed` is always true."""
    level = None if fail_on is None else gate_level(fail_on)
    least_fit = threshold("--alert-on-fit-below", alert_on_fit_below, top=100)
    most_risk = threshold("--alert-on-risk-above", alert_on_risk_above)
    harness = resolve(source, store=store)
    alerts = _alerts(harness, level, least_fit, most_risk)
    key = None
    if save:
        from homolog.store.harnesses import save as save_harness

        key = save_harness(harness, store)
    return Audit(harness, tuple(alerts), key, timestamp())


def _alerts(
    harness: Harness, level: Severity | None, least_fit: float | None, most_risk: float | None
) -> list[str]:
    values = profile(*harness.fingerprint)
    if values.problems and (level, least_fit, most_risk) != (None, None, None):
        raise SourceError(f"cannot gate on a degraded fingerprint: {'; '.join(values.problems)}")
    numbers = {field: number or 0 for field, number in zip(NUMERIC, values.numbers, strict=True)}
    alerts = []
    if level:
        if harness.worst is None:
            raise SourceError("--fail-on needs findings, and a bare fingerprint has none; audit the folder")
        if harness.worst >= level:
            alerts.append(f"the worst finding is {harness.worst}, and the gate fails at {level}")
    if least_fit is not None and numbers["harnessFit"] < least_fit:
        alerts.append(f"harnessFit {numbers['harnessFit']:g} is below {least_fit:g}")
    if most_risk is not None and numbers["risk_score"] > most_risk:
        alerts.append(f"risk_score {numbers['risk_score']:g} is above {most_risk:g}")
    return alerts
