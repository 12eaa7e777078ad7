"""Importing ruflo's audits."""

import json
import sqlite3
from contextlib import closing

import pytest

import homolog
from homolog.sources.imports import NAMESPACE

TABLE = "CREATE TABLE memory_entries (key, namespace, content, status, created_at)"


@pytest.fixture
def audit(fingerprints):
    def make(name, day):
        finding = {"id": "risky-bash-allow", "severity": "medium", "title": "Bash(curl --token CANARY x)"}
        record = {
            "path": ".",
            "finishedAt": f"2026-06-{day:02}T12:00:00.000Z",
            "composite": {"worst": "medium"},
            "components": {"mcpScan": {"json": {"dir": f"/srv/{name}", "findings": [finding]}}},
            "fingerprint": fingerprints[name],
        }
        return json.dumps(record)

    return make


def write_memory(path, rows):
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(f"PRAGMA journal_mode = WAL; {TABLE}")
        db.executemany("INSERT INTO memory_entries VALUES (?, ?, ?, ?, 1)", rows)
    return path


def test_live_audits_are_imported_under_their_keys_and_the_database_is_untouched(cli, tmp_path, audit):
    memory = write_memory(
        tmp_path / ".swarm/memory.db",
        [
            ("audit-a", NAMESPACE, audit("legal", 9), "active"),
            ("audit-b", NAMESPACE, audit("legal", 2), None),
            ("audit-c", NAMESPACE, audit("devops", 3), "deleted"),
            ("audit-d", NAMESPACE, "{", None),
            ("note", "default", "Remember the milk", None),
        ],
    )
    write_memory(memory.with_name("agentdb-memory.db"), [("audit-e", NAMESPACE, audit("support", 4), None)])
    before = {path: path.read_bytes() for path in memory.parent.iterdir()}

    [failure] = homolog.index(memory).failed

    assert failure.source.endswith("audit-d")
    assert {path: path.read_bytes() for path in memory.parent.iterdir()} == before
    listed = cli("list", "--format", "json").json["harnesses"]
    assert [(h["source"], [record["key"] for record in h["records"]]) for h in listed] == [
        ("/srv/legal", ["audit-a", "audit-b"]),
        ("/srv/support", ["audit-e"]),
    ]
    assert (
        cli("similarity", "--a-key", "audit-b", "--b-key", "audit-e", "--format", "json").json["overall"]
        == 0.8296
    )
    assert [(hit.key, hit.external) for hit in homolog.search("store:audit-b").results] == [("audit-e", True)]
    assert "CANARY" not in cli("export").out


def test_the_export_and_the_database_give_the_same_records(tmp_path, audit, write_files):
    entry = {"key": "audit-a", "namespace": NAMESPACE, "value": audit("legal", 1), "createdAt": 1}
    write_files(tmp_path, {"out.json": {"schema": "ruflo-memory-export/v1", "entries": [entry]}})
    memory = write_memory(tmp_path / "memory.db", [("audit-a", NAMESPACE, entry["value"], None)])

    result = homolog.index([tmp_path / "out.json", memory])

    assert (result.added, result.updated, result.unchanged, result.failed) == (1, 0, 1, [])


def test_a_database_without_audits_says_so(tmp_path, write_files):
    empty = write_memory(tmp_path / "empty.db", [])
    write_files(tmp_path, {"encrypted.db": bytes(range(256)), "cut.db": empty.read_bytes()[:200]})

    failed = homolog.index([empty, tmp_path / "encrypted.db", tmp_path / "cut.db"]).failed

    for failure, reason in zip(failed, ["no audits", "ruflo memory export", "cannot read"], strict=True):
        assert reason in failure.reason
