"""Fleet: pairwise F1 on the corpus's projects, and time and memory at 1,000 and 10,000 stored harnesses."""

import json
import random
import tempfile
from collections.abc import Iterable, Iterator
from itertools import accumulate, combinations
from pathlib import Path

import homolog
from benchmarks.timing import HOMOLOG, folder_from, peak_megabytes, print_table, process, side_by_side

SIZES = (1_000, 10_000)

_WORDS = [f"w{rank}" for rank in range(1, 5001)]
_ZIPF = list(accumulate(1 / rank for rank in range(1, 5001)))


def main() -> None:
    columns = ("pairs", "precision", "recall", "F1")
    print_table(("projects", "families", *columns), [accuracy(folder_from("HOMOLOG_CORPUS"))])
    with tempfile.TemporaryDirectory() as scratch:
        print_table(("stored", "families", *columns, "seconds", "MB"), scale(Path(scratch)))


def accuracy(corpus: Path) -> list[object]:
    projects = json.loads((corpus / "index.json").read_text())["projects"]
    kits = {Path(project["folder"]).name: project["kits"] for project in projects}
    return [len(projects), *score(homolog.fleet(corpus / project["folder"] for project in projects), kits)]


def scale(scratch: Path) -> Iterator[list[object]]:
    commands, scores = {}, {}
    for size in map(str, SIZES):
        store = scratch / f"{size}.db"
        kits = dict(write_fleet(scratch / size, int(size)))
        homolog.index((scratch / size / name for name in kits), store=store)
        scores[size] = score(homolog.fleet(store=store), kits)
        commands[size] = (HOMOLOG, "fleet", "--store", store, "--format", "json")
    times = side_by_side({size: process(*command) for size, command in commands.items()}, rounds=3)
    for size, command in commands.items():
        yield [size, *scores[size], times[size] / 1000, peak_megabytes(*command)]


def score(result, kits: dict[str, list[str]]) -> list[object]:
    """Score "in the same family" against "has a kit in common", over pairs."""
    holders: dict[str, list[str]] = {}
    for name, own in kits.items():
        for kit in own:
            holders.setdefault(kit, []).append(name)
    found, right = pairs(family.members for family in result.families), pairs(holders.values())
    hits = len(found & right)
    f1 = 2 * hits / (len(found) + len(right))
    return [len(result.families), len(right), hits / len(found), hits / len(right), f1]


def pairs(groups: Iterable[list[str]]) -> set[tuple[str, str]]:
    return {pair for group in groups for pair in combinations(sorted(group), 2)}


def write_fleet(root: Path, size: int) -> Iterator[tuple[str, list[str]]]:
    """Write harnesses, and yield each one's name and kits.

    A fifth use one kit, half use one of many small ones, and the rest use none. So a tenfold fleet has
    both a family ten times as large and ten times as many families. All of them share some boilerplate.
    """
    chance = random.Random(size)
    for number in range(size):
        draw = chance.random()
        kit = (
            "popular" if draw < 0.2 else f"kit-{chance.randrange(max(1, size // 16))}" if draw < 0.7 else None
        )
        name = f"repo-{number}"
        permissions = {"allow": ["Bash(npm test)"], "deny": ["Read(.env)"]}
        if chance.random() < 0.05:
            permissions = {"allow": ["Bash"]}
        files = {
            "CLAUDE.md": f"{prose('boilerplate', 60)}\n\n{prose(name, 400)}",
            ".claude/settings.json": json.dumps({"permissions": permissions}),
        }
        for role in range(8):
            if chance.random() < 0.85:
                body = (
                    prose(f"{kit or name} {role}", 250)
                    + " "
                    + prose(name + str(role), chance.choice((0, 40)))
                )
                files[f".claude/agents/{role}.md"] = (
                    f"---\nname: role-{role}\ndescription: Helps\n---\n{body}"
                )
        (root / name / ".claude/agents").mkdir(parents=True)
        for path, text in files.items():
            (root / name / path).write_text(text)
        yield name, [kit] if kit else []


def prose(seed: str, words: int) -> str:
    return " ".join(random.Random(seed).choices(_WORDS, cum_weights=_ZIPF, k=words))


if __name__ == "__main__":
    main()
