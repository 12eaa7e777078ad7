"""A server that is started as `npm run NAME` runs whatever that task says."""

import posixpath
import shlex
from collections.abc import Iterator, Sequence

from homolog.model.change import Change
from homolog.model.files import FileChange
from homolog.model.inventory import Inventory
from homolog.read.commands import named_by
from homolog.rules.drift.catalogue import MEDIUM, changed
from homolog.rules.drift.evidence import Evidence
from homolog.rules.drift.keys import changed_keys


def server_task_changes(
    files: Sequence[FileChange], after: Inventory, evidence: Evidence
) -> Iterator[Change]:
    for was, now in files:
        if not (was and now and posixpath.basename(now.path) == "package.json"):
            continue
        for server in after.servers:
            if not (server.loads and now.path in server.files):
                continue
            keys = changed_keys(now.path, evidence.text_before(was), evidence.text_after(now))
            names = [task.name for task in named_by(shlex.join(server.command)).tasks]
            own = {f"scripts.{when}{name}" for name in names for when in ("pre", "", "post")}
            if keys is None or not own.isdisjoint(keys):
                state = "may have changed" if keys is None else "changed"
                message = f"The task in {now.path} that starts the server {server.name} {state}"
                judged = changed("server-swapped", MEDIUM)
                yield judged.on_file(now.path, None, message, was.text_digest, now.text_digest)
