"""Search by genome among a million fingerprints, beside FAISS and the reference's loop.

Usage: python -m benchmarks.search_genome [COUNT]. It needs faiss-cpu, node and HOMOLOG_PEERS.
"""

import heapq
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

import faiss
import numpy as np

import homolog
from benchmarks.timing import HOMOLOG, folder_from, peak_megabytes, print_table, process, side_by_side
from homolog.formula import DIGITS, NUMERIC, Profile, Weights, components, profile

QUERIES = 100
LABELS = {"repo_type": 12, "archetype": 8, "template": 20, "recommendedMode": 2}
ROLES = [f"role-{number}" for number in range(300)]

# The loop that the reference's users write, with the fingerprints already parsed and in memory.
REFERENCE_LOOP = """
import {createReadStream} from "node:fs"; import {createInterface} from "node:readline";
const [module, lines, query] = process.argv.slice(1), {similarity} = await import(module);
const rows = [], times = [];
for await (const line of createInterface({input: createReadStream(lines)})) rows.push(JSON.parse(line));
for (let round = 0; round < 5; round++) {
  const start = performance.now(), a = JSON.parse(query);
  let best = 0;
  for (const row of rows) best = Math.max(best, similarity(a, row).overall);
  times.push(performance.now() - start);
}
console.log(times.sort((a, b) => a - b)[2]);
"""


def fingerprints(count: int, seed: int) -> Iterator[dict[str, Any]]:
    """Make fingerprints with uniform numbers and labels, and up to 12 roles of which some are common."""
    chance = random.Random(seed)
    popularity = list(accumulate(1 / rank for rank in range(1, len(ROLES) + 1)))
    for number in range(count):
        parts: dict[str, Any] = {"genome": {}, "score": {}}
        for field, (part, top) in NUMERIC.items():
            parts[part][field] = chance.randint(0, 100) if top == 100 else round(chance.random(), 3)
        for field, values in LABELS.items():
            parts["genome" if field == "repo_type" else "score"][field] = f"kind-{chance.randrange(values)}"
        roles = chance.choices(ROLES, cum_weights=popularity, k=chance.randint(0, 12))
        parts["genome"]["agent_topology"] = sorted(set(roles))
        yield {"name": f"harness-{seed}-{number}", **parts}


def brute_force(rows: list[Profile], query: dict[str, Any], weights: Weights) -> list[float]:
    ours = profile(query["genome"], query["score"])
    return [
        round(s, DIGITS) for s in heapq.nlargest(10, (weights.blend(*components(ours, row)) for row in rows))
    ]


def measure(folder: Path, count: int) -> None:
    lines, store, query_file = folder / "fleet.jsonl", folder / "homolog.db", folder / "query.json"
    rows = []
    with lines.open("w") as file:
        for row in fingerprints(count, seed=1):
            rows.append(profile(row["genome"], row["score"]))
            file.write(json.dumps(row) + "\n")
    queries = list(fingerprints(QUERIES, seed=2))
    query_file.write_text(json.dumps(queries[0]))

    start = time.perf_counter()
    indexing_memory = peak_megabytes(HOMOLOG, "index", lines, "--store", store)
    indexing = time.perf_counter() - start
    flat = faiss.IndexFlatIP(len(NUMERIC))
    flat.add(np.array([row.direction for row in rows], np.float32))
    vectors = np.array([[profile(q["genome"], q["score"]).direction] for q in queries], np.float32)
    with homolog.Store(store) as opened:
        for query, weights in zip(queries, [Weights(), Weights(), Weights(1, 0, 0), Weights(0.2, 0.2, 0.6)]):  # noqa: B905
            found = homolog.search(query, store=opened, weights=weights).results
            if [hit.score for hit in found] != brute_force(rows, query, weights):
                raise SystemExit(f"the top 10 for {query['name']} under {weights} is not the brute-force one")
        warm = side_by_side(
            {
                "homolog": lambda: [homolog.search(query, store=opened) for query in queries],
                "FAISS flat scan": lambda: [flat.search(vector, 10) for vector in vectors],
            }
        )
    warm = {name: taken / QUERIES for name, taken in warm.items()}
    module = folder_from("HOMOLOG_PEERS") / "package/plugins/ruflo-metaharness/scripts/_similarity.mjs"
    node = ["node", "--max-old-space-size=4096", "--input-type=module", "-e", REFERENCE_LOOP]
    warm["the reference's loop"] = float(
        subprocess.check_output([*node, module, lines, json.dumps(queries[0])])
    )
    print_table(
        (f"Top 10 of {count:,}", "ms", "times homolog's"),
        [(name, taken, taken / warm["homolog"]) for name, taken in warm.items()],
    )

    command = (HOMOLOG, "search", query_file, "--store", store)
    whole = side_by_side(
        {"search": process(*command), "numpy": process(sys.executable, "-c", "import numpy")}
    )
    start = time.perf_counter()
    process(HOMOLOG, "index", query_file, "--store", store)()
    one_more = time.perf_counter() - start
    print_table(
        ("Whole command", "Figure"),
        [
            ("index, seconds", indexing),
            ("index, peak MB", indexing_memory),
            ("index one more, seconds", one_more),
            ("store and indexes on disk, MB", disk_megabytes(store)),
            ("search, ms", whole["search"]),
            ("search, times `python -c 'import numpy'`", whole["search"] / whole["numpy"]),
            ("search, peak MB", peak_megabytes(*command)),
        ],
    )


def disk_megabytes(store: Path) -> float:
    return sum(path.stat().st_size for path in [store, *Path(f"{store}-index").iterdir()]) / 2**20


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 1_000_000)


if __name__ == "__main__":
    main()
