"""What `recommend` shows."""

from collections.abc import Iterator

from homolog.fleets.delta import Delta, Parts
from homolog.ops.recommend import Candidate, Recommendation
from homolog.render.blocks import Block, Entries, Entry, Heading, Table, Text, Tone, some
from homolog.render.views import View, warnings_of

_TONES: dict[str, Tone] = {"high": "good", "medium": "warn", "low": "quiet"}


def view(result: Recommendation) -> Iterator[Block]:
    subject = _subject(result)
    if not result.candidates:
        yield Text(f"Nothing in the store suits {subject}: confidence is low.", "strong")
        return
    best = result.candidates[0]
    if best.level == "low":
        yield Text(f"Nothing in the store suits {subject}: confidence is low. The nearest:", "strong")
    else:
        yield Text(f"For {subject}, start from {best.name}: confidence is {best.level}.", "strong")
    yield Entries(list(map(_entry, result.candidates)))
    if (made := result.template_from) and made.level != "low":
        yield Text(f"Closest template: {made.template}, as in {made.name} ({made.confidence:.2f}).")
    if result.delta:
        yield Heading(f"Least change toward {result.delta.toward}")
        if rows := list(_steps(result.delta)):
            yield Table(("", "", ""), rows)
        else:
            yield Text("Neither has roles, skills or servers to compare.")


def _subject(result: Recommendation) -> str:
    languages = f" ({', '.join(result.languages)})" if result.languages else ""
    parts = []
    if result.repository:
        parts.append(result.repository + languages)
    if result.text:
        parts.append(f'"{result.text}"')
    return " and ".join(parts)


def _entry(candidate: Candidate) -> Entry:
    mark = Text(f"{candidate.confidence:.2f}", _TONES[candidate.level])
    return Entry(mark, candidate.name, candidate.why)


def _steps(change: Delta) -> Iterator[tuple[str, str, str]]:
    if change.instructions:
        yield "adapt", "instructions", some(change.instructions, 3)
    yield from _step("add", change.add)
    yield from _step("keep", change.keep)
    yield from _step("drop", change.drop, " (optional: no counterpart there)")
    yield from _step("omit", change.omit, " (for other languages)")


def _step(step: str, parts: Parts, remark: str = "") -> Iterator[tuple[str, str, str]]:
    for kind, names in parts._asdict().items():
        if names:
            yield step, kind, some(names, 6) + remark


VIEW = View(view, notices=warnings_of)
