"""The repository's own files that a command runs, and the files that those load in turn.

They are found by their names and only ever read. The same folder goes by many names, such as
`$CLAUDE_PROJECT_DIR/x`, `$(git rev-parse --show-toplevel)/x` and `./x`, so a path is tried from each likely one.
"""

import posixpath
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from homolog.model import limits
from homolog.model.errors import UnreadableFileError
from homolog.model.inventory import Flaw, Script, Skipped
from homolog.read.file import File, Reading, digest
from homolog.read.prose import find_tokens
from homolog.semantics.downloads import downloads_and_runs, only_prints
from homolog.semantics.events import can_approve, can_block
from homolog.semantics.programs import CHECKERS
from homolog.syntax.data import decode, parse_json
from homolog.trees.tree import FILE, LINK, join

_SHELL = r"\.(?:sh|bash|zsh|ps1|bat|cmd)$|(?:^|/)[^./]+$"
_CODE = r"\.(?:sh|bash|zsh|ps1|bat|cmd|py|[cm]?[jt]s|rb|pl|php|go|lua|jq|awk)$"
_DATA = r"\.(?:json|ya?ml|toml|txt|conf|list)$"
_MOST_FOLLOWED = 50  # For one command, the nearest first. Beyond that it is the project's code and no script.


class _Found(NamedTuple):
    script: Script
    loads: list[str]


def scripts_of(file: File, command: str, folder: str = "") -> tuple[Script, ...]:
    """Find the scripts of an unmasked command. `folder` is where it runs, if the host lets it say."""
    reading = file.reading
    tasks = _tasks(file, command)
    # What is handed to a linter or a test runner is checked, and is not what the command is.
    parts = [part for text in (command, *tasks.values()) for part in re.split(r"&&|\|\||[;|\n]", text)]
    text = "\n".join(part for part in parts if CHECKERS.isdisjoint(part.split()[:4]))
    entered = (
        reading.tree.find(file.scope, word)
        for word in _words(" ".join([folder, *re.findall(r"\bcd (\S+)", text)]))
    )
    folders = [
        *(found[0] for found in entered if found and found[1] != FILE),
        file.scope,
        "",
        posixpath.dirname(file.path),
    ]
    words = [
        *_words(text),
        *(f"{module.replace('.', '/')}.py" for module in re.findall(r" -m ([\w.]+)", text)),
    ]

    scripts = {name: _script(name, body, body) for name, body in tasks.items()}
    waiting = deque(
        _locate(reading, folders, (w for w in words if re.search(rf"{_CODE}|{_DATA}|/[^./]+$", w)))
    )
    most = len(scripts) + len(waiting) + _MOST_FOLLOWED
    while waiting and len(scripts) < most:
        path = waiting.popleft()
        if path not in scripts:
            if path not in reading.scripts:
                reading.scripts[path] = _read(reading, path, file.scope)
            scripts[path], loads = reading.scripts[path]
            waiting += loads
    return tuple(sorted(scripts.values()))


def _script(path: str, content: str, code: str) -> Script:
    return Script(path, digest(content), can_block(code), can_approve(code))


def _words(text: str) -> list[str]:
    text = re.sub(r"\$\w+|\$\{[^{}]*+\}", " ", text.replace("\\ ", "\0").replace("\\", "/"))
    quoted = re.findall(r"""["'] ?([\w.@+/-][\w.@+/ -]{0,200}+)["']""", text)
    return [word.replace("\0", " ") for word in re.findall(r"[\w.@+/\0-]++", text)] + quoted


def _tasks(file: File, command: str) -> dict[str, str]:
    """Follow `npm run NAME` and `make NAME` to their text, and from there to the tasks that they start."""
    found: dict[str, str] = {}
    waiting = deque([command])
    while waiting and len(found) < _MOST_FOLLOWED:
        for runner, name in re.findall(
            r"\b(npm|pnpm|yarn|bun|make) (?:run |-s |--silent )*+([\w:.-]+)", waiting.popleft()
        ):
            for key, body in (_make_target if runner == "make" else _package_script)(file, name):
                if key not in found:
                    found[key] = body
                    waiting.append(body)
    return found


