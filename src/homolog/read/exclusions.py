"""The paths that a repository tells the gate to leave out, such as its test fixtures."""

from collections.abc import Iterable
from fnmatch import fnmatchcase


class Exclusions:
    """A pattern starts at the harness's root, and takes a file or a whole folder.

    `*` stands for any part of one name, and `**` for any number of folders.
    """

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self.patterns = tuple(patterns)
        self._steps = [[step for step in each.split("/") if step not in ("", ".")] for each in self.patterns]

    def __contains__(self, path: str) -> bool:
        return bool(self._steps) and any(_takes(steps, path.split("/")) for steps in self._steps)


def _takes(steps: list[str], names: list[str]) -> bool:
    depths = {0}  # How many of the names the steps so far can have matched.
    for step in steps:
        if not depths:
            return False
        if step == "**":
            depths = set(range(min(depths), len(names) + 1))
        else:
            depths = {depth + 1 for depth in depths if depth < len(names) and fnmatchcase(names[depth], step)}
    return bool(depths)
