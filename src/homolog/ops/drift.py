"""What can the agent do now that it could not before, and does that matter?"""

import os
from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple

from homolog.model import arguments
from homolog.model.brief import brief
from homolog.model.change import Change
from homolog.model.clock import timestamp
from homolog.model.codec import dump
from homolog.model.command import Argument, Command, Tool
from homolog.model.errors import NoHarnessError, SourceError, UsageError
from homolog.model.harness import Harness, Json
from homolog.model.severity import GATE_LEVELS, Severity, gate_level
from homolog.model.skipped import Skipped
from homolog.ops.similarity import Similarity, compare_harnesses
from homolog.rules.drift import find_changes
from homolog.rules.drift.catalogue import HIGH, changed
from homolog.rules.gate import Acceptance, Gate, change_ids, gate_changes, read_gate, with_acceptances
from homolog.sources.source import Address, Source, locate, open_tree, resolve
from homolog.sources.trees import from_tree
from homolog.trees.folder import way_from_repository_root
from homolog.trees.working import WorkingTree


class Drift(NamedTuple):
    base: Harness
    current: Harness
    changes: tuple[Change, ...]  # The most severe first.
    fail_on: Severity
    warnings: tuple[str, ...]
    generated_at: str

    @property
    def failing(self) -> tuple[Change, ...]:
        return tuple(c for c in self.changes if c.severity >= self.fail_on and not c.accepted)

    @property
    def passed(self) -> bool:
        return not self.failing

    @property
    def similarity(self) -> Similarity:
        """Worked out on request, because comparing content takes a pass over all of the text."""
        return compare_harnesses(self.base, self.current)

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        return self.current.inventory.skipped if self.current.inventory else ()

    def __repr__(self) -> str:
        return brief(
            self,
            base=self.base.name,
            current=self.current.name,
            passed=self.passed,
            changes=len(self.changes),
            failing=len(self.failing),
        )

    def to_json(self) -> Json:
        sides = {"base": self.base, "current": self.current}
        return {
            "passed": self.passed,
            "failOn": str(self.fail_on),
            **{side: {"name": harness.name, "commit": harness.commit} for side, harness in sides.items()},
            "similarity": self.similarity.to_json(),
            "changes": [change.to_json() for change in self.changes],
            "skipped": dump(self.skipped),
            "warnings": list(self.warnings),
            "generatedAt": self.generated_at,
        }


def drift(
    base: Annotated[
        Source | None, Argument("the baseline", reads="source", otherwise="the merge base of current")
    ] = None,
    current: Annotated[
        Source | None,
        Argument("the harness to judge, in the same forms", reads="repository", otherwise="the working tree"),
    ] = None,
    *,
    fail_on: Annotated[
        str | None,
        Argument(
            "fail on a change of this severity or worse",
            choices=GATE_LEVELS,
            otherwise="the baseline's .homolog.toml, else medium",
        ),
    ] = None,
    threshold: Annotated[
        float | str | None,
        Argument("also fail if the similarity score is below this, from 0 to 1", float, metavar="N"),
    ] = None,
    accept: Annotated[
        Iterable[str],
        Argument("the ids of changes that the user accepts, for this run only", list[str], metavar="ID"),
    ] = (),
    store: Any = None,
    folder: str | os.PathLike[str] = ".",
) -> Drift:
    """Compare a harness with its baseline, and judge each change.

    `current` defaults to the working tree: that of `base` if it is a revision, else that of `folder`. `base`
    defaults to its merge base with the default branch, or in CI with the pull request's base. `fail_on` and
    `threshold` default to the baseline's `.homolog.toml`, and there to medium and none.
    """
    level = None if fail_on is None else gate_level(fail_on)
    floor, ids = arguments.threshold("threshold", threshold), change_ids(accept)
    if base == current == "-":
        raise UsageError("only one of the two harnesses can come from standard input")
    (before, gate, _), (after, next_gate, folders) = _load_both(base, current, os.fspath(folder), store)
    shape = _comparable(before, after)

    changes = find_changes(before, after, folders)
    changes += gate_changes(gate, next_gate) if gate and next_gate else ()
    gate = gate or Gate()
    floor = gate.threshold if floor is None else floor
    if floor is not None and shape.overall < floor:
        message = f"The similarity score {shape.overall:.4f} is below the threshold of {floor:g}"
        changes.append(changed("below-threshold", HIGH).on_whole("overall", message, floor, shape.overall))
    changes.sort(key=lambda change: change.severity, reverse=True)

    warnings = [f"the baseline's {gate.problem}; the default gate applies"] if gate.problem else []
    warnings += [
        f"no change has the id {unused}" for unused in sorted(set(ids) - {change.id for change in changes})
    ]
    if not (before.inventory and after.inventory):
        warnings.append(
            "only scores and findings were compared: rules, servers and hooks need two inventories"
        )
    accepted = gate.accepted | dict.fromkeys(ids, Acceptance("accepted for this run"))
    judged = tuple(with_acceptances(changes, accepted))
    return Drift(before, after, judged, level or gate.fail_on, tuple(warnings), timestamp())


