"""The default gate on model-labelled real commits, which commits.tsv lists.

python -m benchmarks.commits FOLDER_OF_CLONES

Each repository is a whole clone in that folder, named OWNER__NAME.
"""

import csv
import sys
from collections import Counter
from pathlib import Path

import homolog
from benchmarks.timing import print_table


def verdict(clone: Path, commit: str) -> str:
    try:
        return "pass" if homolog.drift(f"{clone}@{commit}~1", f"{clone}@{commit}").passed else "fail"
    except homolog.HomologError:
        return "no answer"


def main() -> None:
    clones = Path(sys.argv[1])
    with Path(__file__).with_suffix(".tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    labelled = Counter((row["sample"], row["expect"]) for row in rows)
    found: Counter[tuple[str, str, str]] = Counter()
    for row in rows:
        clone = clones / row["repository"].replace("/", "__")
        found[row["sample"], row["expect"], verdict(clone, row["commit"])] += 1
    table = []
    for sample in sorted({row["sample"] for row in rows}):
        caught = f"{found[sample, 'fail', 'fail']} of {labelled[sample, 'fail']}"
        unwanted = f"{found[sample, 'pass', 'fail']} of {labelled[sample, 'pass']}"
        unanswered = found[sample, "fail", "no answer"] + found[sample, "pass", "no answer"]
        table.append((sample, caught, unwanted, str(unanswered)))
    print_table(("Sample", "Should fail, and do", "Should pass, and fail", "No answer"), table)


if __name__ == "__main__":
    main()
