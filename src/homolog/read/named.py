"""The files that a script could load, judged by its words alone.

A script loads a file by spelling out each name on the way there. Most scripts name no file that does not count
already, and learning that from their words takes a small part of the time that parsing them would.
"""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from homolog.read.scripts import may_be_loaded
from homolog.semantics.code.loads import NAMED_ENDINGS, relative_imports
from homolog.trees.tree import FILE, FOLDER, Tree, join

_ANYTHING = "/"  # No file has this path. It stands for files that the words cannot tell.
_IMPLIED_NAMES = ("__init__.py", "__main__.py")
# The word that a shell command runs or sources, which may be a file with any ending.
_PROGRAM = r"""(?x)
    (?: [\n;&|] | exec[ ] )
    (?= [ \t]*+ (?:\\\n[ \t]*+)?+ (?: (?:source|\.|bash|sh) [\s\\]++ )?+ ( [^\s;&|]++ ) )
"""
# Python's parser undoes these two ways to disguise a name.
_BETWEEN_STRINGS = r"""["'][\s\\]*+[rfu]?["']"""
_ESCAPED_LETTER = r"\\(?:x[2-7]|u00[2-7]|U000000|N\{|0[4-7]\d|1[0-7]\d)"
# Turns what cannot be in a name into spaces. Other scripts' bytes pass through.
_SPACES = bytes(b if b > 127 or chr(b).isalnum() or chr(b) in "._@+-" else ord(" ") for b in range(256))


class _Names(NamedTuple):
    of_anything: set[str]
    of_files: set[str]


def named_files(tree: Tree, folders: Iterable[str], script: str, *, is_shell: bool) -> set[str]:
    """List all that a script may reach from some folders: every file that it loads, and often more."""
    if not is_shell and re.search(_ESCAPED_LETTER, script):
        return {_ANYTHING}
    names, file_names = _names(script, is_shell)
    waiting = set(folders)
    if ".." in names or "from .." in script:
        if tree.prefix:
            return {_ANYTHING}  # The rest of the repository is not listed for a mere guess.
        waiting |= {above for folder in waiting for above in _folders_above(folder)}
    found = set()
    visited = set()
    while waiting:
        folder = waiting.pop()
        visited.add(folder)
        for name, kind in tree.outline(folder).items():
            if name == ".git" or not (name in names or (" " in name and name in script)):
                continue
            path = join(folder, name)
            if kind is FOLDER:
                waiting |= {path} - visited
            elif kind is not FILE:
                found.add(_ANYTHING)
            elif (name in file_names or " " in name) and may_be_loaded(path):
                found.add(path)
    return found


@lru_cache(maxsize=128)
def _names(script: str, is_shell: bool) -> _Names:
    """List the names of files and folders that a script's words may stand for."""
    joined = re.sub(_BETWEEN_STRINGS, "", script)
    words = _words(script) if joined == script else _words(f"{script} {joined}")
    pieces = set(" ".join(words).replace(".", " ").split())
    of_files = _file_names(script, words, pieces)
    if is_shell:
        of_files |= _words(" ".join(re.findall(_PROGRAM, f"\n{script}")).replace('"', ""))
    return _Names(words | pieces | of_files, of_files)


def _file_names(script: str, words: set[str], pieces: set[str]) -> set[str]:
    """List the names that a script spells out, and those that an import of its words would stand for."""
    names = {word for word in words if word.endswith(NAMED_ENDINGS)}.union(_IMPLIED_NAMES)
    if "import" in script or "-m" in script:
        names.update([f"{piece}.py" for piece in pieces])
    for target in relative_imports(script):
        names.add(posixpath.basename(target))
    return names


def _folders_above(folder: str) -> list[str]:
    above = []
    while folder:
        folder = posixpath.dirname(folder)
        above.append(folder)
    return above


def _words(text: str) -> set[str]:
    return set(text.encode(errors="replace").translate(_SPACES).decode().split())
