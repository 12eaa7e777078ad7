"""A tree at a git revision, read from the object store with no checkout."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable

from homolog.model import limits
from homolog.model.errors import SourceError
from homolog.syntax.masking import mask
from homolog.trees.git import DEEPEN, failure, git, is_shallow, records, start
from homolog.trees.tree import FILE, FOLDER, LINK, SUBMODULE, Entries, Tree

_KINDS = {"10": FILE, "04": FOLDER, "12": LINK, "16": SUBMODULE}


class Objects:
    """One `git cat-file --batch`, which answers any number of requests."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._process = start(folder, "cat-file", "--batch")

    def get(self, name: str, limit: int = limits.SCRIPT_BYTES) -> tuple[str, bytes] | None:
        """Return an object's id and bytes, or None if there is none of that name."""
        requests, answers, errors = self._process.stdin, self._process.stdout, self._process.stderr
        assert requests and answers and errors
        try:
            os.write(requests.fileno(), os.fsencode(name) + b"\n")
        except BrokenPipeError:
            raise failure(self._folder, errors.read()) from None
        header = answers.readline().split()
        if not header:
            raise failure(self._folder, errors.read())
        if not header[-1].isdigit():
            return None
        if int(header[-1]) > limit:
            raise limits.too_large(limit)
        return header[0].decode(), answers.read(int(header[-1]) + 1)[:-1]

    def close(self) -> None:
        with self._process:
            self._process.kill()


class RevisionTree(Tree):
    def __init__(self, folder: str, revision: str) -> None:
        super().__init__()
        self.source = os.path.abspath(folder)
        self.name = f"{os.path.basename(self.source)}@{revision}"
        self._objects = Objects(folder)
        self._records: dict[str, dict[str, str]] = defaultdict(dict)  # Git's own lines, by folder and name.
        try:
            self.commit = self._commit_of(revision)
            self._index(records(folder, "ls-tree", "-r", "-t", "-z", self.commit))
        except BaseException:
            self._objects.close()
            raise

    def close(self) -> None:
        super().close()
        self._objects.close()

    def _commit_of(self, revision: str) -> str:
        found = self._objects.get(f"{revision}^{{commit}}") if revision.isprintable() else None
        if found:
            return found[0]
        remedy = (
            f"this clone is shallow: {DEEPEN}" if is_shallow(self.source) else "check its name, or fetch it"
        )
        raise SourceError(f"{self.source} has no revision {revision!r}; {remedy}")

    def _index(self, listing: Iterable[str]) -> None:
        for record in listing:
            folder, _, name = record[record.index("\t") + 1 :].rpartition("/")
            self._records[folder][name] = record

    def _list(self, folder: str) -> Entries:
        return {name: _KINDS[record[:2]] for name, record in self._records.get(folder, {}).items()}

    def _object(self, path: str) -> list[str]:
        """Return an entry's type and id."""
        folder, _, name = path.rpartition("/")
        return self._records[folder][name].partition("\t")[0].split()[1:]

    def read(self, path: str, limit: int = limits.FILE_BYTES) -> bytes:
        found = self._objects.get(self._object(path)[1], limit)
        if found is None:
            raise SourceError(f"{self.name}: git lacks {path}; clone the repository without --filter")
        return found[1]

    def target(self, path: str) -> str:
        kind, identifier = self._object(path)
        return identifier if kind == "commit" else os.fsdecode(self.read(path))


class RemoteTree(RevisionTree):
    """One revision of a repository, fetched into a scratch folder that lasts until the tree is closed."""

    def __init__(self, url: str, revision: str) -> None:
        from tempfile import TemporaryDirectory

        shown = mask(re.sub(r"(?<=://)[^/]*@", "", url))
        self._scratch = TemporaryDirectory(prefix="homolog-")
        try:
            git(self._scratch.name, "init", "--quiet", "--bare", "--template=")
            git(
                self._scratch.name,
                "fetch",
                "--quiet",
                "--depth=1",
                "--no-tags",
                "--",
                url,
                revision,
                fetch=True,
            )
            super().__init__(self._scratch.name, "FETCH_HEAD")
        except SourceError as error:
            self._scratch.cleanup()
            raise SourceError(f"cannot fetch {revision} of {shown}: {mask(str(error))}") from None
        self.source = shown
        self.name = re.split("[/:]", shown.rstrip("/").removesuffix(".git").rstrip("/"))[-1]

    def close(self) -> None:
        super().close()
        self._scratch.cleanup()
