"""The `similarity` command."""

from typing import Any

from homolog.model.errors import Keyword, UsageError
from homolog.model.harness import Json
from homolog.ops import similarity as operation
from homolog.ruflo.levels import alert
from homolog.sources.source import Source


def similarity(
    a: str | None,
    b: str | None,
    a_key: str | None,
    b_key: str | None,
    per_dimension: bool,
    alert_below: float | None,
    store: Any,
) -> Json:
    label_a, first = _side("a", a, a_key, store)
    label_b, second = _side("b", b, b_key, store)
    result = operation.similarity(first, second, alert_below=alert_below, store=store)
    answer = {"inputs": {"a": label_a, "b": label_b}, **result.to_json()}
    del answer["a"], answer["b"]
    if not per_dimension:
        del answer["perDimension"]
    if (floor := result.alert_below) is not None:
        overall = f"overall {result.overall}"
        answer["alert"] = alert(
            floor, not result.passed, f"{overall} < threshold {floor:g}", f"{overall} ≥ threshold {floor:g}"
        )
    return answer


def _side(side: str, file: str | None, key: str | None, store: Any) -> tuple[str, Source]:
    """A file outranks a key."""
    if file is not None:
        return file, file
    if key is None:
        raise UsageError(Keyword(side), " or ", Keyword(f"{side}_key"), " is required")
    from homolog.store.harnesses import from_store

    return f"mem:{key}", from_store(key, store)
