"""A folder that notes all that is found in it, for its stamp.

A clock is coarse, so a file can change twice within one tick and keep its status. As in git, a status that is
recent when it is taken therefore proves nothing.
"""

import os
import time
from array import array
from hashlib import blake2b
from typing import NamedTuple

from homolog.model import limits
from homolog.sources.seen import UNTRUSTED, Seen, status_fields
from homolog.trees.folder import FolderTree
from homolog.trees.tree import FILE, Blob, BlockedError, Entries

RECENT_NANOSECONDS = 3 * 10**9  # FAT keeps times to two seconds.

_FOLDER = ord("d")
_FILE = ord("f")
_LINK = ord("l")
# On Windows, ctime is when a file was made. So an edit that restores the size and mtime would not show.
_STATUS_TELLS = os.name == "posix"


class Look(NamedTuple):
    status: int
    found: int  # A digest of a folder's listing, a file's bytes and mode, or a link's target.


_BLOCKED = Look(UNTRUSTED, 0)


class WatchedTree(FolderTree):
    """Each status is taken before the look, so that no later change can hide behind it."""

    def __init__(self, root: str) -> None:
        self._settled_before = time.time_ns() - RECENT_NANOSECONDS
        self._looks: dict[tuple[str, int], Look] = {}  # By path and kind.
        self._has_changed = False
        super().__init__(root)

    def seen(self) -> bytes | None:
        """Pack all that was looked at. Return None if the folder was seen to change while it was being read."""
        if self._has_changed:
            return None
        keys = sorted(self._looks)
        return Seen(
            kinds=bytes(kind for _, kind in keys),
            paths=[os.fsencode(path or ".") for path, _ in keys],
            statuses=array("q", [self._looks[key].status for key in keys]),
            found=array("q", [self._looks[key].found for key in keys]),
        ).pack()

    def look_again(self, packed_path: bytes, kind: int) -> Look:
        path = "" if packed_path == b"." else os.fsdecode(packed_path)
        try:
            if kind == _FOLDER:
                self._list(path)
            elif kind == _FILE:
                self.blob(path)
            else:
                self.target(path)
        except (BlockedError, OSError):
            return _BLOCKED
        return self._looks[path, kind]

    def _list(self, folder: str) -> Entries:
        status = self._status(folder)
        try:
            entries = super()._list(folder)
        except BlockedError:
            self._note(folder, _FOLDER, _BLOCKED)
            raise
        self._note(folder, _FOLDER, Look(status, _digest(_spelled(entries))))
        return entries

    def blob(self, path: str) -> Blob:
        if self._looks.get((path, _FILE), _BLOCKED) != _BLOCKED:
            return super().blob(path)
        status = self._status(path)
        try:
            blob = super().blob(path)
        except BlockedError:
            self._note(path, _FILE, _BLOCKED)
            raise
        self._note(path, _FILE, Look(status, _digest(f"{blob.digest} {blob.mode}")))
        return blob

    def read(self, path: str, limit: int = limits.FILE_BYTES) -> bytes:
        self.blob(path)  # The folder keeps the bytes that it has named, so those are the ones that are read.
        return super().read(path, limit)

    def target(self, path: str) -> str:
        status = self._status(path)
        target = super().target(path)
        self._note(path, _LINK, Look(status, _digest(target)))
        return target

    def _status(self, path: str) -> int:
        try:
            status = os.lstat(f"{self.source}/{path}")
        except OSError:
            return UNTRUSTED
        is_settled = max(status.st_mtime_ns, status.st_ctime_ns) < self._settled_before
        return hash(status_fields(status)) if is_settled and _STATUS_TELLS else UNTRUSTED

    def _note(self, path: str, kind: int, look: Look) -> None:
        if self._looks.setdefault((path, kind), look).found != look.found:
            self._has_changed = True


def _digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest(), signed=True)


def _spelled(entries: Entries) -> str:
    names = [name if kind is FILE else f"{name}/{kind.value}" for name, kind in entries.items()]
    return "\0".join(sorted(names))
