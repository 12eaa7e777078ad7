"""A warm MCP tool call against the library call, through the SDK's client and real standard input and output.

The library call includes `to_json()`, and has a store that is already open, as the server does.
"""

import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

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

            def by_library(name: str, given: dict[str, object]) -> None:
                getattr(homolog, name)(**given, **({} if name == "history" else {"store": store})).to_json()

            def row(label: str, *call: object) -> tuple[object, ...]:
                jobs = {"library": partial(by_library, *call), "tool": partial(by_tool, *call)}
                library, tool = side_by_side(jobs, rounds=21).values()
                return label, library, tool, tool - library, f"{jobs['tool']():,}"

            columns = ("Call", "Library, ms", "Tool, ms", "Added, ms", "Characters")
            print_table(columns, (row(label, *call) for label, call in calls.items()))


if __name__ == "__main__":
    main()
