"""Telling whether a folder is as it was when it was read, without reading it again.

A reading depends only on the folders that it lists, the files that it opens and the links that it follows. For
each of those a stamp keeps a number for its status (inode, size, mode and times) and one for what was found in
it. While the status is the same, nothing need be opened. Where it differs, as after `touch` or a fresh clone,
that one folder, file or link is looked at again. `sources.watch` does the looking.
"""

import os
import zlib
from array import array
from operator import attrgetter
from typing import NamedTuple

UNTRUSTED = 0  # In place of a status that proves nothing.

# The `hash` of these stands for a status. Python hashes whole numbers alike in every process.
status_fields = attrgetter("st_ino", "st_size", "st_mode", "st_mtime_ns", "st_ctime_ns")

_NUMBER_BYTES = 8


class Seen(NamedTuple):
    """Each field has an entry for every folder, file and link. A folder comes before what is in it."""

    kinds: bytes
    paths: list[bytes]  # The root is ".".
    statuses: "array[int]"
    found: "array[int]"

    def pack(self) -> bytes:
        count = len(self.kinds).to_bytes(_NUMBER_BYTES)
        names = zlib.compress(self.kinds + b"\0".join(self.paths))
        return count + self.statuses.tobytes() + self.found.tobytes() + names

    @classmethod
    def unpack(cls, packed: bytes) -> "Seen":
        count = int.from_bytes(packed[:_NUMBER_BYTES])
        names_at = _NUMBER_BYTES * (1 + 2 * count)
        numbers = array("q", packed[_NUMBER_BYTES:names_at])
        names = zlib.decompress(packed[names_at:])
        return cls(names[:count], names[count:].split(b"\0"), numbers[:count], numbers[count:])


def seen_again(root: str, packed: bytes) -> bytes | None:
    """If nothing in a folder has changed, return what its stamp should say from now on. Else return None."""
    try:
        seen = Seen.unpack(packed)
        doubtful = _with_another_status(root, seen)
    except (OSError, ValueError, zlib.error):  # A path is gone, or the stamp is damaged.
        return None
    if not doubtful:
        return packed
    from homolog.sources.watch import WatchedTree

    tree = WatchedTree(root)
    # By the time that a file is opened, its folder has shown that it is still a file, and no pipe or link.
    for position in doubtful:
        look = tree.look_again(seen.paths[position], seen.kinds[position])
        if look.found != seen.found[position]:
            return None
        seen.statuses[position] = look.status
    return seen.pack()


def _with_another_status(root: str, seen: Seen) -> list[int]:
    """Return the positions of the entries whose status does not vouch for them."""
    if not any(seen.statuses):
        return list(range(len(seen.paths)))
    folder = os.open(root, os.O_RDONLY)  # It spares the system finding the root again for every path.
    try:
        statuses = [hash(status_fields(os.lstat(path, dir_fd=folder))) for path in seen.paths]
    finally:
        os.close(folder)
    pairs = zip(seen.statuses, statuses, strict=True)
    return [position for position, (was, now) in enumerate(pairs) if was != now]
