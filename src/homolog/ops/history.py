"""How has a harness moved, commit by commit?"""

import os
from collections.abc import Iterable
from typing import Annotated, NamedTuple

from homolog.formula import verdict_for
from homolog.hosts.inventory import PATTERNS
from homolog.model.arguments import positive
from homolog.model.brief import brief
from homolog.model.change import Change
from homolog.model.command import Argument, Command, Tool
from homolog.model.errors import LimitError, NoHarnessError, SourceError
from homolog.model.harness import Harness, Json
from homolog.model.severity import Severity
from homolog.ops.similarity import compare_harnesses
from homolog.rules.drift import find_changes
from homolog.sources.source import locate
from homolog.sources.trees import from_tree, is_empty
from homolog.syntax.masking import mask
from homolog.trees.git import DEEPEN, git, is_shallow
from homolog.trees.revision import RevisionTree

_MOST_EXTRA_PATHS = 500


class Revision(NamedTuple):
    commit: str
    date: str
    subject: str
    overall: float  # Against the revision before it; 1 for the first.
    tool_safety: int
    words: int
    changes: tuple[Change, ...]

    @property
    def verdict(self) -> str:
        return verdict_for(self.overall)

    @property
    def widenings(self) -> tuple[Change, ...]:
        return tuple(c for c in self.changes if c.direction == "widened" and c.severity >= Severity.MEDIUM)

    def to_json(self) -> Json:
        return {
            "commit": self.commit,
            "date": self.date,
            "subject": self.subject,
            "overall": self.overall,
            "verdict": self.verdict,
            "toolSafety": self.tool_safety,
            "words": self.words,
            "widened": bool(self.widenings),
            "changes": [change.to_json() for change in self.changes],
        }


class History(NamedTuple):
    name: str
    revisions: tuple[Revision, ...]  # The oldest first.
    warnings: tuple[str, ...]

    def __repr__(self) -> str:
        return brief(self, name=self.name, revisions=len(self.revisions))

    def to_json(self) -> Json:
        revisions = [revision.to_json() for revision in self.revisions]
        return {"name": self.name, "revisions": revisions, "warnings": list(self.warnings)}


def history(
    path: Annotated[
        str | os.PathLike[str], Argument("a folder in a git repository, or folder@REV", reads="repository")
    ] = ".",
    *,
    limit: Annotated[int, Argument("how many of the latest commits to follow", int, metavar="N")] = 50,
) -> History:
    """Follow the last `limit` commits that touched the harness of a folder or `folder@REV`, along first parents."""
    limit = positive("limit", limit)
    address = locate(path)
    if address.kind not in ("folder", "revision"):
        raise SourceError(
            "history takes a folder in a git repository: not a file, and for a URL, a clone of it"
        )
    folder = address.where
    tip = _read(folder, address.revision or "HEAD")
    # A script that only an old hook ran is known only once that commit has been read, so look twice.
    commits, harnesses = [], {str(tip.commit): tip}
    warnings: list[str] = []
    for _ in range(2):
        commits = _commits(folder, str(tip.commit), min(limit, 2**30) + 1, _pathspecs(harnesses.values()))
        for commit in (commit for commit, _, _ in commits if commit not in harnesses):
            try:
                harnesses[commit] = _read(folder, commit)
            except LimitError as error:
                warnings.append(
                    f"commit {commit[:8]} is left out, and its changes count for the next: {error}"
                )

    revisions, previous = [], None
    for commit, date, subject in reversed(commits):
        harness = harnesses.get(commit)
        if harness and harness.inventory and (previous or not is_empty(harness.inventory)):
            overall = (
                compare_harnesses(previous._replace(inventory=None), harness).overall if previous else 1.0
            )
            changes = tuple(find_changes(previous, harness)) if previous else ()
            words = sum(prompt.words for prompt in harness.inventory.prompts)
            safety = harness.fingerprint.score["toolSafety"]
            revisions.append(Revision(commit, date, mask(subject), overall, safety, words, changes))
            previous = harness
    if not revisions:
        raise NoHarnessError(f"{tip.source}: no commit holds a harness")
    if len(commits) <= limit and is_shallow(folder):
        warnings.append(f"this clone is shallow, so older commits are missing; {DEEPEN}")
    return History(os.path.basename(tip.source), tuple(revisions[-limit:]), tuple(dict.fromkeys(warnings)))


COMMAND = Command(
    history,
    "Show how a harness moved, commit by commit, and which commits widened it.",
    Tool(
        "Show how a harness moved, commit by commit from the oldest, and which commits widened it.",
        keys={"revisions": "array"},
    ),
)


def _commits(folder: str, tip: str, most: int, pathspecs: Iterable[str]) -> list[tuple[str, str, str]]:
    """List the id, date and subject of the latest commits that touched these paths."""
    options = ("--first-parent", f"--max-count={most}", "--format=%cI %s")
    rows = git(folder, "rev-list", *options, tip, "--", *pathspecs).split("\n")
    entries = zip(rows[::2], rows[1::2], strict=False)
    return [(head.split()[1], *about.partition(" ")[::2]) for head, about in entries]


def _read(folder: str, revision: str) -> Harness:
    with RevisionTree(folder, revision) as tree:
        return from_tree(tree, allow_empty=True)


def _pathspecs(harnesses: Iterable[Harness]) -> list[str]:
    """Name every file that a host could load, and those that these harnesses refer to."""
    referred: set[str] = set()
    for item in (item for harness in harnesses if harness.inventory for item in harness.inventory.items()):
        referred |= {script.path.partition("#")[0] for script in getattr(item, "scripts", ())}
        referred |= set() if item.path.startswith(".") else {item.path}
    extra = sorted(referred, key=lambda path: (path.endswith(".md"), path))[:_MOST_EXTRA_PATHS]
    return [*(f":(glob)**/{pattern}" for pattern in PATTERNS), *(f":(literal){path}" for path in extra)]
