"""A revision's tree that moves from commit to commit, and forgets only what each move makes untrue.

While some work is being remembered, the tree notes each thing that the work looks at: a path, the names in a
folder, or other remembered work. A move forgets the work that looked at something which has changed, and then
the work that used that work.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from homolog.model import limits
from homolog.trees.names import is_own
from homolog.trees.revision import RevisionTree
from homolog.trees.tracked import Listing
from homolog.trees.tree import FOLDER, Blob, Entries, Kind

T = TypeVar("T")

_ABSENT_MODE = "000000"


class MovingTree(RevisionTree):
    def __init__(self, folder: str, revision: str, *, thorough: bool = False) -> None:
        self._under_way: list[Hashable] = []  # The keys of the work that is being done, the innermost last.
        self._users: dict[Hashable, set[Hashable]] = defaultdict(set)  # The work that looked at each thing.
        self._links_of: dict[Hashable, set[str]] = {}  # The links that each piece of work followed.
        super().__init__(folder, revision, thorough=thorough)

    def move_to(self, commit: str, differences: Listing) -> None:
        """Become the tree of another commit, given the files in which that differs. Listing it takes far longer."""
        self._add_surroundings()
        self.commit = commit
        differences = list(differences)
        # A file that keeps its mode leaves every listing as it is.
        reshaped = [path for path, mode, _ in differences if self._mode_of(path) != mode]
        kinds_before = {place: self._kind_at(place) for place in _with_their_folders(reshaped)}

        # Adding comes first, so that a folder which is there before and after keeps its listing.
        self._add(entry for entry in differences if entry[1] != _ABSENT_MODE)
        for path, mode, _ in differences:
            if mode == _ABSENT_MODE:
                self._remove(path)

        self._forget_users_of(path for path, _, _ in differences)
        for place, kind_before in sorted(kinds_before.items()):
            kind = self._kind_at(place)
            if kind is not kind_before:
                self._forget_users_of([place, _names_in(place), _names_in(place.rpartition("/")[0])])
                if not ("searched" in vars(self) and self._mend_walk(place, kind)):
                    vars(self).pop("_walked", None)
                    vars(self).pop("searched", None)
        self._listed.clear()
        self.links.clear()

    def remember(self, key: Hashable, work: Callable[[], T]) -> T:
        if self._under_way:
            self._note(key)
        if key not in self._remembered:
            self._work_out(key, work)
        if self._links_of[key]:
            self.links |= self._links_of[key]
        result: T = self._remembered[key]
        return result

    def entries(self, folder: str) -> Entries:
        self._note(_names_in(folder))
        return super().entries(folder)

    def outline(self, folder: str) -> Entries:
        if self._under_way:
            self._note(_names_in(folder))
        return self._folders.get(folder, {})

    def kind(self, folder: str, name: str) -> Kind | None:
        self._note(f"{folder}/{name}" if folder else name)
        return super().entries(folder).get(name)

    def read(self, path: str, limit: int = limits.FILE_BYTES) -> bytes:
        self._note(path)
        return super().read(path, limit)

    def blob(self, path: str) -> Blob:
        self._note(path)
        return super().blob(path)

    def target(self, path: str) -> str:
        self._note(path)
        return super().target(path)

    def _mend_walk(self, place: str, kind: Kind | None) -> bool:
        """Bring the lists of folders up to date for one path. Return False if only a new walk can."""
        parent, _, name = place.rpartition("/")
        if name == ".git" or len(self._files) + len(self._folders) > limits.TREE_FILES:
            return False
        if kind is not FOLDER:
            self.folders.pop(place, None)
            self.searched.pop(place, None)
        elif parent in self.folders and is_own(parent, name):
            self.folders[place] = self.searched[place] = self._folders[place]
        else:
            return False
        return True

    def _work_out(self, key: Hashable, work: Callable[[], object]) -> None:
        other_links = self.links
        self.links = self._links_of[key] = set()
        self._under_way.append(key)
        try:
            self._remembered[key] = work()
        finally:
            self._under_way.pop()
            other_links |= self.links
            self.links = other_links

    def _note(self, thing: Hashable) -> None:
        if self._under_way:
            self._users[thing].add(self._under_way[-1])

    def _forget_users_of(self, things: Iterable[Hashable]) -> None:
        waiting = list(things)
        while waiting:
            for key in self._users.pop(waiting.pop(), ()):
                self._remembered.pop(key, None)
                waiting.append(key)

    def _mode_of(self, path: str) -> str:
        return self._files[path][0] if path in self._files else _ABSENT_MODE

    def _kind_at(self, path: str) -> Kind | None:
        folder, _, name = path.rpartition("/")
        return self._folders.get(folder, {}).get(name)

    def _remove(self, path: str) -> None:
        """Take a file away, and the folders that this leaves empty."""
        if self._files.pop(path, None) is None or path in self._folders:
            return
        while True:
            folder, _, name = path.rpartition("/")
            del self._folders[folder][name]
            if self._folders[folder] or folder.rpartition("/")[2] in ("", ".."):
                return
            del self._folders[folder]
            if folder in self._files:  # A file of that name has taken the folder's place.
                return
            path = folder


def _names_in(folder: str) -> str:
    """Stand for a folder's listing, as its path stands for the folder itself."""
    return f"{folder}/"


def _with_their_folders(paths: Iterable[str]) -> set[str]:
    places: set[str] = set()
    for path in paths:
        while path and path not in places:
            places.add(path)
            path = path.rpartition("/")[0]
    return places
