"""What `similarity` shows."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from homolog.formula import CATEGORICAL, Dimension
from homolog.model.command import Argument
from homolog.ops.similarity import Similarity
from homolog.render.blocks import VERDICT_TONES, Bars, Block, Heading, Table, Text, percent, some
from homolog.render.views import (
    Notice,
    View,
    gate_status,
)

if TYPE_CHECKING:
    from homolog.compare.content import Content, Split

_SHAPES = {
    "near-identical": "have nearly the same shape",
    "minor-drift": "have a similar shape",
    "moderate-drift": "are only partly alike in shape",
    "major-drift": "have different shapes",
}
# For each field of a `Split`, its title and the sides that have those parts.
_STATES = (("shared", "ab"), ("edited", "ab"), ("renamed", "ab"), ("only here", "a"), ("only here", "b"))
_COSTLIEST = 4


def view(
    result: Similarity, *, per_dimension: Annotated[bool, Argument("show all 14 dimensions", bool)] = False
) -> Iterator[Block]:
    yield Text(sentence(result), "strong")
    score = f"Shape {result.overall:.4f}: {result.verdict}" + (" (degraded)" if result.degraded else "")
    if result.alert_below is not None:
        score += f", {'at or above' if result.passed else 'BELOW'} the alert level of {result.alert_below:g}"
    yield Text(score, VERDICT_TONES[result.verdict] if result.passed else "bad")
    yield _bars(result)

    ranked = sorted(result.per_dimension.items(), key=lambda entry: -entry[1].loss)
    shown = ranked if per_dimension else [entry for entry in ranked[:_COSTLIEST] if entry[1].loss]
    if shown:
        rows = [[key.partition(".")[2], *_sides(found), f"{found.loss:.4f}"] for key, found in shown]
        if per_dimension:
            rows = [[*row, f"{found.contribution:+.4f}"] for row, (_, found) in zip(rows, shown, strict=True)]
        columns = ["dimension" if per_dimension else "costs most", *result.names, "loss", "contribution"]
        yield Table(columns[: len(rows[0])], rows)
    if result.content and (parts := list(_parts(result.content, result.names))):
        yield Heading("Parts")
        yield Table(("", "", ""), parts)


def sentence(result: Similarity) -> str:
    a, b = result.names
    content, shape = result.content, _SHAPES[result.verdict]
    if content is None:
        return f"{a} and {b} {shape}. A fingerprint has no text, so it cannot show whether one is a copy."
    if content.relation == "identical":
        return f"{a} and {b} have identical text and configuration."
    if content.relation == "derived":
        return (
            f"{a} and {b} have a common origin: {percent(content.a_in_b)} of {a} is in {b}, "
            f"and {percent(content.b_in_a)} of {b} is in {a}."
        )
    most = max(content.a_in_b, content.b_in_a)
    shared = (
        f"they share little content ({percent(most)} of the smaller)" if most else "they share no content"
    )
    link = "though they" if result.overall >= 0.85 else "and they"
    return f"{a} and {b} are independent: {shared}, {link} {shape}."


def diagram(result: Similarity) -> str:
    """Draw both harnesses, linked through the parts that they have in common."""
    from homolog.render.mermaid import label

    lines = ["flowchart LR", f"  a[{label(result.names[0])}]", f"  b[{label(result.names[1])}]"]
    relation = [result.content.relation] if result.content else []
    lines.append(f"  a ===|{label(f'{result.overall:.4f} {result.verdict}', *relation)}| b")
    for index, (title, names, sides) in enumerate(_groups(result)):
        lines.append(f"  n{index}({label(title, some(names, 6))})")
        if "a" in sides:
            lines.append(f"  a --- n{index}")
        if "b" in sides:
            lines.append(f"  n{index} --- b")
    return "\n".join(lines) + "\n"


def _groups(result: Similarity) -> Iterator[tuple[str, list[str], str]]:
    """Yield the title and the lines of each box, and the sides that it is linked to."""
    if not result.content:
        for key, dimension in result.per_dimension.items():
            if dimension.loss:
                yield key.partition(".")[2], [" vs ".join(_sides(dimension))], "ab"
    for kind, split in _splits(result.content):
        for index, (state, sides) in enumerate(_STATES):
            if split[index]:
                yield f"{kind}, {state}", list(map(str, split[index])), sides


def _bars(result: Similarity) -> Bars:
    parts, weights = result.components, result.weights
    roles = result.per_dimension["set.agent_topology"]
    ours, theirs = set(roles.a or ()), set(roles.b or ())
    matching = round(parts.categorical * len(CATEGORICAL))
    notes = (
        "nine scores",
        f"{matching} of {len(CATEGORICAL)} labels match",
        f"{len(ours & theirs)} of {len(ours | theirs)} roles in both",
    )
    rows = zip(parts._fields, parts, weights, notes, strict=True)
    return Bars([(name, value, f"x {weight:.2f}  {note}") for name, value, weight, note in rows])


def _sides(dimension: Dimension) -> tuple[str, str]:
    return _side(dimension.a, dimension.b), _side(dimension.b, dimension.a)


def _side(ours: object, theirs: object) -> str:
    """Spell one side's value. Of two lists of roles, each shows what the other lacks."""
    if not isinstance(ours, list):
        return "(unusable)" if ours is None else str(ours)
    if not isinstance(theirs, list):
        return some(ours, 1)
    only_ours = sorted(set(ours) - set(theirs))
    return f"+ {some(only_ours, 1)}" if only_ours else "-"


def _splits(content: "Content | None") -> list[tuple[str, "Split"]]:
    return [(kind, getattr(content, kind)) for kind in ("agents", "skills", "servers")] if content else []


def _parts(content: "Content", names: tuple[str, str]) -> Iterator[tuple[str, str, str]]:
    """Yield a row for each state, so that the list stays short however large the harnesses are."""
    states = ("shared", "edited", "renamed", f"only in {names[0]}", f"only in {names[1]}")
    for index, state in enumerate(states):
        listed = [
            f"{kind}: {some(map(str, split[index]), 2)}" for kind, split in _splits(content) if split[index]
        ]
        if listed:
            yield state, str(sum(len(split[index]) for _, split in _splits(content))), "; ".join(listed)


def _notices(result: Similarity) -> list[Notice]:
    return [("warning", warning) for warning in result.warnings + result.unread]


VIEW = View(view, formats={"mermaid": diagram}, status=gate_status, notices=_notices)
