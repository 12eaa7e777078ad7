"""What was reported as stored stays stored, and a file that is not ours is never touched."""

import json
import os
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import homolog
from homolog.store.schema import FORMAT

# Commits each job's rows at once, and prints the total that it was told is stored.
WRITER = """
import sys, homolog
from homolog.ops import index
from homolog.sources import intake
index.BATCH_SECONDS, intake._BATCH_CHARACTERS = 0, 20_000
try:
    homolog.index(sys.argv[1], store=sys.argv[2], progress=lambda so_far: print(so_far.added, flush=True))
except homolog.HomologError as error:
    sys.exit(str(error))
"""


def start_writer(lines, store, **options):
    command = [sys.executable, "-c", WRITER, lines, store]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def assert_whole(store, rows, reported):
    """The first `reported` rows are there and can be found, and indexing again finishes the job."""
    with closing(sqlite3.connect(store)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    stored = {listed.newest.name for listed in homolog.list(store=store).harnesses}
    assert {row["name"] for row in rows[:reported]} <= stored
    last = rows[reported - 1]
    assert homolog.search({**last, "name": "query"}, store=store, top=1).results[0].name == last["name"]
    again = homolog.index(rows, store=store)
    assert (again.added, again.updated, again.unchanged) == (len(rows) - len(stored), 0, len(stored))


@pytest.mark.parametrize(("reports", "pause"), [(1, 0), (3, 0.001), (17, 0.003), (None, 0.02), (None, 0.15)])
def test_a_kill_loses_nothing_that_was_reported(store, make_rows, write_lines, reports, pause):
    rows = make_rows(2000)
    writer = start_writer(write_lines(rows), store)
    heard = []
    while len(heard) != reports and len(rows) not in heard:  # After the last report it builds the indexes.
        heard.append(int(writer.stdout.readline()))
    time.sleep(pause)

    writer.send_signal(signal.SIGKILL)
    rest, _ = writer.communicate(timeout=60)  # The pipe closes only when its workers have gone too.

    assert_whole(store, rows, max(*heard, *map(int, rest.split()), 0))


def test_a_disk_that_takes_no_more_is_an_error_that_loses_nothing(store, make_rows, write_lines):
    rows = make_rows(3000)
    limit = (600_000, 600_000)
    writer = start_writer(
        write_lines(rows), store, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    )

    heard, error = writer.communicate(timeout=60)

    assert error.endswith("what was stored before is safe\n") and error.count("\n") == 1
    assert 0 < int(heard.split()[-1]) < len(rows)
    assert_whole(store, rows, int(heard.split()[-1]))


def test_an_open_store_can_be_used_again_after_it_was_full(store, make_rows, names):
    with homolog.Store(store) as opened:
        homolog.index(make_rows(2), store=opened)
        with opened.writing() as db:
            db.execute("PRAGMA max_page_count = 1")
        with pytest.raises(homolog.HomologError, match="the disk is full"):
            homolog.index(make_rows(500, seed=1), store=opened)
        assert names(opened) == ["h0-0", "h0-1"]


def test_two_writers_and_a_reader_share_a_new_store(store, make_rows, write_lines):
    shared, ours, theirs = make_rows(300), make_rows(1200, seed=1), make_rows(1200, seed=2)
    files = write_lines(shared + ours, "a.jsonl"), write_lines(shared + theirs, "b.jsonl")
    writers = [start_writer(file, store) for file in files]
    sizes = []
    with homolog.Store(store) as reader:
        while any(writer.poll() is None for writer in writers):
            if size := homolog.list(store=reader, limit=1).total:
                sizes.append(size)
                assert len(homolog.search(make_rows(1, seed=3)[0], store=reader, top=5000).results) >= size

    outputs = [writer.communicate() for writer in writers]
    assert [error for _, error in outputs] == ["", ""]
    assert sum(int(heard.split()[-1]) for heard, _ in outputs) == 2700
    assert sizes and sizes == sorted(sizes)
    assert_whole(store, shared + ours + theirs, 2700)


def test_threads_share_an_open_store(store, make_rows):
    def work(row):
        homolog.index(row, store=opened)
        return homolog.search({**row, "name": "query"}, store=opened, top=1).results[0].name

    rows = make_rows(24)
    with homolog.Store(store) as opened, ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, rows)) == [row["name"] for row in rows]


def foreign_database(path, mode):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(
            f"PRAGMA journal_mode = {mode}; CREATE TABLE notes (text); INSERT INTO notes VALUES (1)"
        )


def newer_store(path):
    homolog.index({"score": {"harnessFit": 1}}, store=path)
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda path: path.write_text("my notes\n" * 100), "not a homolog store"),
        (lambda path: path.write_text("x"), "not a homolog store"),
        (lambda path: foreign_database(path, "DELETE"), "not a homolog store"),
        (lambda path: foreign_database(path, "WAL"), "not a homolog store"),
        (newer_store, "upgrade homolog"),
        (Path.mkdir, "not a file"),
    ],
)
def test_what_is_not_a_store_of_this_version_is_refused_untouched(
    cli, store, make_rows, write_lines, make, reason
):
    def snapshot():
        return {path: path.is_file() and path.read_bytes() for path in store.parent.rglob("*")}

    store.parent.mkdir()
    make(store)
    before, lines = snapshot(), write_lines(make_rows(2))

    for command in (["index", lines], ["search", "--text", "review"], ["list"], ["remove", "a"], ["export"]):
        status, out, err = cli(*command, "--store", store)
        assert (status, out) == (2, "") and reason in err
    assert snapshot() == before


def test_a_store_cut_short_is_an_error(cli, store, make_rows):
    homolog.index(make_rows(500), store=store)
    os.truncate(store, store.stat().st_size // 2)

    status, _, err = cli("list", "--store", store)

    assert status == 2 and "damaged" in err


def test_an_empty_store_says_how_to_fill_it_and_reading_creates_nothing(cli, store):
    for command in (
        ["list"],
        ["search", "--text", "review"],
        ["export"],
        ["remove", "a"],
        ["search", "store:a"],
    ):
        _, out, err = cli(*command, "--store", store)
        assert "homolog index" in " ".join((out + err).split())
    assert not store.parent.exists()


def test_a_store_in_format_1_opens_whole(cli, store):
    """Every release must pass this with the fixture as it is."""
    store.parent.mkdir()
    with closing(sqlite3.connect(store)) as db:
        db.executescript(Path(__file__).with_name("format-1.sql").read_text())

    lines = [json.loads(line) for line in cli("export", "--store", store).out.splitlines()]

    assert [line["name"] for line in lines] == ["infra", "infra", "legal", "shop"]
    assert (lines[3]["key"], lines[3]["extra"]["composite"]) == ("audit-1", {"worst": "high"})
    assert [agent["name"] for agent in lines[1]["inventory"]["agents"]] == ["planner", "reviewer"]
    assert homolog.search(text="review terraform", store=store).results[0].name == "infra"
    assert [hit.name for hit in homolog.search("store:legal", store=store).results] == ["shop", "infra"]
    then_and_now = homolog.similarity(f"store:{lines[0]['key']}", "store:infra", store=store)
    assert then_and_now.content.agents.only_b == ["planner"]
    assert homolog.index({"name": "new", "score": {"harnessFit": 1}}, store=store).added == 1
