"""Running git so that it runs nothing that a repository configures, and fetches only when asked."""

import os
import subprocess
from collections.abc import Iterator

from homolog.model.errors import SourceError

_GIT = (
    "git",
    "--no-pager",
    "--no-replace-objects",
    "-c",
    "core.fsmonitor=false",
    "-c",
    f"core.hooksPath={os.devnull}",
)
# Inside a git hook these name the hook's repository, which need not be the one being read.
_INHERITED = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
)


def start(folder: str, *arguments: str, fetch: bool = False) -> "subprocess.Popen[bytes]":
    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED} | {
        "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file" if fetch else "none",
        "GIT_OPTIONAL_LOCKS": "0",
        "GIT_TERMINAL_PROMPT": "0",
        "LC_ALL": "C",
    }
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            [*_GIT, "-C", folder, *arguments], stdin=pipe, stdout=pipe, stderr=pipe, env=environment
        )
    except (OSError, ValueError) as error:
        raise SourceError(f"cannot run git, which reading a revision needs: {error}") from error


def git(folder: str, *arguments: str, check: bool = True, fetch: bool = False) -> str:
    """Return what a git command prints. If it fails, raise; or without `check`, return nothing."""
    with start(folder, *arguments, fetch=fetch) as process:
        output, errors = process.communicate()
    if process.returncode and check:
        raise failure(folder, errors)
    return "" if process.returncode else os.fsdecode(output).removesuffix("\n")


def records(folder: str, *arguments: str) -> Iterator[str]:
    """Yield the NUL-ended records that a git command prints, while it is still finding the rest."""
    with start(folder, *arguments) as process:
        assert process.stdout and process.stderr
        unfinished = b""
        while chunk := process.stdout.read(2**15):
            whole, end, unfinished = (unfinished + chunk).rpartition(b"\0")
            yield from os.fsdecode(whole).split("\0") if end else ()
        errors = process.stderr.read()
    if process.returncode:
        raise failure(folder, errors)


def failure(folder: str, errors: bytes) -> SourceError:
    lines = errors.decode(errors="replace").strip().splitlines() or ["it gave no reason"]
    reason = next((line for line in lines if line.startswith("fatal: ")), lines[0]).removeprefix("fatal: ")
    if reason.startswith("not a git repository"):
        return SourceError(
            f"{os.path.abspath(folder)} is not in a git repository; "
            "run this in one, or name folders or saved audits in place of revisions"
        )
    return SourceError(f"git: {reason}")


def is_shallow(folder: str) -> bool:
    return git(folder, "rev-parse", "--is-shallow-repository") == "true"


DEEPEN = "run `git fetch --unshallow`, or set `fetch-depth: 0` on actions/checkout"
