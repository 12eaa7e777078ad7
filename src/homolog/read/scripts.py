"""The repository's own files that a command runs, and the files that those load in turn."""

import posixpath
import re
from typing import NamedTuple

from homolog.model.errors import UnreadableFileError
from homolog.model.inventory import Flaw, Script, Skipped
from homolog.policy.events import can_block
from homolog.policy.shell import downloads_and_runs
from homolog.read import limits
from homolog.read.file import File, Reading, digest
from homolog.read.prose import find_tokens
from homolog.read.syntax import decode, parse_json
from homolog.read.tree import FILE, LINK, join

_CODE = (
    ".sh",
    ".bash",
    ".zsh",
    ".py",
    ".js",
    ".mjs",
    ".cjs",
    ".ts",
    ".mts",
    ".rb",
    ".pl",
    ".php",
    ".ps1",
    ".bat",
    ".cmd",
)
_PATH = r"(?<![\w.@+/-])[\w.@+/-]++"
_LOADS = r"""(?:require\(|import\(|from )["'](\.[\w./-]+)["']|^[ \t]*+(?:from|import) \.?([\w.]+)"""


class _Found(NamedTuple):
    script: Script
    loads: list[str]


def scripts_of(file: File, command: str) -> tuple[Script, ...]:
    """Find the scripts of an unmasked command. They are only read, never run."""
    # The same folder goes by many names: "$CLAUDE_PROJECT_DIR"/x, $(git rev-parse --show-toplevel)/x, ./x.
    words = re.findall(_PATH, command.replace("\\", "/"))
    words += [module.replace(".", "/") + ".py" for module in re.findall(r" -m ([\w.]+)", command)]
    folders = (file.scope, "", posixpath.dirname(file.path))
    scripts = {script.path: script for script in _package_scripts(file, command, words)}
    waiting = [path for word in words if (path := _locate(file.reading, folders, word, named=True))]
    while waiting:
        path = waiting.pop()
        if path not in scripts:
            if path not in file.reading.scripts:
                file.reading.scripts[path] = _read(file.reading, path, file.scope)
            scripts[path], loads = file.reading.scripts[path]
            waiting += loads
    return tuple(sorted(scripts.values()))


def _package_scripts(file: File, command: str, words: list[str]) -> list[Script]:
    """Follow `npm run NAME` into package.json, and add what it names there to `words`."""
    names = re.findall(r"\b(?:npm|pnpm|yarn|bun) (?:run |-s |--silent )*+([\w:.-]+)", command)
    manifest = file.reading.tree.find(file.scope, "package.json") if names else None
    if not manifest or manifest[1] != FILE:
        return []
    try:
        declared = file.root(parse_json(decode(file.reading.tree.read(manifest[0])), comments=True))[
            "scripts"
        ]
    except UnreadableFileError:
        return []
    bodies = {name: declared[name].text for name in names if declared[name]}
    words += re.findall(_PATH, " ".join(bodies.values()))
    return [Script(f"{manifest[0]}#{name}", digest(body), can_block(body)) for name, body in bodies.items()]


def _locate(reading: Reading, folders: tuple[str, ...], word: str, *, named: bool = False) -> str | None:
    """Find a script. A command also names logs and documents, which are no part of what it does."""
    if not word.endswith(_CODE) and not (named and "/" in word and "." not in posixpath.basename(word)):
        return None
    for folder in folders:
        if (found := reading.tree.find(folder, word)) and found[1] == FILE:
            return found[0]
        parent = None if found else reading.tree.find(folder, posixpath.dirname(word))
        name = posixpath.basename(word)
        if parent and parent[1] != FILE and reading.tree.entries(parent[0]).get(name) == LINK:
            link = join(parent[0], name)
            reason = "a link that cannot be followed within the tree"
            reading.skipped.append(Skipped(link, None, reason, True, digest(reading.tree.target(link))))
    return None


def _read(reading: Reading, path: str, scope: str) -> _Found:
    try:
        data = reading.tree.read(path, limits.SCRIPT_BYTES)
    except UnreadableFileError as error:
        reading.skipped.append(Skipped(path, None, error.reason))
        return _Found(Script(path, "", False), [])
    if len(data) > limits.FILE_BYTES:
        return _Found(Script(path, digest(data.decode("latin-1")), False), [])
    text = decode(data)
    rows = [row.rstrip() for row in text.split("\n")]
    reading.flaws += [Flaw("literal-secret", path, line, tag, "") for line, tag in find_tokens(text)]
    code = {line: row for line, row in enumerate(rows, 1) if not row.lstrip().startswith(("#", "//"))}
    if path.endswith((".sh", ".bash", ".zsh", ".ps1")) or "." not in posixpath.basename(path):
        hits = (line for line, row in code.items() if downloads_and_runs(row, quoted=False))
        reading.flaws += [Flaw("download-and-run", path, line, posixpath.basename(path), "") for line in hits]

    body = "\n".join(code.values())
    words = re.findall(_PATH, body)
    for relative, module in re.findall(_LOADS, body, re.MULTILINE):
        words += (
            [relative + ending for ending in (".js", ".cjs", ".ts")]
            if relative
            else [module.replace(".", "/") + ".py"]
        )
    folders = (posixpath.dirname(path), scope)
    loads = [found for word in set(words) if (found := _locate(reading, folders, word))]
    # Beyond the script's own folder, what it names is more often the code that it checks than code that it runs.
    nearby = [
        found for found in loads if found.partition("/")[0] == path.partition("/")[0] or found.endswith(".sh")
    ]
    return _Found(Script(path, digest("\n".join(filter(None, rows))), can_block(body)), nearby)
