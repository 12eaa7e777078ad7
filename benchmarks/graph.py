"""How good `graph`'s capabilities are, and how its cost grows. It needs HOMOLOG_CORPUS.

quality   on the corpus's plugins: agreement with average linkage over every pair, and how often two members
          of a capability from one marketplace have the same category there. `--show` prints 20 to read.
growth    whole-process time and memory over 1,000 and 10,000 stored harnesses. Each is a corpus plugin with
          a fifth of its descriptions' words replaced, so that almost no two statements are the same.
"""

import json
import random
import statistics
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

import homolog
from benchmarks.timing import HOMOLOG, folder_from, peak_megabytes, print_table, process, side_by_side
from homolog.fleets import purpose
from homolog.fleets.linkage import clusters
from homolog.model.harness import Harness
from homolog.ops.graph import Graph
from homolog.store.changes import Entry, add
from homolog.store.harnesses import from_store, to_entry

SIZES = (1_000, 10_000)
REPLACED = 0.2


def pairs(groups: Iterable[Iterable[int]]) -> set[tuple[int, int]]:
    return {pair for group in groups for pair in combinations(sorted(group), 2)}


def against_every_pair(plugins: list[Harness]) -> float:
    """Return the pairwise F1 of the clustering against SciPy's exact one."""
    statements = sorted(
        {purpose.Statement.of(p) for h in plugins if h.inventory for p in h.inventory.invocable}
    )
    vectors = purpose.weighed(statements)
    columns = {term: column for column, term in enumerate({term for v in vectors for term in v})}
    matrix = np.zeros((len(vectors), len(columns)))
    for row, vector in zip(matrix, vectors, strict=True):
        row[[columns[term] for term in vector]] = list(vector.values())
    distances = squareform(np.maximum(1 - matrix @ matrix.T, 0), checks=False)
    labels = fcluster(linkage(distances, "average"), 1 - purpose.RELATED, "distance")
    exact = pairs(np.flatnonzero(labels == label).tolist() for label in set(labels))
    ours = pairs(clusters(vectors, purpose.RELATED))
    return 2 * len(exact & ours) / (len(exact) + len(ours))


def same_category(groups: Iterable[Iterable[dict[str, Any]]]) -> float:
    found = (pair for group in groups for pair in combinations(group, 2))
    return statistics.mean(a.get("category") == b.get("category") for a, b in found if a["repo"] == b["repo"])


def show(result: Graph) -> None:
    for found in random.Random(7).sample([c for c in result.capabilities if len(c.members) > 1], 20):
        print(f"{found.label}: {', '.join(dict.fromkeys(member.name for member in found.members))}")


def variants(plugins: list[Harness], size: int) -> Iterator[Entry]:
    chance = random.Random(size)
    roles = [prompt for plugin in plugins if plugin.inventory for prompt in plugin.inventory.invocable]
    vocabulary = [word for prompt in roles for word in prompt.description.split()]

    def reworded(text: str) -> str:
        return " ".join(chance.choice(vocabulary) if chance.random() < REPLACED else w for w in text.split())

    for number in range(size):
        plugin = plugins[number % len(plugins)]
        assert plugin.inventory
        groups = {
            group: tuple(
                p._replace(description=reworded(p.description)) for p in getattr(plugin.inventory, group)
            )
            for group in ("agents", "skills", "commands")
        }
        yield to_entry(
            plugin._replace(name=f"h{number}", source="", inventory=plugin.inventory._replace(**groups))
        )


def main() -> None:
    corpus = folder_from("HOMOLOG_CORPUS")
    listed = {
        str(corpus / e["folder"]): e for e in json.loads((corpus / "index.json").read_text())["plugins"]
    }
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "plugins.db")
        homolog.index(list(listed), store=store)
        plugins, result = (
            [from_store(h.newest.key, store) for h in homolog.list(store=store).harnesses],
            homolog.graph(store=store),
        )
        if "--show" in sys.argv:
            show(result)
        entry = {provider.name: listed[provider.source] for provider in result.harnesses}
        together = same_category([entry[name] for name in found.harnesses] for found in result.capabilities)
        quality = [
            ("F1 against every pair", against_every_pair(plugins)),
            ("Same category, within a capability", together),
            ("Same category, any two plugins", same_category([listed.values()])),
        ]
        print_table(("Measure", "Result"), quality)

        commands = {}
        for size in SIZES:
            with homolog.Store(Path(folder, f"{size}.db")) as large:
                add(large, list(variants(plugins, size)))
            commands[f"{size:,}"] = (HOMOLOG, "graph", "--format", "json", "--store", large.path)
        times = side_by_side({size: process(*command) for size, command in commands.items()}, rounds=3)
        rows = [(size, times[size] / 1000, peak_megabytes(*command)) for size, command in commands.items()]
        print_table(("Harnesses", "Seconds", "Peak MB"), rows)


if __name__ == "__main__":
    main()
