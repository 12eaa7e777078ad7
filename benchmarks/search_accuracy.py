"""How often search ranks the right harnesses first, on the corpus's three tasks. It needs HOMOLOG_CORPUS.

kit        projects that share a kit, by mean average precision among the projects
category   plugins in one category, by mean average precision within their marketplace
task       a plugin by its marketplace's summary, by the share ranked first among the plugins
"""

import json
import re
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import homolog
from benchmarks.timing import folder_from, print_table

Entry = dict[str, Any]

QUOTED = 0.3  # A summary with this share of its 3-grams in the plugin is too easy to count.


def average_precision(ranked: list[str], right: set[str]) -> float:
    ranks = [rank for rank, source in enumerate(ranked, 1) if source in right]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(right)


def ranking(store: homolog.Store, among: dict[str, Entry], **query: Any) -> list[str]:
    return [
        hit.source for hit in homolog.search(**query, store=store, top=10_000).results if hit.source in among
    ]


def by_label(store: homolog.Store, entries: dict[str, Entry], label: str, fewest: int) -> list[float]:
    """Score each entry that at least `fewest` others share a label with."""
    labels = {
        source: set(e[label]) if label == "kits" else {e.get(label)} - {None} for source, e in entries.items()
    }
    scores = []
    for source in entries:
        right = {other for other in entries if other != source and labels[other] & labels[source]}
        if len(right) >= fewest:
            try:
                scores.append(average_precision(ranking(store, entries, source=source), right))
            except homolog.HomologError:
                scores.append(0.0)
    return scores


def is_paraphrase(folder: str, summary: str) -> bool:
    def trigrams(text: str) -> set[tuple[str, ...]]:
        words = re.findall(r"[a-z0-9]+", text.lower())
        return set(zip(words, words[1:], words[2:], strict=False))

    markdown = "\n".join(
        path.read_text(errors="replace") for path in Path(folder).rglob("*.md") if path.is_file()
    )
    said = trigrams(summary)
    return len(said & trigrams(markdown)) < QUOTED * len(said)


def main() -> None:
    corpus = folder_from("HOMOLOG_CORPUS")
    listed = json.loads((corpus / "index.json").read_text())
    projects, plugins = (
        {str(corpus / e["folder"]): e for e in listed[kind]} for kind in ("projects", "plugins")
    )
    with tempfile.TemporaryDirectory() as folder, homolog.Store(Path(folder, "homolog.db")) as store:
        start = time.perf_counter()
        indexed = homolog.index([*projects, *plugins], store=store)
        print(
            f"Indexed {indexed.added} in {time.perf_counter() - start:.1f} s; {len(indexed.failed)} failed."
        )
        markets = [
            {source: entry for source, entry in plugins.items() if entry["repo"] == market}
            for market in {entry["repo"] for entry in plugins.values()}
        ]
        tasks = {
            "kit": by_label(store, projects, "kits", 1),
            "category": [score for market in markets for score in by_label(store, market, "category", 2)],
            "task": [
                float(ranking(store, plugins, text=entry["description"])[:1] == [source])
                for source, entry in plugins.items()
                if is_paraphrase(source, entry["description"])
            ],
        }
    rows = [(task, len(scores), f"{statistics.mean(scores):.3f}") for task, scores in tasks.items()]
    print_table(("Task", "Queries", "Score"), rows)


if __name__ == "__main__":
    main()
