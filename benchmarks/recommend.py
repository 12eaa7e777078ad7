"""How often `recommend` is right on the corpus. It needs HOMOLOG_CORPUS.

Each project is copied without its harness, and its own entry is taken out of the store. The first
recommendation is right if it comes from a project of the same main language. `--show` prints each one.
"""

import json
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import homolog
from benchmarks.timing import folder_from, print_table
from homolog.hosts.inventory import MARKERS
from homolog.render.text import to_text
from homolog.render.views.recommend import view

NONSENSE = (
    "zxqv wplk mnbt",
    "seven purple walruses juggling marmalade",
    "how to prune roses in early spring",
    "the quick brown fox jumps over the lazy dog",
    "a lullaby for sleepy volcanoes",
    "test the banana with a velvet trombone",
    "build a nest of spoons and review the clouds",
    "my aunt prefers lukewarm soup on Tuesdays",
    "wibble code wobble",
    "teach a parrot medieval falconry",
)


def without_harness(project: Path, copy: Path) -> Path:
    # A folder such as .github holds a host's files beside others, and none of it is code.
    shutil.copytree(project, copy, symlinks=True, ignore=shutil.ignore_patterns(".*", *MARKERS))
    return copy


def main() -> None:
    corpus = folder_from("HOMOLOG_CORPUS")
    listed = json.loads((corpus / "index.json").read_text())
    projects, plugins = ([corpus / e["folder"] for e in listed[kind]] for kind in ("projects", "plugins"))
    main_language = {
        str(p): homolog.audit(p).to_json()["inventory"]["repository"]["languages"][:1] for p in projects
    }
    projects_in = Counter(language for languages in main_language.values() for language in languages)
    asked = [p for p in projects if any(projects_in[language] > 1 for language in main_language[str(p)])]
    rows = []
    with tempfile.TemporaryDirectory() as folder, homolog.Store(Path(folder, "homolog.db")) as store:
        bare = {p: without_harness(p, Path(folder, f"repository-{n}")) for n, p in enumerate(asked)}
        for holding, added in (("projects", projects), ("projects and plugins", plugins)):
            homolog.index(added, store=store)
            right = 0
            for project, copy in bare.items():
                homolog.remove([project.name], store=store)
                result = homolog.recommend(copy, store=store, top=2)
                homolog.index([project], store=store)
                right += main_language.get(result.candidates[0].source) == main_language[str(project)]
                if "--show" in sys.argv:
                    print(to_text(view(result._replace(repository=project.name))))
            rows.append((holding, "same main language", f"{right} of {len(asked)}"))
            levels = [homolog.recommend(text=text, store=store).to_json()["level"] for text in NONSENSE]
            rows.append((holding, "nonsense gets low confidence", f"{levels.count('low')} of {len(levels)}"))
        summaries = [entry["description"] for entry in listed["plugins"][::5]]
        levels = [homolog.recommend(text=text, store=store).to_json()["level"] for text in summaries]
        rows.append(
            (holding, "a plugin's summary does not", f"{len(levels) - levels.count('low')} of {len(levels)}")
        )
    print_table(("Store", "Check", "Result"), rows)


if __name__ == "__main__":
    main()
