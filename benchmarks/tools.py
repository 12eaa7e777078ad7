"""A warm MCP tool call against the library call, through the SDK's client and real standard input and output.

The library has a store that is already open, as the server does. What the tool adds is counted from the call
with `to_json()`, which gives the same answer.
"""

import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

import homolog
from benchmarks.timing import HOMOLOG, folder_from, print_table, side_by_side


def main() -> None:
    corpus = folder_from("HOMOLOG_CORPUS")
    with TemporaryDirectory() as scratch, homolog.Store(Path(scratch, "homolog.db")) as store:
        projects = sorted((corpus / "projects").iterdir())
        homolog.index(projects, store=store)
        stored = [listed.newest for listed in homolog.list(store=store).harnesses]
        by_size = sorted(stored, key=lambda record: len(record.fingerprint.genome["agent_topology"]))
        small, median, large = (by_size[round(share * (len(by_size) - 1))].source for share in (0.1, 0.5, 1))
        calls = {
            "similarity": ("similarity", {"a": small, "b": median}),
            "audit, small": ("audit", {"source": small}),
            "audit, median": ("audit", {"source": median}),
            "audit, most roles": ("audit", {"source": large}),
            "drift": ("drift", {"base": small, "current": median}),
            "history": ("history", {"path": median, "limit": 3}),
            "index, unchanged": ("index", {"sources": [median]}),
            "search": ("search", {"source": median}),
            "search by text": ("search", {"text": "review terraform plans"}),
            "list": ("list", {}),
            "fleet of one": ("fleet", {"sources": [median], "template": small}),
            "recommend": ("recommend", {"text": "review terraform plans"}),
            "graph of one": ("graph", {"sources": [median]}),
            "compat": ("compat", {"plugin": small, "harness": median}),
        }
        arguments = ["mcp", "--root", str(corpus), "--store", store.path]
        server = StdioServerParameters(command=HOMOLOG, args=arguments, env=dict(os.environ))
        with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

            def by_tool(name: str, given: dict[str, object]) -> int:
                result = portal.call(client.call_tool, name, given)
                if result.is_error:
                    raise SystemExit(f"{name}: {result.content[0].text}")
                return len(result.content[0].text)

            def by_library(name: str, given: dict[str, object]) -> Any:
                return getattr(homolog, name)(**given, **({} if name == "history" else {"store": store}))

            def row(label: str, *call: Any) -> tuple[object, ...]:
                jobs = {
                    "library": partial(by_library, *call),
                    "json": lambda: by_library(*call).to_json(),
                    "tool": partial(by_tool, *call),
                }
                library, as_json, tool = side_by_side(jobs, rounds=21).values()
                return label, library, as_json, tool, tool - as_json, f"{jobs['tool']():,}"

            columns = ("Call", "Library, ms", "With to_json, ms", "Tool, ms", "Added, ms", "Characters")
            print_table(columns, (row(label, *call) for label, call in calls.items()))


if __name__ == "__main__":
    main()