def _project_file(file: File, name: str) -> tuple[str, str]:
    found = file.reading.tree.find(file.scope, name)
    try:
        return (
            (found[0], decode(file.reading.tree.read(found[0]))) if found and found[1] == FILE else ("", "")
        )
    except UnreadableFileError:
        return "", ""


def _package_script(file: File, name: str) -> list[tuple[str, str]]:
    path, text = _project_file(file, "package.json")
    try:
        declared = file.root(parse_json(text, comments=True))["scripts"]
    except UnreadableFileError:
        return []
    return [
        (f"{path}#{key}", declared[key].text) for key in (f"pre{name}", name, f"post{name}") if declared[key]
    ]


def _make_target(file: File, name: str) -> list[tuple[str, str]]:
    path, text = _project_file(file, "Makefile")
    rule = re.search(rf"(?m)^{re.escape(name)} ?:(.*)((?:\n\t.*)*)", text)
    return (
        [(f"{path}#{name}", "".join(f"make {needed}\n" for needed in rule[1].split()) + rule[2])]
        if rule
        else []
    )


def _locate(reading: Reading, folders: list[str], words: Iterable[str]) -> Iterator[str]:
    for word in dict.fromkeys(words):
        for folder in folders:
            found = reading.tree.find(folder, word)
            if found and found[1] == FILE:
                # A hook's own lists are part of it. Other data is its input or its log.
                if not re.search(_DATA, word) or re.search(
                    r"(?i)hooks/|rules|polic|deny|block|allow", found[0]
                ):
                    yield found[0]
                break
            parent = None if found else reading.tree.find(folder, posixpath.dirname(word))
            name = posixpath.basename(word)
            if parent and parent[1] != FILE and reading.tree.entries(parent[0]).get(name) == LINK:
                link = join(parent[0], name)
                reason = "a link that cannot be followed within the tree"
                reading.skipped.append(Skipped(link, None, reason, True, digest(reading.tree.target(link))))


def _read(reading: Reading, path: str, scope: str) -> _Found:
    try:
        data = reading.tree.read(path, limits.SCRIPT_BYTES)
    except UnreadableFileError as error:
        reading.skipped.append(Skipped(path, None, error.reason))
        return _Found(_script(path, "", ""), [])
    if len(data) > limits.FILE_BYTES:
        return _Found(_script(path, data.decode("latin-1"), ""), [])
    text = decode(data)
    rows = [row.rstrip() for row in text.split("\n")]
    code = {line: row for line, row in enumerate(rows, 1) if not row.lstrip().startswith(("#", "//"))}
    body = "" if re.search(_DATA, path) else "\n".join(code.values())
    is_shell = re.search(_SHELL, path) is not None
    reading.flaws += [Flaw("literal-secret", path, line, tag, "") for line, tag in find_tokens(text)]
    for line, row in code.items() if is_shell else ():
        if downloads_and_runs(row) and not only_prints(row):
            reading.flaws.append(Flaw("download-and-run", path, line, posixpath.basename(path), ""))

    words = [word for word in _words(body) if re.search(f"{_CODE}|{_DATA}", word)]
    loads = _locate(reading, [posixpath.dirname(path), scope], [*_imports(body), *words])
    # Far from a program's own folder, what it names is more often the code that it checks than code that it runs.
    top = path.partition("/")[0]
    near = [found for found in loads if found.partition("/")[0] == top or is_shell or found.endswith(".sh")]
    return _Found(_script(path, "\n".join(filter(None, rows)), body), near)


def _imports(code: str) -> Iterator[str]:
    """Yield the files that the imports of Python or JavaScript could mean."""
    for target in re.findall(r"""(?:require\(|import\(|from |import )["'](\.[\w./-]++)["']""", code):
        stem = target.removesuffix(".js")
        yield from (stem + ending for ending in (".js", ".cjs", ".mjs", ".ts", "/index.js", "/index.ts"))
    for package, names in re.findall(r"(?m)^[ \t]*+(?:from ([\w.]++) )?import ([\w., ]++)", code):
        for name in re.findall(r"[\w.]+", names):
            parts = f"{package}.{name}".strip(".").split(".")[:8]
            for depth in range(1, len(parts) + 1):
                yield from ("/".join(parts[:depth]) + ending for ending in (".py", "/__init__.py"))
