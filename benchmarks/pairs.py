"""`similarity` and `audit` as whole processes, beside ruflo and AgentShield."""

import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from benchmarks.timing import HOMOLOG, Job, folder_from, git_commit, print_table, process, side_by_side

Row = tuple[str, str, float, float, float]


def row(job: str, peer: str, ours: Job, theirs: Job, rounds: int = 21) -> Row:
    times = side_by_side({"ours": ours, "theirs": theirs}, rounds)
    return job, peer, times["ours"], times["theirs"], times["theirs"] / times["ours"]


def similarity(corpus: Path, peers: Path, scratch: Path) -> list[Row]:
    analyser = peers / "node_modules/metaharness/dist/bin.js"
    script = peers / "package/plugins/ruflo-metaharness/scripts/similarity.mjs"
    folders = [corpus / "templates" / name for name in ("coding", "trading")]
    files = [scratch / "a.json", scratch / "b.json"]
    flags = ["--a", files[0], "--b", files[1], "--format", "json"]
    compare = process("node", script, *flags)

    def five_processes() -> None:
        for folder, file in zip(folders, files, strict=True):
            runs = {
                part: subprocess.run(["node", analyser, part, folder, "--json"], capture_output=True)
                for part in ("genome", "score")
            }
            file.write_text(json.dumps({part: json.loads(done.stdout) for part, done in runs.items()}))
        compare()

    five_processes()
    return [
        row(
            "`similarity`, two fingerprint files",
            "ruflo",
            process(HOMOLOG, "similarity", *flags),
            compare,
            61,
        ),
        row(
            "`similarity`, two template folders",
            "ruflo",
            process(HOMOLOG, "similarity", *folders, "--format", "json"),
            five_processes,
        ),
    ]


def audit(corpus: Path, peers: Path) -> list[Row]:
    shield = peers / "node_modules/.bin/agentshield"
    rows = []
    for form, flags in (("text", []), ("JSON", ["--format", "json"])):
        each = [
            row(
                "",
                "",
                process(HOMOLOG, "audit", project, *flags),
                process(shield, "scan", "--path", project, *flags, ok=(0, 1, 2)),
                2,
            )
            for project in sorted((corpus / "projects").iterdir())
        ]
        ours, theirs, ratio = (statistics.median(entry[column] for entry in each) for column in (2, 3, 4))
        rows.append(
            (f"`audit` as {form}, median of {len(each)} projects", "AgentShield", ours, theirs, ratio)
        )
    return rows


def large_repository(scratch: Path) -> list[Row]:
    root = scratch / "large"
    for number in range(100_000):
        folder = root / f"service{number // 2000}" / f"module{number // 20 % 100}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"file{number}.py").touch()
    (root / "CLAUDE.md").write_text("Keep money in whole cents.\n")
    git_commit(root)
    listings = {
        "": ["ls-files", "--cached", "--others", "--exclude-standard"],
        "@HEAD": ["ls-tree", "-r", "HEAD"],
    }
    return [
        row(
            f"`audit .{at}` among 100,000 files",
            f"`git {listing[0]}`",
            process(HOMOLOG, "audit", f"{root}{at}"),
            process("git", *listing, cwd=root),
            7,
        )
        for at, listing in listings.items()
    ]


def main() -> None:
    corpus, peers = folder_from("HOMOLOG_CORPUS"), folder_from("HOMOLOG_PEERS")
    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            *similarity(corpus, peers, Path(scratch)),
            *audit(corpus, peers),
            *large_repository(Path(scratch)),
        ]
    print_table(("Job", "Peer", "homolog, ms", "Peer, ms", "Ratio"), rows)


if __name__ == "__main__":
    main()
