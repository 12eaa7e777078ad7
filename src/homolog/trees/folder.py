"""A tree of files on disk."""

import os

from homolog.model import limits
from homolog.model.errors import SourceError, UnreadableFileError
from homolog.trees.tree import FILE, FOLDER, LINK, SPECIAL, SUBMODULE, Entries, Tree, join


class FolderTree(Tree):
    def __init__(self, root: str) -> None:
        super().__init__()
        self.source = os.path.abspath(root)
        self.name = os.path.basename(self.source) or self.source
        try:
            self.entries("")
        except UnreadableFileError as error:
            raise SourceError(f"{root}: {error.reason}") from error

    def _list(self, folder: str) -> Entries:
        try:
            with os.scandir(f"{self.source}/{folder}") as found:
                return {e.name: FILE if e.is_file(follow_symlinks=False) else _other_kind(e) for e in found}
        except OSError as error:
            raise UnreadableFileError(f"cannot be listed: {error.strerror}") from error

    def read(self, path: str, limit: int = limits.FILE_BYTES) -> bytes:
        try:
            with open(f"{self.source}/{path}", "rb") as file:
                if os.fstat(file.fileno()).st_size > limit:
                    raise limits.too_large(limit)
                return file.read()
        except OSError as error:
            raise UnreadableFileError(f"cannot be opened: {error.strerror}") from error

    def target(self, path: str) -> str:
        return os.readlink(f"{self.source}/{path}")


class WorkTree(FolderTree):
    """A folder as `git add -A` would commit it: without the files that are both untracked and ignored."""

    def __init__(self, root: str) -> None:
        from homolog.trees.git import git  # Here, so that reading a plain folder does not pay for subprocess.

        listing = git(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        self._ignored = {path.rstrip("/") for path in listing.split("\0")}
        self._with_ignored = {path.rpartition("/")[0] for path in self._ignored}
        super().__init__(root)

    @staticmethod
    def is_in_repository(folder: str) -> bool:
        folder, parent = os.path.realpath(folder), ""
        while folder != parent and not os.path.lexists(os.path.join(folder, ".git")):
            folder, parent = os.path.dirname(folder), folder
        return folder != parent

    def _list(self, folder: str) -> Entries:
        entries = super()._list(folder)
        if folder in self._with_ignored:
            entries = {
                name: kind for name, kind in entries.items() if join(folder, name) not in self._ignored
            }
        for name in [name for name, kind in entries.items() if kind == FOLDER]:
            if os.path.lexists(f"{self.source}/{join(folder, name)}/.git"):
                entries[name] = SUBMODULE
        return entries

    def target(self, path: str) -> str:
        from homolog.trees.git import git

        where = f"{self.source}/{path}"
        return super().target(path) if os.path.islink(where) else git(where, "rev-parse", "HEAD", check=False)


def _other_kind(entry: os.DirEntry[str]) -> int:
    return LINK if entry.is_symlink() else FOLDER if entry.is_dir() else SPECIAL
