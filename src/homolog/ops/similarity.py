"""How alike are two harnesses, and why?"""

from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from homolog.formula import DIGITS, Components, Dimension, Weights, compare, profile, verdict_for
from homolog.model.arguments import WEIGHTS, WeightsLike, scaled_weights, threshold
from homolog.model.brief import brief
from homolog.model.clock import timestamp
from homolog.model.command import Argument, Command, Tool
from homolog.model.errors import SourceError, UsageError
from homolog.model.harness import Harness, Json
from homolog.sources.source import Source, resolve

if TYPE_CHECKING:
    from homolog.compare.content import Content

MIXED_PRODUCERS = (
    "the producers differ: one fingerprint is homolog's and the other is external, "
    "so their numbers mean different things"
)


class Similarity(NamedTuple):
    names: tuple[str, str]
    overall: float
    components: Components
    weights: Weights
    per_dimension: dict[str, Dimension]
    content: "Content | None"  # None without two inventories.
    warnings: tuple[str, ...]  # Why the score cannot be relied on.
    unread: tuple[str, ...]  # Files that could not be read, and so are not part of the comparison.
    alert_below: float | None
    generated_at: str

    @property
    def verdict(self) -> str:
        return verdict_for(self.overall)

    @property
    def degraded(self) -> bool:
        return bool(self.warnings)

    @property
    def passed(self) -> bool:
        return self.alert_below is None or self.overall >= self.alert_below

    def __repr__(self) -> str:
        return brief(self, a=self.names[0], b=self.names[1], overall=self.overall, verdict=self.verdict)

    def to_json(self) -> Json:
        alert = {"threshold": self.alert_below, "triggered": not self.passed}
        return {
            "a": self.names[0],
            "b": self.names[1],
            "overall": self.overall,
            "verdict": self.verdict,
            "components": self.components._asdict(),
            "weights": {name: round(weight, DIGITS) for name, weight in self.weights._asdict().items()},
            "perDimension": {key: dimension._asdict() for key, dimension in self.per_dimension.items()},
            "content": self.content and self.content.to_json(),
            "degraded": self.degraded,
            "warnings": [*self.warnings, *self.unread],
            "alert": None if self.alert_below is None else alert,
            "generatedAt": self.generated_at,
        }


def similarity(
    a: Annotated[Source, Argument("the first harness", reads="source", paired=True)],
    b: Annotated[Source, Argument("the second harness", reads="source", paired=True)],
    *,
    weights: Annotated[WeightsLike, WEIGHTS] = None,
    alert_below: Annotated[
        float | str | None,
        Argument("alert if the overall score is below this, from 0 to 1", float, metavar="N"),
    ] = None,
    store: Any = None,
) -> Similarity:
    """Compare two harnesses by shape (`overall`) and by what they share (`content`).

    With `alert_below`, `passed` says whether `overall` reaches it. A degraded result then raises,
    because no gate may pass on it.
    """
    scaled = scaled_weights(weights)
    floor = threshold("alert_below", alert_below)
    if a == b == "-":
        raise UsageError("only one of the two harnesses can come from standard input")
    result = compare_harnesses(resolve(a, store=store), resolve(b, store=store), scaled)
    if floor is not None and result.degraded:
        raise SourceError(f"cannot gate on a degraded result: {'; '.join(result.warnings)}")
    return result._replace(alert_below=floor)


COMMAND = Command(
    similarity,
    "Say how alike two harnesses are: in shape, by their fingerprints, and in the content that they share.\n\n"
    "An alert is exit 1.",
    Tool(
        "Compare two harnesses. `content.relation` says whether one was copied from the other. `overall` and "
        "`verdict` say only whether they have the same shape, which unrelated harnesses can.",
        keys={
            "overall": "number",
            "verdict": "string",
            "components": "object",
            "perDimension": "object",
            "content": ["object", "null"],
            "degraded": "boolean",
            "warnings": "array",
        },
    ),
)


def compare_harnesses(a: Harness, b: Harness, weights: Weights | None = None) -> Similarity:
    weights = weights or Weights()
    sides = {"a": a, "b": b}
    profiles = {side: profile(*harness.fingerprint) for side, harness in sides.items()}
    warnings = [f"{side}: {problem}" for side, found in profiles.items() for problem in found.problems]
    if a.fingerprint.external != b.fingerprint.external:
        warnings.append(MIXED_PRODUCERS)
    unread = [
        f"{side}: {skipped.path} was left out: {skipped.reason}"
        for side, harness in sides.items()
        for skipped in (harness.inventory.skipped if harness.inventory else ())
        if skipped.unreadable
    ]
    content = None
    if a.inventory and b.inventory:
        # Imported here so that comparing two bare fingerprints does not pay for it.
        from homolog.compare.content import compare_content

        content = compare_content(a.inventory, b.inventory)
    overall, components, per_dimension = compare(profiles["a"], profiles["b"], weights)
    names = (a.name, b.name) if a.name != b.name else ("A", "B")
    return Similarity(
        names=names,
        overall=overall,
        components=components,
        weights=weights,
        per_dimension=per_dimension,
        content=content,
        warnings=tuple(warnings),
        unread=tuple(unread),
        alert_below=None,
        generated_at=timestamp(),
    )
