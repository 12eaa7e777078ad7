"""The whole `drift` command on labelled cases, beside AgentShield's gate and agents-shipgate.

HOMOLOG_CASES names a file of cases; the default is the one that the tests use.
"""

import os
import shutil
import statistics
import tempfile
import tomllib
from pathlib import Path

import homolog
from benchmarks.cases import lay_out
from benchmarks.timing import HOMOLOG, folder_from, git_commit, print_table, process, side_by_side

TIMED = 32  # About this many cases, evenly spaced, are timed. All of them are judged.


def main() -> None:
    peers = folder_from("HOMOLOG_PEERS")
    shield, shipgate = peers / "node_modules/.bin/agentshield", peers / "python/bin/agents-shipgate"
    file = Path(os.environ.get("HOMOLOG_CASES") or Path(__file__).parent.parent / "tests/rules/cases.toml")
    document = tomllib.loads(file.read_text())
    cases = [(label, case) for label in ("fail", "pass") for case in document[label]]
    failed, times = {"fail": 0, "pass": 0}, []
    with tempfile.TemporaryDirectory() as scratch:
        old, saved = lay_out(Path(scratch, "old"), document["base"], {}), Path(scratch, "baseline.json")
        process(shield, "scan", "--path", old, "--save-baseline", saved, ok=(0, 1, 2))()
        git_commit(old)
        for number, (label, case) in enumerate(cases):
            new = lay_out(Path(scratch, str(number)), document["base"], case)
            shutil.copytree(old / ".git", new / ".git")
            failed[label] += not homolog.drift(folder=new).passed
            if number % max(1, len(cases) // TIMED) == 0:
                jobs = {
                    "homolog": process(HOMOLOG, "drift", ok=(0, 1), cwd=new),
                    "AgentShield": process(
                        shield, "scan", "--path", new, "--baseline", saved, "--gate", ok=range(4)
                    ),
                    "agents-shipgate": process(
                        shipgate, "diff", "--base", "HEAD", "--json", ok=range(30), cwd=new
                    ),
                }
                times.append(side_by_side(jobs, rounds=1))
    medians = {name: statistics.median(entry[name] for entry in times) for name in times[0]}
    ours = medians.pop("homolog")
    rows = [
        (f"`drift`, median of {len(times)} cases", peer, ours, theirs, theirs / ours)
        for peer, theirs in medians.items()
    ]
    print_table(("Job", "Peer", "homolog, ms", "Peer, ms", "Ratio"), rows)
    print_table(
        ("Label", "Cases", "Failed the gate"),
        [(label, len(document[label]), failed[label]) for label in failed],
    )


if __name__ == "__main__":
    main()
