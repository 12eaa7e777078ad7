"""Recording in `.homolog.toml` that some changes are intended."""

import os
import shutil
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Annotated, NamedTuple

from homolog.hosts.inventory import MARKERS
from homolog.model.brief import brief
from homolog.model.clock import timestamp
from homolog.model.command import Argument, Command
from homolog.model.errors import Keyword, SourceError, UsageError
from homolog.model.harness import Json
from homolog.rules.gate import NAME, change_ids, parse_gate
from homolog.syntax.data import decode
from homolog.syntax.masking import mask
from homolog.trees.folder import way_from_repository_root


class Accepted(NamedTuple):
    path: str  # Of the file that was written.
    ids: tuple[str, ...]
    reason: str
    expires: str | None

    def __repr__(self) -> str:
        return brief(self, ids=len(self.ids), expires=self.expires)

    def to_json(self) -> Json:
        return {**self._asdict(), "ids": list(self.ids)}


def accept(
    ids: Annotated[
        str | Iterable[str], Argument("an id that `homolog drift` printed", list[str], metavar="ID")
    ],
    *,
    reason: Annotated[str, Argument("why it is intended, for those who read the report", metavar="TEXT")],
    expires: Annotated[
        str | date | None,
        Argument("the last day on which it holds, such as 2030-01-31", metavar="DATE", otherwise="never"),
    ] = None,
    folder: Annotated[str | os.PathLike[str], Argument("the folder that holds the harness")] = ".",
) -> Accepted:
    """Add an acceptance for each id, or renew the one that is there. The file's comments and layout are kept."""
    wanted = tuple(dict.fromkeys(change_ids(ids)))
    if not wanted:
        raise UsageError("give the id of a change; `homolog drift` prints them")
    if not (isinstance(reason, str) and reason.strip()):
        raise UsageError(Keyword("reason"), " must say why the change is intended")
    reason = mask(reason.strip().encode(errors="replace").decode())
    last_day = None if expires is None else _last_day(expires)
    path = _gate_file(folder)
    try:
        data = path.read_bytes() if path.exists() else b""
        text = _with_acceptances(_checked_text(data), wanted, reason, last_day)
        _replace(path, text, newline="\r\n" if b"\r\n" in data else "\n")
    except OSError as error:
        raise SourceError(f"{path}: {error.strerror}") from None
    return Accepted(str(path), wanted, reason, last_day.isoformat() if last_day else None)


COMMAND = Command(
    accept,
    "Record in .homolog.toml that changes are intended, so that `drift` lets them pass.\n\n"
    "The gate reads that file from the base branch, so the acceptance holds once it is merged there.",
    tool=None,
)


def _last_day(expires: str | date) -> date:
    try:
        day = date.fromisoformat(str(expires))
    except ValueError:
        raise UsageError(Keyword("expires"), f" takes a date such as 2030-01-31, not {expires!r}") from None
    if day.isoformat() < timestamp()[:10]:
        raise UsageError(Keyword("expires"), f" is in the past: {day}")
    return day


def _gate_file(folder: str | os.PathLike[str]) -> Path:
    root = Path(os.path.realpath(folder))
    if not root.is_dir():
        raise SourceError(f"{os.fspath(folder)}: no such folder")
    is_bare = NAME not in os.listdir(root) and MARKERS.isdisjoint(os.listdir(root))
    if is_bare and way_from_repository_root(str(root)):
        raise UsageError(
            f"{root} holds no harness, so no gate reads {NAME} there; name the harness's ", Keyword("folder")
        )
    path = Path(os.path.realpath(root / NAME))
    if not path.is_relative_to(root):
        raise SourceError(f"{root / NAME} is a link that leaves the folder, and was left as it is")
    return path


def _checked_text(data: bytes) -> str:
    if problem := parse_gate(lambda: data).problem:
        raise SourceError(f"{problem}; mend that first")
    return decode(data)


def _with_acceptances(text: str, ids: tuple[str, ...], reason: str, last_day: date | None) -> str:
    import tomlkit

    document = tomlkit.parse(text)
    entries = document.setdefault("accept", tomlkit.aot())
    new_entry = tomlkit.inline_table if isinstance(entries, tomlkit.items.Array) else tomlkit.table
    for identifier in ids:
        present = [entry for entry in entries if entry.get("id") == identifier]
        entry = present[-1] if present else new_entry()
        entry.update(id=identifier, reason=reason)
        if last_day:
            entry["expires"] = last_day
        else:
            entry.pop("expires", None)
        if not present:
            entries.append(entry)
    return tomlkit.dumps(document)


def _replace(path: Path, text: str, *, newline: str) -> None:
    """A run that is cut short leaves the old file whole."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline=newline) as file:
            file.write(text)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
