"""Calls run in a process that can be stopped."""

import os
import signal
import time

import pytest

import homolog


def wait_for(file):
    deadline = time.monotonic() + 30
    while not file.exists():
        assert time.monotonic() < deadline, f"{file.name} did not appear"
        time.sleep(0.02)


@pytest.fixture
def stalling(connect, root, tmp_path, write_files):
    """A server whose git notes who ran it, and then waits for as long as that process lives."""
    script = f"""#!/bin/sh
        cd {tmp_path}
        echo $PPID > caller && touch started
        while kill -0 $PPID 2>/dev/null; do sleep 0.02; done
        touch stopped
    """
    (write_files(tmp_path / "bin", {"git": script}) / "git").chmod(0o755)
    path = f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"
    homolog.index(root / "orders-api", store=tmp_path / "homolog.db")
    with connect("--root", root, "--store", tmp_path / "homolog.db", PATH=path) as server:
        call = server.portal.start_task_soon(server.client.call_tool, "history", {})
        wait_for(tmp_path / "started")
        yield server, call


def test_a_cancelled_call_stops_and_the_next_is_answered(stalling, tmp_path):
    server, call = stalling

    call.cancel()

    wait_for(tmp_path / "stopped")
    assert server.answer("list")["total"] == 1


def test_a_worker_that_is_killed_costs_one_call(stalling, tmp_path):
    server, call = stalling

    os.kill(int((tmp_path / "caller").read_text()), signal.SIGKILL)

    assert "was killed" in call.result().content[0].text
    assert server.answer("list")["total"] == 1


def test_the_worker_imports_nothing_from_the_root(connect, make_harness, tmp_path):
    module = f"open({str(tmp_path / 'ran')!r}, 'w')"
    root = make_harness({"CLAUDE.md": "Be brief.", "anyio.py": module, "pickle.py": module})

    with connect("--store", tmp_path / "homolog.db", cwd=root) as server:
        assert server.answer("audit")["passed"]
    assert not (tmp_path / "ran").exists()


def test_the_store_is_one_file_once_the_client_hangs_up(connect, root, tmp_path):
    with connect("--root", root, "--store", tmp_path / "homolog.db") as server:
        assert server.answer("index", sources=["orders-api", "billing-api"])["added"] == 2

    assert list(tmp_path.glob("homolog.db-wal")) == []
    assert homolog.list(store=tmp_path / "homolog.db").total == 2
