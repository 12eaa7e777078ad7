"""The least change that gives one harness the roles, skills and servers of another."""

from typing import NamedTuple

from homolog.compare.match import match
from homolog.compare.parts import configuration_parts, prompt_parts
from homolog.fleets.purpose import Statement, alike
from homolog.fleets.suitability import is_about_other_language
from homolog.model.harness import Json
from homolog.model.inventory import Inventory
from homolog.model.items import Prompt, Server
from homolog.model.part import Part, PartKind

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
        return {
            "toward": self.toward,
            "instructions": self.instructions,
            "add": self.add._asdict(),
            "drop": self.drop._asdict(),
            "keep": self.keep._asdict(),
            "omit": self.omit._asdict(),
        }


def delta(current: Inventory | None, name: str, goal: Inventory) -> Delta:
    ours = _pieces(current) if current else []
    theirs = _pieces(goal)
    kept, covered = _with_counterparts(ours, theirs)
    new = [piece for piece in theirs if _role(piece) not in covered]
    languages = current.repository.languages if current else ()
    foreign = {_role(piece) for piece in new if languages and _is_foreign(piece, languages)}
    instructions = []
    if current is None or not current.instructions:
        instructions = [prompt.path for prompt in goal.instructions if prompt.always and not prompt.scope]
    return Delta(
        name,
        instructions,
        add=_parts([piece for piece in new if _role(piece) not in foreign]),
        drop=_parts([piece for piece in ours if _role(piece) not in kept]),
        keep=_parts([piece for piece in ours if _role(piece) in kept]),
        omit=_parts([piece for piece in new if _role(piece) in foreign]),
    )


def _pieces(inventory: Inventory) -> list[Part]:
    """List the agents, skills and commands, and the servers that load."""
    prompts = [part for part in prompt_parts(inventory, None) if part.kind != "instructions"]
    return prompts + configuration_parts((server for server in inventory.servers if server.loads), None)


def _role(piece: Part) -> str:
    assert isinstance(piece.item, Prompt | Server)
    return piece.item.role


def _is_foreign(piece: Part, languages: tuple[str, ...]) -> bool:
    return isinstance(piece.item, Prompt) and is_about_other_language(piece.item, languages)


def _with_counterparts(ours: list[Part], theirs: list[Part]) -> tuple[set[str], set[str]]:
    """Return the roles of each side that the other has too: as the same part, by name, or for the same job."""
    kept = {_role(piece) for piece in ours} & {_role(piece) for piece in theirs}
    covered = set(kept)
    for pair in match(ours, theirs):
        if pair.before and pair.after:
            kept.add(_role(pair.before))
            covered.add(_role(pair.after))
    jobs = _jobs([*ours, *theirs])
    our_jobs = jobs[: len(ours)]
    their_jobs = jobs[len(ours) :]
    common = (set(our_jobs) & set(their_jobs)) - {None}
    kept |= {_role(piece) for piece, job in zip(ours, our_jobs, strict=True) if job in common}
    covered |= {_role(piece) for piece, job in zip(theirs, their_jobs, strict=True) if job in common}
    return kept, covered


def _jobs(pieces: list[Part]) -> list[int | None]:
    """Number the jobs that prompts say they do. A server, or a prompt that does not say, has none."""
    said = [Statement.of(piece.item) if isinstance(piece.item, Prompt) else None for piece in pieces]
    statements = sorted({statement for statement in said if statement})
    numbers = {
        statements[row]: job for job, rows in enumerate(alike(statements, _EQUIVALENT)) for row in rows
    }
    return [numbers[statement] if statement and statement.terms() else None for statement in said]


def _parts(pieces: list[Part]) -> Parts:
    def names(*kinds: PartKind) -> list[str]:
        return sorted({piece.name for piece in pieces if piece.kind in kinds})

    return Parts(roles=names("agent"), skills=names("skill", "command"), servers=names("server"))