COMMAND = Command(
    drift,
    "Say what the agent can now do that it could not before, and exit 1 if that matters.\n\n"
    "With no arguments, compare the working tree with its merge base with the default branch, or in CI with\n"
    "the pull request's base. With one, compare the working tree with that.",
    Tool(
        "Say what the agent can now do that it could not before, the most severe change first. With no "
        "arguments, compare the working tree with its merge base with the default branch.",
        keys={"passed": "boolean", "changes": "array", "similarity": "object", "skipped": "array"},
    ),
)


class Side(NamedTuple):
    harness: Harness
    gate: Gate | None = None  # This and `folders` are known only for a source that has files.
    folders: frozenset[str] | None = None


def _load_both(base: Source | None, current: Source | None, folder: str, store: Any) -> tuple[Side, Side]:
    old, new = _address(base, folder), _address(current, folder)
    name = None
    # `drift .` asks about this folder. Comparing it with itself would switch the gate off.
    is_here = (
        current is None
        and old
        and old.kind == "folder"
        and os.path.realpath(old.where) == os.path.realpath(folder)
    )
    if base is None or is_here:
        from homolog.trees.baseline import merge_base

        where = new.where if new and new.kind == "folder" else folder
        name, commit = merge_base(where)
        old = Address("revision", where, commit)
    if current is None:
        new = Address("folder", old.where if old and old.kind == "revision" else folder)
    committed = any(address and address.kind in ("revision", "url") for address in (old, new))
    before = _load(base, old, committed, store)
    named = before.harness._replace(name=name or before.harness.name)
    return before._replace(harness=named), _load(current, new, committed, store)


def _address(source: Source | None, folder: str) -> Address | None:
    """Locate a source. Here a bare revision, such as `main`, is one too."""
    if not isinstance(source, str | os.PathLike):
        return None
    try:
        return locate(source)
    except SourceError as error:
        from homolog.trees.git import git

        if isinstance(source, str) and git(
            folder, "rev-parse", "--verify", "--end-of-options", source, check=False
        ):
            return Address("revision", folder, source)
        raise SourceError(
            f"{error}; name a folder, an audit, or a revision that is fetched, as in @origin/main"
        ) from None


def _load(source: Source | None, address: Address | None, committed: bool, store: Any) -> Side:
    if address is None or address.kind in ("file", "stdin", "store"):
        assert source is not None
        return Side(resolve(source, store=store))
    as_git_sees_it = (
        committed and address.kind == "folder" and way_from_repository_root(address.where) is not None
    )
    with WorkingTree(address.where) if as_git_sees_it else open_tree(address) as tree:
        return Side(from_tree(tree, allow_empty=True), read_gate(tree), frozenset(tree.folders))


def _comparable(before: Harness, after: Harness) -> Similarity:
    """Refuse what no gate may pass on, and return the comparison of the two fingerprints."""
    if all(side.inventory and side.inventory.is_empty for side in (before, after)):
        raise NoHarnessError(f"{after.source or after.name}: no harness here, nor in the baseline")
    if before.fingerprint.external != after.fingerprint.external:
        raise SourceError(
            "the producers differ: one side is homolog's and the other is external, so their numbers cannot be "
            "compared; take a new baseline with `homolog audit --save` or `homolog audit --format json`"
        )
    shape = compare_harnesses(before._replace(inventory=None), after)
    if shape.degraded:
        raise SourceError(f"cannot gate on a degraded fingerprint: {'; '.join(shape.warnings)}")
    return shape
