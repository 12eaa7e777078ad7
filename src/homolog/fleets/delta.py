"""The least change that gives one harness the roles, skills and servers of another."""

from collections import defaultdict
from typing import NamedTuple

from homolog.fleets.purpose import Statement, alike
from homolog.fleets.suitability import foreign_language
from homolog.model.harness import Json
from homolog.model.inventory import Inventory, Prompt, Server

_EQUIVALENT = 0.5  # Two prompts whose statements have this cosine do one job.


class Parts(NamedTuple):
    """Names, by kind."""

    roles: list[str]  # Agents.
    skills: list[str]  # Commands too.
    servers: list[str]


class Delta(NamedTuple):
    toward: str  # The stored harness that it leads to.
    instructions: list[str]  # Its files of instructions to adapt, if there are none yet.
    add: Parts
    drop: Parts  # What has no counterpart there.
    keep: Parts  # What has one, under the same name or another.
    omit: Parts  # What is not worth adding, because it is about another language.

    def to_json(self) -> Json:
        steps = {step: getattr(self, step)._asdict() for step in ("add", "drop", "keep", "omit")}
        return {**self._asdict(), **steps}


def delta(current: Inventory | None, name: str, goal: Inventory) -> Delta:
    ours, theirs = _pieces(current) if current else [], _pieces(goal)
    marks = _marks([*ours, *theirs])
    have, want = (
        {mark for found in side for mark in found} for side in (marks[: len(ours)], marks[len(ours) :])
    )
    kept = {piece.role for piece, found in zip(ours, marks, strict=False) if found & want}
    covered = {piece.role for piece, found in zip(theirs, marks[len(ours) :], strict=True) if found & have}
    new = [piece for piece in theirs if piece.role not in covered]
    languages = current.repository.languages if current else ()
    foreign = {p.role for p in new if languages and isinstance(p, Prompt) and foreign_language(p, languages)}
    return Delta(
        name,
        []
        if current and current.instructions
        else [p.path for p in goal.instructions if p.always and not p.scope],
        add=_parts([piece for piece in new if piece.role not in foreign]),
        drop=_parts([piece for piece in ours if piece.role not in kept]),
        keep=_parts([piece for piece in ours if piece.role in kept]),
        omit=_parts([piece for piece in new if piece.role in foreign]),
    )


def _pieces(inventory: Inventory) -> list[Prompt | Server]:
    return [*inventory.roles, *(s for s in inventory.servers if s.enabled and not s.ignored)]


def _marks(pieces: list[Prompt | Server]) -> list[set[object]]:
    """Mark each piece with its name, and with its purpose or what it starts. Counterparts share a mark."""
    statements = sorted({Statement.of(piece) for piece in pieces if isinstance(piece, Prompt)})
    jobs = {statements[row]: job for job, rows in enumerate(alike(statements, _EQUIVALENT)) for row in rows}
    marks: list[set[object]] = [{piece.role} for piece in pieces]
    for piece, found in zip(pieces, marks, strict=True):
        if isinstance(piece, Server):
            found.add((piece.command, piece.url) if piece.command or piece.url else piece.role)
        elif (statement := Statement.of(piece)).terms():
            found.add(jobs[statement])
    return marks


def _parts(pieces: list[Prompt | Server]) -> Parts:
    names = defaultdict(set)
    for piece in pieces:
        field = "servers" if isinstance(piece, Server) else "roles" if piece.kind == "agent" else "skills"
        names[field].add(piece.name)
    return Parts(*(sorted(names[field]) for field in Parts._fields))
