"""`audit`, `drift`, `history` and `index` as whole processes, beside homolog 0.1.0, on whole clones.

python -m benchmarks.release OLD_EXECUTABLE FOLDER_OF_CLONES [JOB...]
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import HOMOLOG, Job, print_table, process

LEAST_FILES = 1500
GOALS = {"audit": 1.5, "drift": 2.5, "history": 8, "index": 8}
COLUMNS = ("0.1.0, ms", "Now, ms", "Ratio", "Ratio of CPU time")


class Cost(NamedTuple):
    wall: float  # Milliseconds.
    cpu: float  # Milliseconds too, with those of git and of any workers.


class Race(NamedTuple):
    old: Cost
    new: Cost

    @property
    def cells(self) -> tuple[float, ...]:
        return self.old.wall, self.new.wall, self.old.wall / self.new.wall, self.old.cpu / self.new.cpu


def git_lines(clone: Path, *arguments: str) -> int:
    done = subprocess.run(["git", "-C", clone, *arguments], capture_output=True, check=True)
    return len(done.stdout.splitlines())


def large_clones(folder: Path, old: str) -> list[Path]:
    """List every clone of LEAST_FILES tracked files or more in which 0.1.0 finds a harness, the largest first."""
    sizes = {marker.parent: git_lines(marker.parent, "ls-files") for marker in folder.glob("*/.git")}
    large = sorted((clone for clone in sizes if sizes[clone] >= LEAST_FILES), key=lambda clone: -sizes[clone])
    return [
        clone for clone in large if subprocess.run([old, "audit", clone], capture_output=True).returncode == 0
    ]


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost_of(job: Job) -> Cost:
    wall, cpu = time.perf_counter(), cpu_of_children()
    job()
    return Cost((time.perf_counter() - wall) * 1000, (cpu_of_children() - cpu) * 1000)


def median_cost(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(cost.wall for cost in costs), statistics.median(cost.cpu for cost in costs))


def race(old: Job, new: Job, rounds: int) -> Race:
    old_costs = []
    new_costs = []
    for _ in range(rounds):
        old_costs.append(cost_of(old))
        new_costs.append(cost_of(new))
    return Race(median_cost(old_costs), median_cost(new_costs))


def on_each_clone(
    old: str, clones: list[Path], arguments: list[str], rounds: int
) -> Iterator[tuple[object, ...]]:
    races = []
    for clone in clones:
        old_job = process(old, *arguments, cwd=clone, ok=(0, 1))
        new_job = process(HOMOLOG, *arguments, cwd=clone, ok=(0, 1))
        races.append(race(old_job, new_job, rounds))
        changed = git_lines(clone, "diff", "--name-only", "HEAD~1", "HEAD")
        yield clone.name, git_lines(clone, "ls-files"), changed, *races[-1].cells
    medians = [statistics.median(column) for column in zip(*(each.cells for each in races), strict=True)]
    yield "Median", "", "", *medians


def print_each_clone(*arguments: str, rounds: int) -> Callable[[str, list[Path]], None]:
    def run(old: str, clones: list[Path]) -> None:
        columns = ("Repository", "Files", "In the last commit", *COLUMNS)
        print_table(columns, on_each_clone(old, clones, list(arguments), rounds))

    return run


def print_unchanged_fleet(old: str, clones: list[Path]) -> None:
    """Each release indexes all the clones into a store of its own, and is timed on doing that again."""
    with tempfile.TemporaryDirectory() as scratch:
        old_job = process(old, "index", *clones, "--store", f"{scratch}/old.db")
        new_job = process(HOMOLOG, "index", *clones, "--store", f"{scratch}/new.db")
        old_job()
        new_job()
        print_table(("Fleet", *COLUMNS), [(f"{len(clones)} clones", *race(old_job, new_job, 3).cells)])


JOBS = {
    "audit": print_each_clone("audit", ".", rounds=5),
    "drift": print_each_clone("drift", "@HEAD~1", rounds=5),
    "history": print_each_clone("history", ".", rounds=1),  # One round of 0.1.0 takes minutes.
    "index": print_unchanged_fleet,
}


def main() -> None:
    if len(sys.argv) < 3 or not set(sys.argv[3:]) <= JOBS.keys():
        raise SystemExit(__doc__)
    old = str(Path(sys.argv[1]).absolute())
    clones = large_clones(Path(sys.argv[2]).resolve(), old)
    for name in sys.argv[3:] or JOBS:
        print(f"\n### {name}, whose goal is {GOALS[name]}", flush=True)
        JOBS[name](old, clones)


if __name__ == "__main__":
    main()
